package dev.objlens.addr2line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.macho.MachO;
import dev.objlens.common.macho.MachOFile;
import dev.objlens.common.macho.MachOSymbols;
import dev.objlens.testdata.Peers;
import dev.objlens.testdata.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebugMapTest {
    private static final Case FIXTURE = new Case("macho-debug-map");
    private static final String ASSEMBLY = """
            .globl _first, _unused, _second
            _first:
                nop
                ret
            _unused:
                ret
            _second:
                nop
                ret
            .subsections_via_symbols
            """;

    @TempDir
    Path scratch;

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @Test
    void theListedTablesCoverTheProgram() {
        Tables.assertListed(FIXTURE.binary(), FIXTURE.expected());
    }

    @Test
    void missingObjectsLeaveTheSymbolsAndOneWarning() throws IOException {
        Path binary = Files.copy(FIXTURE.binary(), scratch.resolve("prog"));
        assertThat(places(binary, "start", "checksum")).containsExactly("start:0", "checksum:0");
        assertThat(warnings).singleElement().asString().contains("arm64/main.o: no such file");
    }

    @Test
    void anObjectWithANewerTimeIsRejected() throws IOException {
        Path binary = link("0");
        assertThat(places(binary, "first")).containsExactly("first:3");
        Files.setLastModifiedTime(scratch.resolve("code.o"), FileTime.fromMillis(System.currentTimeMillis() + 5000));
        assertThat(places(binary, "first")).containsExactly("first:0");
        assertThat(warnings).singleElement().asString().contains("code.o: has changed since the link");
    }

    @Test
    void withoutTimesAnObjectWithOtherSizesIsRejected() throws IOException {
        Path binary = link("1");
        assemble(ASSEMBLY.replaceFirst("nop", ""));
        assertThat(places(binary, "first")).containsExactly("first:0");
        assertThat(warnings).singleElement().asString().contains("has changed since the link");
    }

    @Test
    void functionsInAssemblyKeepTheirLinesWhenTheLinkerDropsOneBetweenThem() throws IOException {
        assertThat(places(link("1"), "first", "second")).containsExactly("first:3", "second:8");
        assertThat(warnings).isEmpty();
    }

    /** The sizes in the map are changed so that "first" goes on after "second", where its object has line 8. */
    @Test
    void aFunctionWithAnotherInsideItHasLinesOnBothSides() throws IOException {
        Path binary = link("0");
        ByteBuffer image = ByteBuffer.wrap(Files.readAllBytes(binary)).order(ByteOrder.LITTLE_ENDIAN);
        MachOFile file = MachOFile.parse(Bytes.copyOf("prog", image.array()));
        long table = file.fields(file.loadCommand(MachO.LC_SYMTAB)).u32();
        for (MachOSymbols stab = file.symbols(); stab.next(); ) {
            if (stab.type() == MachO.N_FUN && !stab.name().isEmpty()) {
                int sizeField = (int) (table + 16 * (stab.index() + 1) + 8);
                image.putLong(sizeField, stab.name().equals("_first") ? 16 : 4);
            }
        }
        try (Symbolizer symbolizer = Symbolizer.open(Files.write(binary, image.array()))) {
            long first = symbolizer.symbolsNamed("first").getFirst().address();
            assertThat(symbolizer.lookup(new long[] {first, first + 12}))
                    .map(answer -> ((Lookup.Found) answer).frames().getFirst().line())
                    .containsExactly(3, 8);
        }
    }

    private void assemble(String source) throws IOException {
        Path file = Files.writeString(scratch.resolve("code.s"), source);
        Run.process(
                        Peers.tool("clang"),
                        "--target=arm64-apple-macos11",
                        "-g",
                        "-c",
                        file,
                        "-o",
                        scratch.resolve("code.o"))
                .succeeded();
    }

    private Path link(String zeroTimes) throws IOException {
        assemble(ASSEMBLY);
        List<String> command = new ArrayList<>(List.of(Peers.tool("ld64.lld")));
        command.addAll(
                List.of("-arch arm64 -platform_version macos 11 11 -dead_strip -e _first -u _second code.o -o prog"
                        .split(" ")));
        ProcessBuilder linker = new ProcessBuilder(command).directory(scratch.toFile());
        linker.environment().put("ZERO_AR_DATE", zeroTimes);
        Run.process(linker, "").succeeded();
        return scratch.resolve("prog");
    }

    /** Returns the outermost function and line at the start of each symbol. */
    private List<String> places(Path binary, String... symbols) {
        DebugSearch search = DebugSearch.standard().withListener(new DebugSearch.Listener() {
            @Override
            public void warning(String message) {
                warnings.add(message);
            }
        });
        List<String> places = new ArrayList<>();
        try (Symbolizer symbolizer =
                Symbolizer.open(binary, SymbolizerOptions.standard().withSearch(search))) {
            for (String symbol : symbols) {
                long address = symbolizer.symbolsNamed(symbol).getFirst().address();
                Frame frame =
                        ((Lookup.Found) symbolizer.lookup(address)).frames().getLast();
                places.add(frame.function() + ":" + frame.line());
            }
        }
        return places;
    }
}
