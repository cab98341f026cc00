package dev.objlens.profiler;

import static dev.objlens.profiler.PerfFile.CALLCHAIN;
import static dev.objlens.profiler.PerfFile.CLOCK;
import static dev.objlens.profiler.PerfFile.KERNEL;
import static dev.objlens.profiler.PerfFile.USER;
import static dev.objlens.profiler.Profiles.pipe;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recordings of other processors, made from the snapshots in testdata/unwind, whose true stacks are known. */
@SuppressWarnings("ArrayRecordComponent")
class UnwindingTest {
    private static final long REGS_USER = 1 << 12;
    private static final long STACK_USER = 1 << 13;
    private static final long BPF = 0xffff_ffff_c000_0000L;

    /**
     * A fixture, and how perf records its processor.
     *
     * @param order for each of perf's registers, its index in a snapshot
     */
    private record Target(String program, String machine, long abi, long base, int[] order) {
        PerfFile recording(long fields, long registers, String path) {
            return new PerfFile()
                    .event(CLOCK, 1, 0, fields, 0, 0, 0, registers)
                    .machine(machine)
                    .exec(1, 7, "app")
                    .kernelFunction(1, BPF, 8, "in_kernel")
                    .map(2, 7, base, 0x1000, 0, 0, path);
        }

        /** Leaves out the snapshots within the signal handler, whose trampoline only qemu has. */
        List<State> states() throws IOException {
            try (InputStream in =
                    new GZIPInputStream(Files.newInputStream(Fixtures.path("unwind/" + program + ".snapshots.gz")))) {
                return new String(in.readAllBytes(), US_ASCII)
                        .lines()
                        .map(line -> line.split(" \\| ", -1))
                        .takeWhile(parts -> !parts[1].contains(" "))
                        .map(parts -> new State(
                                numbers(parts[0]),
                                HexFormat.of().parseHex(parts[1].substring(parts[1].indexOf('=') + 1)),
                                numbers(parts[2].replace("+", ""))))
                        .toList();
            }
        }

        PerfFile withStacks(List<State> states, int copySize, String path) {
            PerfFile recording = recording(CALLCHAIN | REGS_USER | STACK_USER, (1L << order.length) - 1, path);
            long time = 10;
            for (State state : states) {
                long[] registers = Arrays.stream(order)
                        .mapToLong(i -> state.registers()[i])
                        .toArray();
                recording.raw(
                        9,
                        1,
                        (long) CLOCK,
                        BPF,
                        7,
                        7,
                        time++,
                        1L,
                        new long[] {2, KERNEL, BPF, abi},
                        registers,
                        (long) copySize,
                        Arrays.copyOf(state.stack(), copySize),
                        (long) Math.min(copySize, state.stack().length));
            }
            return recording;
        }
    }

    private record State(long[] registers, byte[] stack, long[] frames) {}

    private static final Target X86_64 = new Target("x86_64", "x86_64", 2, 0x400000, new int[] {
        0, 3, 2, 1, 4, 5, 6, 7, 16, 0, 0, 0, 0, 0, 0, 0, 8, 9, 10, 11, 12, 13, 14, 15
    });
    private static final Target AARCH64 = new Target(
            "aarch64-signed", "aarch64", 2, 0x400000, IntStream.range(0, 33).toArray());
    private static final List<Target> TARGETS = List.of(
            X86_64,
            AARCH64,
            // A 32-bit program on a 64-bit kernel.
            new Target("i386", "x86_64", 1, 0x8048000, new int[] {0, 3, 1, 2, 6, 7, 5, 4, 8}),
            new Target(
                    "riscv64",
                    "riscv64",
                    2,
                    0x10000,
                    IntStream.range(0, 32).map(i -> i == 0 ? 32 : i).toArray()));

    @Test
    void everyProcessorsStacksAreUnwoundUnderTheKernelsFrames() throws IOException {
        for (Target target : TARGETS) {
            List<State> states = target.states();
            PerfFile recording = target.withStacks(states, 1024, "/" + target.program());
            assertStacks(recording, target, states);
            assertStacks(recording.compress(), target, states);
        }
    }

    @Test
    void samplesKeepTheirOrderAndMappingsAcrossManyBatches() throws IOException {
        List<State> states = X86_64.states();
        List<State> many = IntStream.range(0, 3000)
                .mapToObj(i -> states.get(i * 7 % states.size()))
                .toList();
        PerfFile recording = X86_64.withStacks(many, 1024, "/x86_64").map(5000, 7, 0x400000, 0x1000, 0, 0, "/later");
        assertStacks(recording, X86_64, many);
    }

