package dev.objlens.readobj.buildid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairingTest {
    @ParameterizedTest
    @ValueSource(strings = {"dwp4", "dwp5"})
    void damagedSkeletonUnitsGiveAnOutcomeOrOneLine(String build, @TempDir Path folder) throws IOException {
        Path whole = Fixtures.path("symbolize/cases/" + build + "/prog");
        List<ElfSection> sections = ((ElfFile) ObjectFile.open(whole, Lifetime.automatic()))
                .sectionHeaders().stream()
                        .filter(section -> section.name().matches("\\.debug_(info|abbrev|str_offsets)"))
                        .toList();
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 300; round++) {
            byte[] bytes = Files.readAllBytes(whole);
            ElfSection section = sections.get(random.nextInt(sections.size()));
            bytes[(int) (section.offset() + random.nextLong(section.size()))] = (byte) random.nextInt(256);
            Path damaged = Files.write(folder.resolve("prog" + round), bytes);
            try {
                Pairing.of(damaged, damaged, DebugSearch.standard());
            } catch (InputException e) {
                assertThat(e.getMessage()).startsWith(damaged.toString());
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
