package dev.objlens.profiler;

import static dev.objlens.profiler.Profiles.pipe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.objlens.common.object.BuildId;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The vDSO of a recording that names neither its build nor the kernel's release, as one that is cut short. */
class RecordedVdsoTest {
    private static final long VDSO = 0x7fff_0000_0000L;
    private static final long TEXT = 0xffff_ffff_8100_0000L;
    private static final String KERNEL = "[kernel.kallsyms]_text";

    @Test
    void theKernelsBuildIdShowsWhetherItIsOurs() {
        String running = Run.process(Peers.tool("perf"), "buildid-list", "--kernel")
                .out()
                .strip();
        assumeTrue(!running.isEmpty(), "this kernel has no build id");
        assertThat(sampled(new PerfFile().mapWithId(1, TEXT, TEXT, new BuildId(running), KERNEL))
                        .succeeded())
                .contains("clock_gettime");
        assertUnnamed(new PerfFile().mapWithId(1, TEXT, TEXT, new BuildId("12".repeat(20)), KERNEL));
    }

    @Test
    void soDoThePlaceAndSizeOfTheKernelsCode() throws IOException {
        long start = kernelSymbol("_text");
        long size = kernelSymbol("_etext") - start;
        assumeTrue(start != 0, "the kernel's addresses are hidden");
        assertThat(sampled(new PerfFile().mapInKernel(start, size, start, KERNEL))
                        .succeeded())
                .contains("clock_gettime");
        assertUnnamed(new PerfFile().mapInKernel(start, size + 16, start, KERNEL));
    }

    @Test
    void withoutTheKernelsMappingItStaysUnnamed() {
        assertUnnamed(new PerfFile());
    }

    private static void assertUnnamed(PerfFile recording) {
        Run run = sampled(recording);
        assertThat(run.succeeded()).isEqualTo("app;[vdso] 1024\n");
        assertThat(run.err()).contains("not known to be this kernel's");
    }

    /** Samples every eighth byte of a vDSO. */
    private static Run sampled(PerfFile recording) {
        recording.exec(3, 7, "app").map(4, 7, VDSO, 0x2000, 0, 0, "[vdso]");
        for (int offset = 0; offset < 0x2000; offset += 8) {
            recording.sample(5, 7, VDSO + offset);
        }
        return pipe(recording.pipeForm(), "-f", "folded", "-");
    }

    private static long kernelSymbol(String name) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/kallsyms"))) {
            return lines.filter(line -> line.endsWith(" " + name))
                    .mapToLong(line -> Long.parseUnsignedLong(line.split(" ", 2)[0], 16))
                    .findFirst()
                    .orElse(0);
        }
    }
}
