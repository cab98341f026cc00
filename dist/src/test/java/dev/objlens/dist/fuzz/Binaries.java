package dev.objlens.dist.fuzz;

import dev.objlens.addr2line.FrameCursor;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.SymbolizerOptions;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** What the targets of all object formats ask of a file. */
final class Binaries {
    static final SymbolizerOptions OPTIONS = SymbolizerOptions.standard()
            .withCache(null)
            .withSearch(DebugSearch.standard().withDirectories(List.of()))
            .withDamageListener(Trial::checkMessage);

    private Binaries() {}

    static void read(ObjectFile file) {
        file.segments();
        Trial.attempt(file::buildId);
        Trial.attempt(() -> file.forEachSymbol((_, _, _, _, names, offset) -> names.string(offset)));
        for (String name : List.of(".debug_info", ".debug_line")) {
            Trial.attempt(() -> file.debugSections(name).forEach(section -> section.toArray(0, section.size())));
        }
    }

    /** Symbolizes the input as if it lay in the scratch folder, among the files there. */
    static void symbolize(Trial trial, Bytes image, SymbolizerOptions options) {
        try (Symbolizer symbolizer = Symbolizer.open(image.withName(trial.folder() + "/input"), options)) {
            lookUp(symbolizer, 8);
        }
    }

    /** Asks all that a cursor can tell of some addresses in each of the first sections. */
    static void lookUp(Symbolizer symbolizer, int perSection) {
        FrameCursor cursor = symbolizer.cursor();
        for (Section section : symbolizer.sections().stream().limit(32).toList()) {
            for (int i = 0; i < perSection; i++) {
                for (boolean found = cursor.moveTo(section, section.size() / perSection * i);
                        found;
                        found = cursor.moveToCaller()) {
                    cursor.frame();
                    cursor.symbol();
                    cursor.shortName();
                    cursor.declarationFile();
                    cursor.startAddress();
                }
            }
        }
        symbolizer.symbolsNamed("main");
    }

    /** Copies fixtures to the scratch folder, once, under their paths below a folder of fixtures. */
    static void place(Trial trial, String folder, String... names) throws IOException {
        for (String name : names) {
            if (!trial.folder().resolve(name).toFile().exists()) {
                trial.write(name, Files.readAllBytes(Fixtures.path(folder).resolve(name)));
            }
        }
    }
}
