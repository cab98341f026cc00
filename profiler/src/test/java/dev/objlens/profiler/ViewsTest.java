package dev.objlens.profiler;

import static dev.objlens.profiler.PerfFile.CLOCK;
import static dev.objlens.profiler.PerfFile.USER;
import static dev.objlens.profiler.Profiles.pipe;
import static dev.objlens.profiler.Profiles.profile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The views, on stacks whose weights are known by construction. */
class ViewsTest {
    private static final Layout PIE = Layout.of("pie");
    private static final Layout LLD = Layout.of("lld");
    private static final long SECOND = 1_000_000_000;
    private static final long IN_HELPER = PIE.at("helper") + 1;
    private static final String RECURSIVE = """
            main;walk;walk;visit;walk;visit 40
            main;walk 10
            main;load;walk;hash 30
            main;hash 20
            """;

    @TempDir
    Path folder;

    /** The server has two threads, with 3 and 2 samples; the tool has 1. They are a second apart. */
    private static byte[] twoProcesses() {
        return new PerfFile()
                .exec(1, 7, "server")
                .load(2, 7, PIE, "/app/pie")
                .fork(3, 7, 8, 7)
                .name(4, 7, 8, "io worker")
                .exec(5, 9, "tool")
                .load(6, 9, LLD, "/app/lld")
                .sample(10 * SECOND, 7, PIE.at("leaf"), IN_HELPER)
                .sample(11 * SECOND, 7, PIE.at("leaf"), IN_HELPER)
                .sample(12 * SECOND, 7, PIE.at("helper"))
                .sample(CLOCK, 13 * SECOND, 7, 8, 1000, new long[] {USER, PIE.at("outer")})
                .sample(CLOCK, 14 * SECOND, 7, 8, 1000, new long[] {USER, PIE.at("far")})
                .sample(15 * SECOND, 9, LLD.at("stop"))
                .fileForm();
    }

    @Test
    void sharesFollowThePeriodsInEveryFormat() {
        PerfFile recording = new PerfFile().exec(1, 7, "app").load(2, 7, PIE, "/app/pie");
        recording.sample(CLOCK, 3, 7, 7, 95, new long[] {USER, PIE.at("leaf")});
        for (int time = 4; time < 9; time++) {
            recording.sample(CLOCK, time, 7, 7, 1, new long[] {USER, PIE.at("far")});
        }
        byte[] bytes = recording.fileForm();
        assertThat(squeezed(run(bytes)))
                .startsWith("100 nanoseconds of cpu-clock")
                .contains("95 95.00% 95 95.00% pie leaf");
        assertThat(run(bytes, "-f", "folded").succeeded()).isEqualTo("app;far 5\napp;leaf 95\n");
        assertThat(run(bytes, "-f", "folded", "--weight", "samples").succeeded())
                .isEqualTo("app;far 5\napp;leaf 1\n");
        Path pprof = folder.resolve("out.pb.gz");
        run(bytes, "-o", pprof).succeeded();
        assertThat(profile("-f", "folded", pprof).succeeded()).isEqualTo("app;far 5\napp;leaf 95\n");
        assertThat(PprofTest.pprof("-top", pprof)).containsPattern("95ns 95.00% .* leaf");
    }

    @Test
    void callersAndCalleesCountRecursionOnce() {
        assertThat(run(text(RECURSIVE), "--callers", "walk").succeeded()).isEqualTo("""
                100 samples

                walk: self 10 (10.00%), total 80 (80.00%)

                  Weight       %    Of it  Module  Called by
                      50  50.00%   62.50%          main
                      40  40.00%   50.00%          visit
                      30  30.00%   37.50%          load

                  Weight       %    Of it  Module  Calls
                      40  40.00%   50.00%          visit
                      30  30.00%   37.50%          hash
                """);
        assertThat(run(text(RECURSIVE), "--callers", "LOA", "-f", "folded").succeeded())
                .isEqualTo("main;load;walk;hash 30\n");
    }

    @Test
    void callersSeeThroughInlinedCallsAndTellTheirLines() {
        assertThat(squeezed(run(twoProcesses(), "--callers", "helper", "--lines")))
                .contains("helper (pie): self 1 (16.67%), total 3 (50.00%)")
                .contains("Called by\n3 50.00% 100.00% pie app.c:15 outer")
                .contains("Calls\n2 33.33% 66.67% pie app.c:5 leaf");
    }

