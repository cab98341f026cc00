package dev.objlens.common.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static final String LONG_NAME = "a-member-with-a-long-name.o";

    @ParameterizedTest
    @ValueSource(strings = {"gnu.a", "bsd.a", "coff.a", "thin.a", "thin-nested.a"})
    void yieldsMembersWithoutTheIndex(String name) throws IOException {
        byte[] object = Files.readAllBytes(path("base.o"));
        List<String> names = new ArrayList<>();
        for (Archive.Member member : Archive.parse(map(name))) {
            Bytes contents = member.contents();
            names.add(contents.name());
            assertThat(contents.toArray(0, contents.size())).isEqualTo(object);
        }

        assertThat(names).containsExactly(path(name) + "(base.o)", path(name) + "(" + LONG_NAME + ")");
    }

    @Test
    void memberOfOddSizeIsPaddedAndKeepsItsTime() {
        String header = "%-16s%-12s0     0     644     %-10d`\n";
        String text = "!<arch>\n" + header.formatted("a/", "1700000000", 1) + "x\n" + header.formatted("b c/", "-1", 0);

        assertThat(Archive.parse(Bytes.copyOf("lib.a", text.getBytes(UTF_8))))
                .extracting(member -> member.name() + " " + member.timestamp() + " "
                        + member.contents().size())
                .containsExactly("a 1700000000 1", "b c 0 0");
    }

    @Test
    void walksArchivesInsideAUniversalFile() {
        assertThat(walk(map("universal.a").withName("u.a")))
                .containsExactlyInAnyOrder("u.a (i386)(macho-i386.o)", "u.a (armv7)(macho-armv7.o)");
    }

    @Test
    void truncationCostsOnlyTheLastMember() {
        Bytes whole = map("gnu.a");

        List<String> events = walk(Bytes.copyOf("cut.a", whole.toArray(0, whole.size() - 10)));

        assertThat(events).hasSize(2).startsWith("cut.a(base.o)");
        assertThat(events.getLast()).startsWith("cut.a: offset 0x").contains("truncated");
    }

    @Test
    void missingThinMemberCostsOnlyItself(@TempDir Path folder) throws IOException {
        Path archive = Files.copy(path("thin.a"), folder.resolve("thin.a"));
        Files.copy(path(LONG_NAME), folder.resolve(LONG_NAME));

        List<String> events = walk(Bytes.map(archive, Lifetime.automatic()));

        assertThat(events).hasSize(2).endsWith(archive + "(" + LONG_NAME + ")");
        assertThat(events.getFirst()).endsWith("base.o: no such file");
    }

    private static List<String> walk(Bytes bytes) {
        List<String> events = new ArrayList<>();
        Containers.forEachFile(bytes, file -> events.add(file.name()), fault -> events.add(fault.getMessage()));
        return events;
    }

    private static Path path(String name) {
        return Fixtures.path("readobj/files/" + name);
    }

    private static Bytes map(String name) {
        return Bytes.map(path(name), Lifetime.automatic());
    }
}
