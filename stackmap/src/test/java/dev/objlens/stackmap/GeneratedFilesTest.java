package dev.objlens.stackmap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.testdata.Fixtures;
import dev.objlens.testdata.JsonTree;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every target and linked form, against llvm-readobj, llvm-nm and what the generator asked of the compiler. */
class GeneratedFilesTest {
    private static final String TITLE = "LLVM StackMap Version";

    @Test
    void committedFiles() throws IOException {
        assertThat(compareAll(Cases.generated(""))).isEqualTo(35);
    }

    @Test
    void freshFilesLargeEnoughToBeFormattedInParts(@TempDir Path folder) throws IOException {
        Peers.tool("llvm-readobj");
        Run.process(
                        Peers.tool("python3"),
                        Fixtures.path("stackmaps/generate"),
                        folder,
                        "--seed=7",
                        "--records=2100",
                        "--target=x86_64-elf")
                .succeeded();
        assertThat(compareAll(folder)).isEqualTo(8);
        Path exe = folder.resolve("x86_64-elf/exe");
        List<String> everyFunction = Cases.functions(exe).stream()
                .map(function -> "--function=" + function.text("name"))
                .toList();
        Object[] serial = Stream.concat(everyFunction.stream(), Stream.of(exe)).toArray();
        assertThat(Cases.stackmap(exe).succeeded())
                .isEqualTo(Cases.stackmap(serial).succeeded());
    }

    @Test
    void specialFilesPrintAsInLlvmReadobj() throws IOException {
        try (Stream<Path> files = Files.list(Cases.special(""))) {
            List<Path> dumps =
                    files.filter(file -> file.toString().endsWith(".readobj")).toList();
            assertThat(dumps).hasSizeGreaterThan(15);
            for (Path dump : dumps) {
                Path file = Path.of(dump.toString().replaceAll("\\.readobj$", ""));
                assertThat(Cases.readobjText(file).succeeded()).as("%s", file).isEqualTo(peerTable(file));
            }
        }
    }

    private static int compareAll(Path folder) throws IOException {
        int compared = 0;
        JsonTree targets = JsonTree.parse(Files.readString(folder.resolve("expected.json")));
        for (Map.Entry<String, JsonTree> target : targets.fields().entrySet()) {
            Map<String, JsonTree> objects = target.getValue().get("objects").fields();
            for (Map.Entry<String, JsonTree> addresses :
                    target.getValue().get("addresses").fields().entrySet()) {
                String name = addresses.getKey();
                Path file = folder.resolve(target.getKey()).resolve(name);
                if (Files.exists(file)) {
                    List<JsonTree> tables =
                            objects.containsKey(name) ? List.of(objects.get(name)) : List.copyOf(objects.values());
                    compareReadobjText(file, tables.size());
                    compareFunctions(file, tables, addresses.getValue());
                    assertThat(Cases.stackmap("--check", file).succeeded()).contains(": ok (");
                    compared++;
                }
            }
        }
        return compared;
    }

    private static void compareReadobjText(Path file, int tableCount) throws IOException {
        String[] tables = Cases.readobjText(file).succeeded().split("(?=" + TITLE + ")", -1);
        assertThat(tables).as("%s", file).hasSize(tableCount);
        String expected = peerTable(file);
        if (expected.isEmpty()) {
            // llvm-readobj misses the table of a PE image, whose records are those of its first object.
            expected = peerTable(file.resolveSibling("a.obj"));
            tables[0] = tables[0].replaceAll("Function address: \\d+", "Function address: 0");
        }
        assertThat(tables[0]).as("%s", file).isEqualTo(expected);
    }

    private static void compareFunctions(Path file, List<JsonTree> tables, JsonTree addresses) {
        List<JsonTree> expected =
                tables.stream().flatMap(table -> table.items().stream()).toList();
        List<JsonTree> actual = Cases.functions(file);
        assertThat(actual).as("%s", file).hasSameSizeAs(expected);
        List<Long> offsets = Pattern.compile("(?<=instruction offset: )\\d+")
                .matcher(Cases.readobjText(file).out())
                .results()
                .map(MatchResult::group)
                .map(Long::valueOf)
                .toList();
        int recordNumber = 0;
        for (int i = 0; i < expected.size(); i++) {
            String name = expected.get(i).text("name");
            JsonTree function = actual.get(i);
            assertThat(function.text("name")).as("%s", file).isEqualTo(name);
            assertThat(function.text("address")).as("%s in %s", name, file).isEqualTo(addresses.text(name));
            assertThat(function.text("dynamicFrame")).isEqualTo(expected.get(i).text("dynamicFrame"));
            List<JsonTree> records = expected.get(i).items("records");
            assertThat(function.items("records")).hasSameSizeAs(records);
            for (int r = 0; r < records.size(); r++) {
                JsonTree record = function.get("records").get(r);
                assertThat(Long.decode(record.text("address")))
                        .isEqualTo(Long.decode(addresses.text(name)) + offsets.get(recordNumber++));
                compareRecord(record, records.get(r));
            }
        }
    }

    private static void compareRecord(JsonTree actual, JsonTree expected) {
        assertThat(actual.text("id")).isEqualTo(expected.text("id"));
        if (!expected.text("kind").equals("statepoint")) {
            assertThat(constants(actual.get("locations"))).isEqualTo(texts(expected.get("locations")));
            return;
        }
        JsonTree statepoint = actual.get("statepoint");
        assertThat(statepoint.text("callingConvention")).isEqualTo(expected.text("callingConvention"));
        assertThat(statepoint.text("flags")).isEqualTo(expected.text("flags"));
        assertThat(constants(statepoint.get("deopt"))).isEqualTo(texts(expected.get("deopt")));
        assertThat(statepoint.items("gcPairs")).hasSize(Integer.parseInt(expected.text("gcPairs")));
        // The generator derives one pointer from another, and keeps two bases.
        assertThat(statepoint.items("gcPairs"))
                .filteredOn(pair -> pair.get("base").equals(pair.get("derived")))
                .hasSize(2);
    }

    private static List<String> constants(JsonTree locations) {
        return locations.items().stream()
                .map(location -> location.text("kind").equals("constant") ? location.text("value") : "null")
                .toList();
    }

    private static List<String> texts(JsonTree array) {
        return array.items().stream().map(JsonTree::text).toList();
    }

    private static String peerTable(Path file) throws IOException {
        String text = Files.readString(Path.of(file + ".readobj"));
        return text.contains(TITLE) ? text.substring(text.indexOf(TITLE)) : "";
    }
}
