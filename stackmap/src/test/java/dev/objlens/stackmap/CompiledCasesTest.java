package dev.objlens.stackmap;

import static dev.objlens.stackmap.Cases.stackmap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Corners of what llc writes. */
class CompiledCasesTest {
    private static final String BODY = """
            (ptr %callee) {
              call void %callee()
              call void @external()
              call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0)
              ret void
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aRelaxableObjectHasTheOffsetsThatTheLinkerGivesIt() throws IOException {
        Path object = compile(
                "define void @first" + BODY + "define internal void @second" + BODY,
                "-mtriple=riscv64-linux-gnu",
                "-mattr=+relax");
        Path linked = folder.resolve("linked.so");
        Run.process(Peers.tool("ld.lld"), "-shared", "-z", "notext", "--no-relax", object, "-o", linked)
                .succeeded();
        assertThat(offsets(object)).hasSize(2).doesNotContain("0").isEqualTo(offsets(linked));
        assertThat(Run.process(Peers.tool("llvm-readobj"), "--stackmap", object).succeeded())
                .contains("instruction offset: 0")
                .endsWith(Cases.readobjText(object).succeeded());
    }

    @Test
    void anEmptyFunctionDoesNotLendItsNameToTheNext() throws IOException {
        String empty = "() { unreachable }\n";
        Path object = compile(
                "define void @empty" + empty + "define internal void @local" + BODY + "define void @empty2" + empty
                        + "define private void @nameless" + BODY,
                "-mtriple=x86_64-linux-gnu",
                "-O2");
        assertThat(Cases.functions(object))
                .extracting(function -> function.text("name"))
                .containsExactly("local", "null");
    }

    @Test
    void aTemplateIsSelectedWithoutItsReturnType() throws IOException {
        Path object = compile("define void @_Z3fooIiEvT_" + BODY, "-mtriple=x86_64-linux-gnu", "-O2");
        assertThat(stackmap("--function=foo<int>", object).out()).contains("void foo<int>(int) at");
        assertThat(stackmap("--function=oo<int>", object).out()).isEmpty();
    }

    private static List<String> offsets(Path file) {
        return Cases.functions(file).stream()
                .map(function -> function.get("records").get(0).text("offset"))
                .toList();
    }

    private Path compile(String functions, String triple, String option) throws IOException {
        Path source = Files.writeString(folder.resolve("source.ll"), "declare void @external()\n" + functions);
        Path object = folder.resolve("object.o");
        Run.process(Peers.tool("llc"), "-relocation-model=pic", "-filetype=obj", triple, option, source, "-o", object)
                .succeeded();
        stackmap("--check", object).succeeded();
        return object;
    }
}