    @Test
    void aCutStackIsRootedUnderItsReason() throws IOException {
        List<State> deepest = X86_64.states().stream()
                .filter(state -> state.frames().length == 8)
                .limit(1)
                .toList();
        Run whole = run(X86_64.withStacks(deepest, 1024, "/x86_64"), "folded");
        assertThat(whole.succeeded())
                .isEqualTo("app;_start;run;two_exits;two_exits;two_exits;realigned;variable_size;leaf;in_kernel 1\n");
        Run small = run(X86_64.withStacks(deepest, 8, "/x86_64"), "folded");
        assertThat(small.succeeded()).isEqualTo("app;[stack cut: copy too small];variable_size;leaf;in_kernel 1\n");
        assertThat(small.err()).contains("--call-graph dwarf,");
        Run missing = run(X86_64.withStacks(deepest, 1024, "/gone"), "folded");
        assertThat(missing.succeeded()).isEqualTo("app;[stack cut: binary missing];[gone];in_kernel 1\n");
    }

    @Test
    void eachLibraryOfAnApkIsUnwoundByItsOwnTables(@TempDir Path folder) throws IOException {
        Path apk = folder.resolve("base.apk");
        Path first = Fixtures.path("unwind/x86_64");
        Run.process(Peers.tool("zip"), "-qj0", apk, first, Files.copy(first, folder.resolve("second")))
                .succeeded();
        String archive = Files.readString(apk, ISO_8859_1);
        String member = Files.readString(first, ISO_8859_1);
        State deepest = X86_64.states().stream()
                .filter(state -> state.frames().length == 8)
                .findFirst()
                .orElseThrow();
        // The samples have the times 10 to 12, so the last is in the second library.
        PerfFile recording = X86_64.withStacks(List.of(deepest, deepest, deepest), 1024, "/gone")
                .map(5, 7, X86_64.base(), 0x1000, archive.indexOf(member), 0, apk.toString())
                .map(11, 7, X86_64.base(), 0x1000, archive.lastIndexOf(member), 0, apk.toString());
        assertThat(pipe(recording.pipeForm(), "-f", "folded", "-")
                        .succeeded()
                        .lines()
                        .map(line -> line.replaceAll(" \\[[^]]*]| \\d+$", "")))
                .containsOnly("app;_start;run;two_exits;two_exits;two_exits;realigned;variable_size;leaf;in_kernel");
    }

    @Test
    void onAarch64TheLinkRegisterGivesALeafItsCaller() throws IOException {
        PerfFile recording = AARCH64.recording(CALLCHAIN | REGS_USER, 1L << 30, "/aarch64-signed");
        // In a leaf the kernel's walk skips the caller. In the body of variable_size it does not, and finds signatures.
        List<State> states = AARCH64.states().stream()
                .filter(state -> state.frames().length >= 7)
                .toList();
        State inLeaf = states.stream()
                .filter(state -> state.frames().length == 8)
                .findFirst()
                .orElseThrow();
        State inBody = states.get(states.indexOf(inLeaf) - 1);
        long time = 10;
        for (State state : List.of(inLeaf, inBody)) {
            long[] chain = LongStream.concat(
                            LongStream.of(KERNEL, BPF, USER, state.frames()[0]),
                            Arrays.stream(state.frames())
                                    .skip(state.equals(inLeaf) ? 2 : 1)
                                    .map(address -> address | 0x2bL << 48))
                    .toArray();
            recording.raw(
                    9, 1, (long) CLOCK, BPF, 7, 7, time++, 1L, (long) chain.length, chain, 2L, state.registers()[30]);
        }
        assertStacks(recording, AARCH64, List.of(inLeaf, inBody));
    }

    @Test
    void anotherProcessorGetsItsSampledFunctionAndANote() throws IOException {
        Target arm = new Target(
                "x86_64", "armv7l", 1, 0x400000, IntStream.rangeClosed(1, 16).toArray());
        Run run = run(arm.withStacks(arm.states().subList(0, 1), 64, "/x86_64"), "folded");
        assertThat(run.succeeded()).isEqualTo("app;_start;in_kernel 1\n");
        assertThat(run.err()).contains("user stacks were not unwound");
    }

    private static void assertStacks(PerfFile recording, Target target, List<State> states) {
        String[] samples = run(recording, "script").succeeded().split("\n\n", -1);
        assertThat(samples).hasSize(states.size() + 1);
        for (int i = 0; i < states.size(); i++) {
            List<String> lines = samples[i].lines().toList();
            assertThat(lines.get(1)).contains("in_kernel");
            assertThat(lines.stream().skip(2).map(line -> numbers(line.strip().split(" ", 2)[0])[0] + target.base()))
                    .as("%s: %s", target.program(), samples[i])
                    .containsExactlyElementsOf(
                            Arrays.stream(states.get(i).frames()).boxed().toList());
        }
    }

    private static Run run(PerfFile recording, String format) {
        return pipe(recording.pipeForm(), "--symfs", Fixtures.path("unwind"), "-f", format, "-");
    }

    private static long[] numbers(String hex) {
        return Arrays.stream(hex.split(" "))
                .mapToLong(word -> Long.parseUnsignedLong(word, 16))
                .toArray();
    }
}
