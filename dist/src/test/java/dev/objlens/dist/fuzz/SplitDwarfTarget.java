package dev.objlens.dist.fuzz;

import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.readobj.buildid.Pairing;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that complete a program's DWARF: split units, packages of them, and dwz's supplement. */
final class SplitDwarfTarget extends FuzzTarget {
    private static final List<String> COMPANIONS =
            List.of("dwo4/calc.dwo", "dwo5/calc.dwo", "dwp4/prog.dwp", "dwp5/prog.dwp", "dwz/common.debug");

    @Override
    List<byte[]> seeds() throws IOException {
        return fixtures(
                COMPANIONS.stream().map(name -> "symbolize/cases/" + name).toArray(String[]::new));
    }

    @Override
    void run(Trial trial) throws IOException {
        String companion = nearestInSize(trial.input().length);
        Path program = trial.write(companion, trial.input()).resolveSibling("prog");
        if (!Files.exists(program)) {
            Files.copy(fixture(companion).resolveSibling("prog"), program);
        }
        try (Symbolizer symbolizer = Symbolizer.open(program, DwarfTarget.OPTIONS)) {
            DwarfTarget.askAll(symbolizer);
        }
        Pairing.of(program, program, DebugSearch.standard());
    }

    /** An input goes with the program of the seed that it most likely came from. */
    private static String nearestInSize(int size) throws IOException {
        String nearest = COMPANIONS.getFirst();
        for (String name : COMPANIONS) {
            if (Math.abs(Files.size(fixture(name)) - size) < Math.abs(Files.size(fixture(nearest)) - size)) {
                nearest = name;
            }
        }
        return nearest;
    }

    private static Path fixture(String name) {
        return Fixtures.path("symbolize/cases/" + name);
    }
}
