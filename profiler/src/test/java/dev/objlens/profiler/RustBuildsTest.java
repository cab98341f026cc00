package dev.objlens.profiler;

import static dev.objlens.profiler.Profiles.profile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Comparing builds of a Rust program whose symbols have other hashes. */
class RustBuildsTest {
    @TempDir
    Path folder;

    @Test
    void instancesThatOnlyTheirHashesTellApartAreComparedAsOne() throws IOException {
        assertThat(compare(
                        "_ZN1g3sum17h605ea13f0808b40eE 10\n_ZN1g3sum17h79c0d696b3fb18aaE 20\n",
                        "_ZN1g3sum17h4f0a555aee867262E 30\n_ZN1g3sum17h7cc14b87817a7f1bE.llvm.12 40\n"))
                .isEqualTo("g::sum 30 70\n");
        assertThat(compare("g::sum::h605ea13f0808b40e 10\n", "g::sum::h4f0a555aee867262 30\n"))
                .isEqualTo("g::sum 10 30\n");
    }

    @Test
    void instancesThatKeepTheirHashesStayApart() throws IOException {
        String stacks = "_ZN1g3sum17h605ea13f0808b40eE %d\n_ZN1g3sum17h79c0d696b3fb18aaE %d\n";
        assertThat(compare(stacks.formatted(1, 2), stacks.formatted(3, 4)))
                .isEqualTo("g::sum [#1] 1 3\ng::sum [#2] 2 4\n");
    }

    @Test
    void v0InstancesArePairedByTheirArguments() throws IOException {
        assertThat(compare(
                        "_RINvCs1_1g3sumhEB2_ 1\n_RINvCs1_1g3summEB2_ 2\n",
                        "_RINvCs2_1g3summEB2_ 4\n_RINvCs2_1g3sumhEB2_ 3\n"))
                .isEqualTo("g::sum::<u32> 2 4\ng::sum::<u8> 1 3\n");
    }

    /** Cargo puts a hash into the file names of tests and benchmarks too. */
    @ParameterizedTest
    @ValueSource(strings = {"-g", "-Cdebuginfo=0"})
    void twoBuildsOfRustcArePairedThoughTheirFileNamesDiffer(String debugFlag) throws IOException {
        Path source = Files.writeString(folder.resolve("g.rs"), """
        #[inline(never)]
        fn sum<T>(x: T) -> T { std::hint::black_box(x) }
        fn main() { sum(1u8); sum(1u64); }
        """);
        String folded = profile(
                        "-f",
                        "folded",
                        "--no-inline",
                        "--base",
                        sampled(source, debugFlag, "a"),
                        sampled(source, debugFlag, "b"))
                .succeeded();
        // One line for both instances in the legacy mangling, and one for each in v0.
        assertThat(folded).matches("g::sum 2 2\n|(g::sum::<u\\d+> 1 1\n){2}");
    }

    /** Builds the program, and returns a recording with one sample in each instance. */
    private Path sampled(Path source, String debugFlag, String metadata) throws IOException {
        Path program = folder.resolve("g-" + metadata);
        Run.process(Peers.tool("rustc"), debugFlag, "-Cprefer-dynamic", "-Cmetadata=" + metadata, source, "-o", program)
                .succeeded();
        // A mapping of offset 0 at address 0 makes the addresses link addresses.
        PerfFile recording = new PerfFile().exec(1, 7, "g").map(2, 7, 0, 1 << 24, 0, 0, program.toString());
        List<String> instances = Run.process(Peers.tool("nm"), program)
                .succeeded()
                .lines()
                .filter(line -> line.contains("1g3sum"))
                .toList();
        for (String line : instances) {
            recording.sample(3, 7, Long.parseLong(line.substring(0, 16), 16));
        }
        return Files.write(folder.resolve(metadata + ".data"), recording.pipeForm());
    }

    private String compare(String before, String after) throws IOException {
        Path base = Files.writeString(folder.resolve("before"), before);
        return profile("-f", "folded", "--base", base, Files.writeString(folder.resolve("after"), after))
                .succeeded();
    }
}
