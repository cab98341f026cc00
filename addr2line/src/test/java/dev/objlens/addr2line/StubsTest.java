package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.object.Section;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StubsTest {
    static Stream<String> libraries() throws IOException {
        return expected().stream().map(row -> row[0]).distinct();
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void eachStubIsNamedFromItsFirstByte(String library) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.open(Fixtures.path("stubs/" + library))) {
            for (String[] row : expected()) {
                if (row[0].equals(library)) {
                    long start = Long.parseLong(row[1], 16);
                    assertThat(nameAt(symbolizer, start - 1)).isNotEqualTo(row[2]);
                    assertThat(nameAt(symbolizer, start)).isEqualTo(row[2]);
                    assertThat(nameAt(symbolizer, start + 5)).isEqualTo(row[2]);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void theStubsAreThoseOfTheSourceAndFillTheirSections(String library) {
        Set<String> names = new HashSet<>();
        try (Symbolizer symbolizer = Symbolizer.open(Fixtures.path("stubs/" + library))) {
            for (Section section : symbolizer.sections()) {
                if (section.name().matches("\\.i?plt.*|__stubs")) {
                    for (long offset = 0; offset < section.size(); offset++) {
                        String name = nameAt(symbolizer, section.address() + offset);
                        boolean inHeader =
                                !name.endsWith("@plt") && section.name().equals(".plt") && offset < 32;
                        if (!inHeader) {
                            names.add(name);
                        }
                    }
                }
            }
        }
        // The local indirect function goes by its own name or its resolver's.
        assertThat(names.removeAll(Set.of("chosen@plt", "choose@plt"))).isEqualTo(library.endsWith(".so"));
        assertThat(names).containsExactlyInAnyOrder("puts@plt", "atoi@plt", "release@plt", "_ZN4util5parseEi@plt");
    }

    private static String nameAt(Symbolizer symbolizer, long address) {
        return symbolizer.lookup(address) instanceof Lookup.Found found
                ? found.frames().getLast().function()
                : "??";
    }

    private static List<String[]> expected() throws IOException {
        return Files.readAllLines(Fixtures.path("stubs/expected.txt")).stream()
                .map(line -> line.split(" ", -1))
                .toList();
    }
}
