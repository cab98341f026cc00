package dev.objlens.dist.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.objlens.addr2line.Lookup;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.Section;
import dev.objlens.common.util.RealPaths;
import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Opening and closing gives everything back. {@code -Dleak.rounds=10000} makes it a long run. */
@EnabledOnOs(OS.LINUX)
class LeaksTest {
    private static final int ROUNDS = Integer.getInteger("leak.rounds", 100);
    /** Less than one zlib stream's state for each of the quick rounds. */
    private static final long NATIVE_SLACK = 3 << 20;

    private static final List<String> CASES = List.of(
            "dwarf5/prog",
            "zlib/prog",
            "zstd/prog",
            "debuglink-stale/prog",
            "dwz/prog",
            "dwo5/prog",
            "dwp5/prog",
            "macho-dsym/prog",
            "macho-debug-map/prog",
            "minidebuginfo/libpath.so",
            "object-zlib/calc.o",
            "../../index/format-1.objlens");

    @TempDir
    Path folder;

    @Test
    void noMappingDescriptorThreadOrNativeMemoryIsLeft() throws Throwable {
        // Copies, so that what other tests still have mapped does not count.
        Run.process("cp", "-R", Fixtures.path("symbolize"), Fixtures.path("index"), folder)
                .succeeded();
        Path universal = Files.copy(Fixtures.path("readobj/files/universal"), folder.resolve("universal"));
        Path cut = Files.write(
                folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(Fixtures.path("debugfile/prog")), 200));
        List<Path> unusable =
                List.of(cut, folder.resolve("absent"), folder, universal, folder.resolve("symbolize/build"));
        run(20, unusable);
        long before = nativeBytes();
        run(ROUNDS, unusable);

        // These come before any collection, which could hide what close has missed.
        assertThat(Files.readAllLines(Path.of("/proc/self/maps"))).noneMatch(this::namesOwnFile);
        assertThat(descriptors()).noneMatch(this::namesOwnFile);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("objlens")) {
                thread.join(5000);
                assertThat(thread.isAlive()).isFalse();
            }
        }
        assertThat(nativeBytes() - before).isLessThan(NATIVE_SLACK);
    }

    private void run(int rounds, List<Path> unusable) {

        for (int round = 0; round < rounds; round++) {
            for (String name : CASES) {
                try (Symbolizer symbolizer =
                        Symbolizer.open(folder.resolve("symbolize/cases/" + name), Binaries.OPTIONS)) {
                    long[] addresses = symbolizer.sections().stream()
                            .filter(section -> section.kind() == Section.Kind.CODE)
                            .flatMapToLong(code ->
                                    LongStream.range(0, 16).map(i -> code.statedAddress() + code.size() * i / 16))
                            .toArray();
                    assertThat(symbolizer.lookup(addresses)).as(name).anyMatch(Lookup.Found.class::isInstance);
                }
            }
            for (Path path : unusable) {
                assertThatThrownBy(() -> Symbolizer.open(path, Binaries.OPTIONS))
                        .isInstanceOf(InputException.class);
            }
        }
    }

    private boolean namesOwnFile(String line) {
        return line.contains(folder.getFileName().toString());
    }

    private static List<String> descriptors() throws IOException {
        try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
            return links.map(link -> RealPaths.of(link).toString()).toList();
        }
    }

    /** Returns what glibc's malloc has handed out, from its heaps and as mappings of their own. */
    @SuppressWarnings("restricted")
    private static long nativeBytes() throws Throwable {
        Linker linker = Linker.nativeLinker();
        assumeTrue(
                linker.defaultLookup().find("mallinfo2").isPresent(),
                "native memory is counted by glibc 2.33 or later");
        MemoryLayout result = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, ValueLayout.JAVA_LONG));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = (MemorySegment) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("mallinfo2"), FunctionDescriptor.of(result))
                    .invoke(arena);
            return info.getAtIndex(ValueLayout.JAVA_LONG, 4) + info.getAtIndex(ValueLayout.JAVA_LONG, 7);
        }
    }
}
