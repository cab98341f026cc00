package dev.objlens.backtrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.backtrace.core.Crashes.Dumper;
import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CallStack;
import dev.objlens.backtrace.model.StackFrame;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stack of a Go program's panic must have the lines that its source marks. */
class GoCoreTest {
    private static final Path SOURCE = Fixtures.path("unwind/live/leaf.go");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"-ldflags=-s -w", "-ldflags="})
    void aFunctionWithoutAFrameHasItsCaller(String linking) throws IOException {
        Path program = folder.resolve("leaf");
        Run.process(Peers.tool("go"), "build", linking, "-o", program, SOURCE).succeeded();
        Path core = Crashes.dump(Dumper.KERNEL, program, "go", "export GOTRACEBACK=crash");

        CallStack stack = CoreDump.read(core, SymbolizerOptions.standard().withCache(null), List.of(program))
                .stacks()
                .getFirst();

        List<StackFrame> own = stack.frames().stream()
                .filter(frame -> place(frame).startsWith("main."))
                .toList();
        assertThat(own)
                .map(GoCoreTest::place)
                .containsExactly(marked("main.leaf"), marked("main.middle"), marked("main.main"));
        assertThat(own)
                .map(StackFrame::kind)
                .containsExactly(AddressKind.EXACT, AddressKind.RETURN, AddressKind.RETURN);
        assertThat(place(stack.frames().getLast())).startsWith("runtime.goexit");
        assertThat(stack.end()).isNull();
    }

    private static String place(StackFrame frame) {
        return frame.functions().stream()
                .map(function -> function.function() + ":" + function.line())
                .findFirst()
                .orElse("?");
    }

    private static String marked(String function) throws IOException {
        List<String> before = Files.readAllLines(SOURCE).stream()
                .takeWhile(line -> !line.endsWith("// at " + function))
                .toList();
        return function + ":" + (before.size() + 1);
    }
}
