package dev.objlens.readobj.buildid;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.SplitPlaces;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.util.RealPaths;
import dev.objlens.readobj.buildid.Pairing.Check;
import dev.objlens.readobj.buildid.Pairing.Result;
import dev.objlens.readobj.buildid.SplitUnitReader.Skeleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that the units of a build with {@code -gsplit-dwarf} have their {@code .dwo} files or their package. */
final class SplitCheck {
    private static final String SUBJECT = "split DWARF";

    private final SplitPlaces places;
    private final DebugSearch.Listener listener;
    private final Set<Path> opened = new HashSet<>();
    private final Set<Long> foundIds = new HashSet<>();

    private SplitCheck(SplitPlaces places, DebugSearch.Listener listener) {
        this.places = places;
        this.listener = listener;
    }

    /** Looks for each split unit where a symbolizer would. Adds no check if the debug file has none. */
    static void search(IdentifiedFile binary, IdentifiedFile debug, DebugSearch search, List<Check> checks) {
        // On Mach-O, units with such ids stand for Clang's modules, which hold no code.
        List<Skeleton> units = debug.file() instanceof ElfFile ? SplitUnitReader.skeletonsOf(debug.file()) : List.of();
        if (units.isEmpty()) {
            return;
        }
        SplitPlaces places =
                new SplitPlaces(binary.identity().path(), debug.identity().path(), search);
        List<Skeleton> missing = without(units, new SplitCheck(places, search.listener()).find(units));
        checks.add(
                missing.isEmpty()
                        ? new Check(
                                SUBJECT,
                                Result.NOTE,
                                "found " + units.size() + " of " + units.size() + " units, with their ids")
                        : new Check(
                                SUBJECT,
                                Result.UNCHECKED,
                                describe(missing, units)
                                        + "; give the folder of the .dwo files or the .dwp with --debug-file-directory"));
    }

    /** Compares the skeleton units of a binary or a debug file with a {@code .dwp} package. */
    static Check withPackage(IdentifiedFile binary, ObjectFile dwp) {
        List<Skeleton> units = SplitUnitReader.skeletonsOf(binary.file());
        if (units.isEmpty()) {
            return new Check(
                    SUBJECT,
                    Result.UNCHECKED,
                    binary.identity().name() + " names no split units; if it is stripped, give its debug file instead");
        }
        List<Skeleton> missing = without(units, SplitUnitReader.idsIn(dwp));
        return missing.isEmpty()
                ? new Check(
                        SUBJECT, Result.PASSED, "the package has " + units.size() + " of " + units.size() + " units")
                : new Check(SUBJECT, Result.FAILED, describe(missing, units));
    }

    private static List<Skeleton> without(List<Skeleton> units, Set<Long> ids) {
        List<Skeleton> rest = new ArrayList<>(units);
        rest.removeIf(unit -> ids.contains(unit.id()));
        return rest;
    }

    private static String describe(List<Skeleton> missing, List<Skeleton> all) {
        String first = missing.getFirst().path();
        return "missing or from another build: " + missing.size() + " of " + all.size() + " units"
                + (first.isEmpty() ? "" : ", such as " + first);
    }

    private Set<Long> find(List<Skeleton> units) {
        for (Path path : places.packages()) {
            readIds(path);
        }
        for (Skeleton unit : units) {
            Path recorded = unit.path().isEmpty() ? null : RealPaths.recorded(unit.path());
            if (recorded != null && !foundIds.contains(unit.id())) {
                for (Path path : places.filesFor(recorded)) {
                    if (!foundIds.contains(unit.id())) {
                        readIds(path);
                    }
                }
            }
        }
        return foundIds;
    }

    private void readIds(Path path) {
        if (!Files.exists(path)) {
            listener.tried(path.toString(), "no such file");
        } else if (opened.add(path)) {
            try (Lifetime lifetime = new Lifetime()) {
                Set<Long> ids = SplitUnitReader.idsIn(ObjectFile.open(path, lifetime));
                listener.tried(path.toString(), "split units: " + ids.size());
                foundIds.addAll(ids);
            } catch (InputException e) {
                listener.warning(String.valueOf(e.getMessage()));
            }
        }
    }
}