    @Test
    void whereSeveralFunctionsFitTheyAreListed() {
        byte[] stacks = text("main;json::parse 3\nmain;xml::parse 5\nmain;parse_all 2\n");
        Run run = run(stacks, "--callers", "parse");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).containsSubsequence("2 functions fit", "50.00%  xml::parse", "30.00%  json::parse");
        assertThat(run(stacks, "--callers", "json").succeeded()).contains("json::parse: self 3");
        assertThat(run(stacks, "--callers", "absent").err()).contains("no sampled function has 'absent'");
    }

    @Test
    void sourceChargesInlinedCodeToTheLineOfItsCall() {
        Run run = run(twoProcesses(), "--source", "outer", "--source-dir", Layout.FOLDER);
        assertThat(squeezed(run)).contains("""
                outer (pie): self 1 (16.67%), total 4 (66.67%)

                Self % Total % Line /src/app.c
                . . 14 __attribute__((noinline)) int outer(int n) {
                1 16.67% 4 66.67% 15 return helper(n) + sink;
                . . 16 }
                """);
        assertThat(squeezed(run(twoProcesses(), "--source", "outer", "--no-inline")))
                .contains("2 33.33% 4 66.67% 15\n");
    }

    @Test
    void aSourceFileThatIsMissingOrAnotherIsNotShown() throws IOException {
        assertThat(run(twoProcesses(), "--source", "outer").err()).contains("/src/app.c was not found; --source-dir");
        Files.writeString(folder.resolve("app.c"), "another file\n");
        Run run = run(twoProcesses(), "--source", "outer", "--source-dir", folder);
        assertThat(run.err()).contains("is not the file that was compiled");
        assertThat(run.succeeded()).doesNotContain("another");
        Files.writeString(
                folder.resolve("app.c"), "// A new line.\n" + Files.readString(Layout.FOLDER.resolve("app.c")));
        run = run(twoProcesses(), "--source", "outer", "--source-dir", folder);
        assertThat(run.err()).contains("its line 14 does not declare outer");
        assertThat(run.succeeded()).doesNotContain("int outer");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "process | Process/5 83.33% server 7/1 16.67% tool 9",
                "thread  | Thread/3 50.00% server 7/2 33.33% io worker 8/1 16.67% tool 9",
                "Command | Command/3 50.00% server/2 33.33% io worker/1 16.67% tool",
                "module  | Module/5 83.33% 5 83.33% pie/1 16.67% 1 16.67% lld",
                "file    | File/6 100.00% 6 100.00% app.c",
            })
    void aTableSumsByAnyKey(String key, String rows) {
        assertThat(squeezed(run(twoProcesses(), "--by", key))).endsWith(rows.replace('/', '\n') + "\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--process | server      | 5 of 6",
                "--process | 9           | 1 of 6",
                "--thread  | io worker,9 | 3 of 6",
                "--module  | lld         | 1 of 6",
                "--file    | src/app.c   | 6",
                "--file    | pp.c        | 0 of 6",
                "--focus   | ^help       | 3 of 6",
                "--focus   | /app/l      | 1 of 6",
                "--ignore  | outer       | 2 of 6",
                "--time    | 11,13.5     | 3",
                "--time    | +4,         | 2",
                "--time    | ,+0.5       | 1",
            })
    void filtersHoldInEveryFormat(String option, String value, String samples) {
        assertThat(run(twoProcesses(), option, value).succeeded()).startsWith(samples + " samples of cpu-clock");
        int expected = Integer.parseInt(samples.split(" ", 2)[0]);
        assertThat(run(twoProcesses(), option, value, "-f", "script")
                        .succeeded()
                        .lines())
                .filteredOn(line -> line.contains("cpu-clock"))
                .hasSize(expected);
        Path pprof = folder.resolve("out.pb.gz");
        run(twoProcesses(), option, value, "-o", pprof).succeeded();
        assertThat(profile(pprof).succeeded()).startsWith(expected + " samples");
    }

    @Test
    void aFilterThatCannotWorkSaysWhy() {
        assertThat(run(twoProcesses(), "--time", "1,2").err()).contains("runs from 10.000000 to 15.000000");
        assertThat(run(twoProcesses(), "--time", "10%").err()).contains("--time takes FROM,TO");
        assertThat(run(twoProcesses(), "--cpu", "0").err()).contains("does not tell the CPU");
        assertThat(run(twoProcesses(), "--focus", "(").err()).contains("takes a regular expression");
        assertThat(run(twoProcesses(), "--thread", "none").err()).contains("no sample passes the filters");
        assertThat(run(text(RECURSIVE), "--time", "1,2").err()).contains("does not tell when");
    }

    @Test
    void aThreadOrProcessMayBeNamedAsItIsListed() {
        assertThat(run(twoProcesses(), "--thread", "io worker 8").succeeded()).startsWith("2 of 6 samples");
        assertThat(run(twoProcesses(), "--process", "server 7").succeeded()).startsWith("5 of 6 samples");
    }

    @Test
    void aGraphByModuleHasOneFrameForARunOfCalls() {
        assertThat(run(twoProcesses(), "--by", "module", "-f", "folded").succeeded())
                .isEqualTo("io worker;pie 2\nserver;pie 3\ntool;lld 1\n");
    }

    @Test
    void anOptionThatTheSamplesCannotMeetIsExplained() {
        assertThat(run(twoProcesses(), "-q", "--by", "cpu").err())
                .hasLineCount(1)
                .contains("perf record --sample-cpu");
        assertThat(run(text("app 7 [001] 1.000001: 1 cycles: 10 leaf (/app)\n"), "-q", "--by", "cpu")
                        .err())
                .isEmpty();
        assertThat(run(twoProcesses(), "-q", "--pid", 6).err()).hasLineCount(1).contains("no sample is of process 6");
        assertThat(run(twoProcesses(), "-q", "--pid", 7).err()).isEmpty();
    }

    @Test
    void aBaseGivesTheChanges() throws IOException {
        Path base = Files.writeString(folder.resolve("base"), "main;hash 20\nmain;sort 30\n");
        byte[] now = text("main;hash 80\nmain;load;hash 20\n");
        assertThat(run(now, "--base", base).succeeded()).isEqualTo("""
                100 samples, against 50 in the base (+100.00%)

                  Base   Self  Change        %    Share  Total change        %  Module  Function
                    20    100     +80 +160.00%  +60.00%           +80 +160.00%          hash
                    30      0     -30  -60.00%  -60.00%           -30  -60.00%          sort
                     0      0       0    0.00%    0.00%           +50 +100.00%          main
                     0      0       0    0.00%    0.00%           +20  +40.00%          load
                """);
        assertThat(run(now, "--base", base, "--normalize", "-f", "folded").succeeded())
                .isEqualTo("main;hash 40 80\nmain;load;hash 0 20\nmain;sort 60 0\n");
        assertThat(squeezed(run(now, "--base", base, "--callers", "hash")))
                .contains("Called by\n20 80 +60 +120.00% main\n0 20 +20 +40.00% load\n");
    }

    @Test
    void twoBuildsCompareThoughTheirAddressesAndFileNamesDiffer() throws IOException {
        PerfFile before =
                new PerfFile().exec(1, 5, "lld").load(2, 5, LLD, "/app/lld").sample(3, 5, LLD.at("leaf"));
        Path base = Files.write(
                folder.resolve("before.data"),
                before.sample(4, 5, LLD.at("far")).fileForm());
        assertThat(LLD.at("leaf")).isNotEqualTo(PIE.at("leaf"));
        byte[] now = new PerfFile()
                .exec(1, 7, "pie")
                .load(2, 7, PIE, "/app/pie")
                .sample(3, 7, PIE.at("leaf"))
                .sample(4, 7, PIE.at("leaf"))
                .fileForm();
        assertThat(run(now, "--base", base, "-f", "folded").succeeded()).isEqualTo("far 1 0\nleaf 1 2\n");
        assertThat(squeezed(run(now, "--base", base))).contains("1 2 +1 +50.00% +50.00% +1 +50.00% pie leaf");
    }

    @Test
    void inputsAreSummedWhateverTheirKindButOnlyLikeWithLike() throws IOException {
        Path data = Files.write(folder.resolve("one.data"), twoProcesses());
        Path pprof = folder.resolve("two.pb.gz");
        run(twoProcesses(), "-o", pprof).succeeded();
        assertThat(squeezed(run(twoProcesses(), data, pprof)))
                .startsWith("18 samples of cpu-clock")
                .contains("6 33.33% 6 33.33% pie leaf");
        Path stacks = Files.writeString(folder.resolve("stacks"), RECURSIVE);
        assertThat(run(twoProcesses(), stacks).succeeded()).contains("100 samples\n", "6 samples of cpu-clock\n");
        assertThat(run(twoProcesses(), "--base", stacks).err()).contains("cannot be compared with cpu-clock");
    }

    @Test
    void kernelOnlyEventsAreNotSummedWithUserOnes() throws IOException {
        String sample = "app 7 1.000001: 1 cycles:%s: 10 leaf (/app)\n";
        Path kernel = Files.writeString(folder.resolve("kernel.txt"), sample.formatted("k"));
        Path user = Files.writeString(folder.resolve("user.txt"), sample.formatted("u"));
        assertThat(profile(kernel, user).succeeded()).contains("1 samples of cycles:k", "1 samples of cycles:u");
    }

    @Test
    void anOutputIsRefusedBeforeItDoesHarm() throws IOException {
        Path data = Files.write(folder.resolve("one.data"), twoProcesses());
        Path maps = Files.copy(Layout.FOLDER.resolve("training.maps"), folder.resolve("maps"));
        for (Object[] arguments : new Object[][] {
            {"-o", folder.resolve("flame.svg"), data},
            {"-o", folder.resolve("stacks.json"), data},
            {"-f", "folded", "-o", folder.resolve("flame.html"), data},
            {"-o", data, "--base", data, Layout.FOLDER.resolve("training.data")},
            {"-o", maps, "--maps", maps, Layout.FOLDER.resolve("training.txt")}
        }) {
            assertThat(profile(arguments).status()).isEqualTo(1);
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("one.data", "maps");
        assertThat(data).hasBinaryContent(twoProcesses());
        assertThat(maps).hasSameBinaryContentAs(Layout.FOLDER.resolve("training.maps"));
    }

    @Test
    void jemallocsUncountedAllocationsAreExplained() {
        String dump = "heap_v2/1\n@ 0x1001\n  t*: 1: 8 [0: 0]\nMAPPED_LIBRARIES:\n1000-2000 r-xp 0 00:00 0 /none\n";
        assertThat(pipe(dump.getBytes(UTF_8), "--event", "alloc_space", "-").err())
                .contains("prof_accum:true");
    }

    @Test
    void aPipeServesAsAFile() throws IOException, InterruptedException {
        Path data = Files.write(folder.resolve("one.data"), twoProcesses());
        Path fifo = folder.resolve("fifo");
        Run.process("mkfifo", fifo).succeeded();
        Process writer = new ProcessBuilder("cp", data.toString(), fifo.toString()).start();
        try {
            assertThat(profile("--symfs", Layout.FOLDER, fifo).succeeded())
                    .isEqualTo(run(twoProcesses()).succeeded());
        } finally {
            writer.destroy();
            writer.waitFor();
        }
    }

    @Test
    void theSummaryAdvisesOnGeneratedCodeAndBrokenChains() {
        PerfFile recording = new PerfFile()
                .load(1, 7, PIE, "/jdk/libjvm.so")
                .map(2, 7, 0x10000, 0x1000, 0, 0, "//anon")
                .sample(3, 7, 0x10010, IN_HELPER)
                .sample(4, 7, PIE.at("leaf"), 0x77);
        String summary = run(recording.fileForm(), "--only-symfs").err();
        assertThat(summary)
                .contains("-XX:+DumpPerfMapAtExit", "50.00% of the user stacks have no caller", "--call-graph dwarf")
                .doesNotContain("--perf-basic-prof");
        assertThat(run(recording.fileForm(), "--only-symfs", "-q", "-f", "flamegraph")
                        .succeeded())
                .contains("-XX:+DumpPerfMapAtExit", "--call-graph dwarf");
    }

    static String squeezed(Run run) {
        return run.succeeded().replaceAll("(?m)^ +", "").replaceAll(" +", " ");
    }

    private static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }

    private static Run run(byte[] input, Object... options) {
        return pipe(
                input,
                Stream.concat(Stream.of("--symfs", Layout.FOLDER, "-"), Stream.of(options))
                        .toArray());
    }
}
