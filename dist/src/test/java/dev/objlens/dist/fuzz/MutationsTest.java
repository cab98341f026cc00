package dev.objlens.dist.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every target on its seeds, and on the same few mutations of them each time. */
class MutationsTest {
    private static final long[] EDGES = {0, 1, 0x7f, 0x80, 0xff, 0x7fff_ffff, 0x8000_0000L, Long.MAX_VALUE, -1, -8};

    static List<String> targets() throws IOException {
        try (Stream<Path> files = Files.list(Fixtures.root().resolve("dist/src/test/java/dev/objlens/dist/fuzz"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith("Target.java") && !name.equals("FuzzTarget.java"))
                    .map(name -> name.replace("Target.java", ""))
                    .filter(name -> name.matches(System.getProperty("fuzz.target", ".*")))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("targets")
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noMutationIsAFinding(String name, @TempDir Path scratch) throws Exception {
        FuzzTarget target = FuzzTarget.named(name);
        List<byte[]> seeds = target.seeds();
        assertThat(seeds).isNotEmpty();
        Random random = new Random(1);
        for (int round = 0; round < seeds.size() + target.quickRounds(); round++) {
            byte[] seed = seeds.get(round % seeds.size());
            byte[] input = round < seeds.size() ? seed : mutated(seed, random);
            Throwable finding = Trial.findingOf(target, input, scratch);
            if (finding != null) {
                Path kept = Files.write(Fixtures.root().resolve("dist/target/finding-" + name), input);
                throw new AssertionError("replay with: bin/fuzz " + name + " " + kept, finding);
            }
        }
    }

    private static byte[] mutated(byte[] seed, Random random) {
        byte[] input = seed.clone();
        for (int edits = 1 + random.nextInt(8); edits > 0 && input.length > 0; edits--) {
            // Headers lie at the start of a file, and tables of sections at its end.
            int reach = random.nextBoolean() ? input.length : Math.min(input.length, 1024);
            int at = random.nextBoolean() ? random.nextInt(reach) : input.length - 1 - random.nextInt(reach);
            int choice = random.nextInt(32);
            if (choice == 0) {
                input = Arrays.copyOf(input, at);
            } else if (choice < 4) {
                int from = random.nextInt(input.length);
                System.arraycopy(input, from, input, at, Math.min(16, input.length - Math.max(from, at)));
            } else if (choice < 16) {
                int size = 1 << random.nextInt(4);
                long value = EDGES[random.nextInt(EDGES.length)];
                for (int i = 0; i < size && (at & -size) + i < input.length; i++) {
                    input[(at & -size) + i] = (byte) (value >> (8 * i));
                }
            } else {
                input[at] ^= (byte) (choice < 24 ? 1 << random.nextInt(8) : random.nextInt(256));
            }
        }
        return input;
    }
}
