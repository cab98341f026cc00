package dev.objlens.profiler;

import static dev.objlens.profiler.PerfDataTest.gzip;
import static dev.objlens.profiler.Profiles.pipe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.bytes.Resources;
import dev.objlens.profiler.perf.PerfData;
import dev.objlens.profiler.samples.Profile;
import dev.objlens.profiler.samples.Recording;
import dev.objlens.profiler.samples.Sites;
import dev.objlens.testdata.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Crafted inputs end in one line, and large ordinary ones are read. */
class LimitsTest {
    private static final long PAGE = 4096;

    @Test
    void aGzipFileIsJudgedByItsContentAndNotByItsRatio() throws IOException {
        assertRefused(repeat(gzip(new byte[4 << 20]), 200), "is not perf.data, text");
        byte[] idle = repeat(gzip(text("swapper;idle 1\n".repeat(500_000))), 3);
        assertThat(pipe(idle, "-f", "folded", "-").succeeded()).isEqualTo("swapper;idle 1500000\n");
    }

    @Test
    void aRunOfEmptyGzipMembersIsNoText() throws IOException {
        ByteArrayOutputStream input = new ByteArrayOutputStream();
        input.writeBytes(gzip(text("a;b 1\n")));
        input.writeBytes(repeat(gzip(new byte[0]), 50_000));
        input.writeBytes(gzip(text("a;b 2\n")));
        assertThat(pipe(input.toByteArray(), "-f", "folded", "-").succeeded()).isEqualTo("a;b 3\n");
    }

    @Test
    void zstdBombs() {
        assertRefused(new PerfFile().round().repeat(2 << 20).compress().pipeForm(), "over the limit of 16384 times");
    }

    @Test
    void endlessLinesStacksAndCounts() {
        assertRefused(text("a".repeat(17 << 20)), "line 1 is longer than the limit of 16 MiB");
        assertRefused(text("a;".repeat(100_000) + "b 1"), "line 1: the stack is over the limit of 100000 frames");
        assertRefused(
                text("prog 1 1.000000: 1 cycles:\n" + "\t1000 f+0x0 (/prog)\n".repeat(100_001)),
                "line 100002: the stack is over the limit of 100000 frames");
        assertRefused(text("a;b 999999999999999999\n".repeat(10)), "add up to over the limit of 2^62");
        assertRefused(text("a;b 1000000000000000000"), "line 1: the count is no plain whole number below 10^18");
    }

    @Test
    void theDeepestStackIsKeptWholeAndDrawnInPart() {
        String stack = "a;".repeat(99_999) + "b 1\n";
        assertThat(pipe(text(stack), "-f", "folded", "-").succeeded()).isEqualTo(stack);
        assertThat(pipe(text(stack), "-f", "flamegraph", "-").succeeded().lines())
                .filteredOn(line -> line.matches("u\\(\\d+\\)"))
                .hasSize(2000 + 1);
    }

    @Test
    void forkStorms() {
        PerfFile idle = withMappings();
        PerfFile changing = withMappings();
        PerfFile remapping = withMappings();
        for (int pid = 2; pid < 5000; pid++) {
            idle.fork(pid, pid, pid, 1);
            changing.fork(pid, pid, pid, 1).map(pid, pid, PAGE, PAGE, 0, 0, "/child");
            remapping.fork(pid, pid, pid, 1).map(pid, 1, PAGE, PAGE, 0, 0, "/parent");
        }
        assertThatThrownBy(() -> read(idle, 1 << 20)).hasMessageContaining("its threads go past their limit of 1 MiB");
        assertThat(read(idle.sample(5000, 2, PAGE), 4 << 20).stacks().rows()).isOne();
        assertThatThrownBy(() -> read(changing, 4 << 20)).isInstanceOf(InputException.class);
        assertThatThrownBy(() -> read(remapping, 4 << 20)).isInstanceOf(InputException.class);
    }

    @Test
    void processesThatEndGiveTheirMemoryBack() {
        PerfFile build = withMappings();
        for (int pid = 2; pid < 30_002; pid++) {
            build.map(pid, 1, PAGE, PAGE, 0, 0, "/make")
                    .fork(pid, pid, pid, 1)
                    .exec(pid, pid, "cc")
                    .map(pid, pid, PAGE, PAGE, 0, 0, "/cc")
                    .exit(pid, pid)
                    .sample(pid, pid, PAGE)
                    .round();
        }
        assertThat(read(build, 4 << 20).stacks().count(0)).isEqualTo(30_000);
    }

    @Test
    void manyDistinctStacksOrAddresses() {
        PerfFile stacks = withMappings();
        PerfFile addresses = withMappings();
        for (int i = 0; i < 30_000; i++) {
            stacks.sample(2, 1, PAGE + i % 200, PAGE + 1 + i / 200);
            addresses.sample(2, 1, PAGE + i);
        }
        assertThatThrownBy(() -> read(stacks, 1 << 20)).hasMessageContaining("its distinct stacks go past");
        assertThatThrownBy(() -> read(addresses, 4 << 20)).hasMessageContaining("go past their limit of 4 MiB");
        assertThat(read(stacks, 4 << 20).stacks().rows()).isEqualTo(30_000);
    }

    static void assertRefused(byte[] input, String cause) {
        Run run = pipe(input, "-q", "-");
        assertThat(run.err().lines()).singleElement().asString().contains("standard input: ", cause);
        assertThat(run.status()).isEqualTo(1);
    }

    private static PerfFile withMappings() {
        PerfFile recording = new PerfFile();
        for (int page = 1; page <= 100; page++) {
            recording.map(1, 1, page * PAGE, PAGE, page * PAGE, 0, "/make");
        }
        return recording;
    }

    /** Reads a recording with a share of the heap that a small one fills. */
    private static Profile read(PerfFile recording, int share) {
        MemoryAccount heap = Resources.of(share, 1).account("perf.data");
        Profile profile = new Profile(heap);
        InputStream in = new ByteArrayInputStream(recording.pipeForm());
        Resolver resolver = new Resolver(ResolverOptions.standard());
        new PerfData("perf.data", in, null, null, null, resolver, Resources.shared(), heap)
                .read(new Sites((_, _) -> {}, false, heap), profile, new Recording.Listener() {
                    @Override
                    public void note(String message) {
                        throw new AssertionError(message);
                    }

                    @Override
                    public void damage(String message) {
                        throw new AssertionError(message);
                    }

                    @Override
                    public void progress(long samples) {}
                });
        return profile;
    }

    static byte[] repeat(byte[] part, int times) {
        byte[] whole = Arrays.copyOf(part, part.length * times);
        for (int i = 1; i < times; i++) {
            System.arraycopy(part, 0, whole, i * part.length, part.length);
        }
        return whole;
    }

    private static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }
}
