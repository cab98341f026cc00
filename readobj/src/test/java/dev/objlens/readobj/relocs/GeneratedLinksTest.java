package dev.objlens.readobj.relocs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failing links whose overflows are known by construction. */
class GeneratedLinksTest {
    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64", "riscv64"})
    void bothRoutesGiveTheTrueGroups(String arch) throws IOException {
        checkBothRoutes(Reports.fixture(arch));
    }

    @Test
    void alsoWithAnotherSeed(@TempDir Path folder) throws IOException {
        Peers.tool("llvm-mc");
        Run.process(Peers.tool("python3"), Reports.fixture("generate.py"), folder, "--seed", "21", "--count", "400")
                .succeeded();
        for (String arch : List.of("x86_64", "aarch64", "riscv64")) {
            checkBothRoutes(folder.resolve(arch));
        }
    }

    @ParameterizedTest
    @CsvSource({"bfd-verbose.log, bfd.map", "mold.log, mold.map"})
    void otherLinkersGiveTheSameGroups(String log, String map) throws IOException {
        OverflowReport report = Reports.of(Reports.fixture("x86_64/" + log), Reports.fixture("x86_64/" + map));
        assertThat(Reports.groups(report))
                .containsExactlyInAnyOrderElementsOf(Reports.expected(Reports.fixture("x86_64"), "overflows"));
        assertThat(report.unparsed().count()).isZero();
    }

    @Test
    void goldTellsNoTypesButItsMapTellsSections() {
        OverflowReport report = Reports.of(Reports.fixture("x86_64/gold.log"), Reports.fixture("x86_64/gold.map"));
        assertThat(report.total()).isEqualTo(30);
        assertThat(report.overflows()).allMatch(group -> group.type().equals("unknown") && group.worst() == null);
        assertThat(report.overflows()).noneMatch(group -> group.source().equals("unknown"));
        assertThat(Reports.groups(report)).anyMatch(group -> group.startsWith("unknown .text .far_text "));
    }

    @ParameterizedTest
    @CsvSource({"lld-limit.log, 20, --error-limit=0", "bfd.log, 10, --verbose"})
    void aLogCutShortIsALowerBound(String log, int total, String flag) {
        assertThat(Reports.run("", Reports.fixture("x86_64/" + log)).succeeded())
                .startsWith("At least " + total + " ")
                .contains(flag);
    }

    @Test
    void theMapFindsTargetsThatOldVersionsOfLldDoNotName(@TempDir Path folder) throws IOException {
        String log = Files.readString(Reports.fixture("x86_64/lld.log")).replaceAll("; references section.*", "");
        assertThat(Reports.groups(
                        Reports.of(Files.writeString(folder.resolve("log"), log), Reports.fixture("x86_64/lld.map"))))
                .containsExactlyInAnyOrderElementsOf(Reports.expected(Reports.fixture("x86_64"), "overflows"));
    }

    @Property(seed = "8", tries = 20)
    void theJsonDoesNotDependOnTheOrderOfLines(@ForAll Random random) throws IOException {
        Path log = Reports.fixture(random.nextBoolean() ? "x86_64/lld.log" : "x86_64/mold.log");
        List<String> lines = new ArrayList<>(Files.readAllLines(log));
        Collections.shuffle(lines, random);
        Path map = Reports.fixture("x86_64/lld.map");
        assertThat(Reports.run(String.join("\n", lines), "--json", "--map", map))
                .isEqualTo(Reports.run("", "--json", "--map", map, log));
    }

    @Property(seed = "9", tries = 150)
    void damageGivesAReportOrOneLine(@ForAll Random random) throws IOException {
        List<String> names = List.of(
                "x86_64/lld.log",
                "x86_64/gold.log",
                "x86_64/bfd.log",
                "x86_64/mold.log",
                "x86_64/lld.map",
                "x86_64/bfd.map",
                "x86_64/relocs.elf",
                "riscv64/relocs.elf");
        String name = names.get(random.nextInt(names.size()));
        byte[] content = Files.readAllBytes(Reports.fixture(name));
        for (int left = name.endsWith(".elf") ? 20 : 300; left > 0; left--) {
            content[random.nextInt(content.length)] = (byte) "\n :()'\0\377".charAt(random.nextInt(8));
        }
        Path file = Files.write(Files.createTempFile("objlens", ".damaged"), content);
        try {
            Run run = name.endsWith(".map")
                    ? Reports.run("", "--map", file, Reports.fixture("x86_64/lld.log"))
                    : Reports.run("", file);
            assertThat(run.err().lines()).hasSize(run.status());
        } finally {
            Files.delete(file);
        }
    }

    private static void checkBothRoutes(Path folder) throws IOException {
        List<String> expected = Reports.expected(folder, "overflows");
        Path map = folder.resolve("lld.map");
        String fromLog = Reports.run("", "--json", "--map", map, folder.resolve("lld.log"))
                .succeeded();
        String fromFile =
                Reports.run("", "--json", folder.resolve("relocs.elf")).succeeded();
        assertThat(Reports.groups(fromLog, "overflows")).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
        assertThat(Reports.groups(fromFile, "overflows")).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(Reports.groups(fromFile, "fitting"))
                .containsExactlyInAnyOrderElementsOf(Reports.expected(folder, "fitting"));

        List<OverflowReport.Group> logged =
                Reports.of(folder.resolve("lld.log"), map).overflows();
        List<OverflowReport.Group> recomputed =
                Reports.of(folder.resolve("relocs.elf"), map).overflows();
        assertThat(recomputed)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("samples")
                .isEqualTo(logged);
        assertThat(recomputed.getFirst().samples().getFirst()).satisfies(sample -> {
            assertThat(sample.object()).contains(".cpp.pic.o");
            assertThat(sample.symbol()).startsWith("engine::");
        });
    }
}
