package dev.objlens.readobj.buildid;

import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.coff.PdbFile;
import dev.objlens.common.debugfile.DebugLink;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.SupplementLink;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether a binary and a debug file belong together, and the checks that say so. */
public record Pairing(Outcome outcome, List<Check> checks) {
    /** What the checks add up to. */
    public enum Outcome {
        MATCH("match"),
        /** The ids are equal but the CRC is not: the debug file was compressed, rewritten or damaged. */
        CHANGED("same build, changed file"),
        MISMATCH("mismatch"),
        /** The debug file holds no debug data, as when it was split off after stripping. */
        NO_DEBUG_DATA("no debug data"),
        /** The files have nothing by which to compare them, or a part of the debug data could not be checked. */
        UNKNOWN("cannot tell");

        private final String words;

        Outcome(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }

    /** How one check came out. */
    public enum Result {
        PASSED,
        FAILED,
        /** The check applies but could not be made, so the pair does not count as a match. */
        UNCHECKED,
        /** Worth knowing, but no evidence either way. */
        NOTE
    }

    /** One comparison. */
    public record Check(String subject, Result result, String detail) {}

    private static final String DEBUG_DATA = "debug data";
    private static final String CRC = "debug link";
    private static final String SUPPLEMENT = "supplementary link";

    /**
     * Compares a binary with its debug file, dSYM bundle or PDB, or a debug file with its supplementary file or its
     * {@code .dwp} package.
     *
     * @param search finds the supplementary file and the split units that the debug file names
     * @throws dev.objlens.common.bytes.InputException if either file is unreadable or malformed
     */
    public static Pairing of(Path binary, Path debugFile, DebugSearch search) {
        try (Lifetime lifetime = new Lifetime()) {
            List<IdentifiedFile> binaries = IdentifiedFile.open(binary, lifetime);
            List<IdentifiedFile> debugs = IdentifiedFile.open(debugFile, lifetime);
            List<Check> checks = new ArrayList<>();
            if (binaries.size() > 1 || debugs.size() > 1) {
                compareSlices(binaries, debugs, checks);
            } else if (debugs.getFirst().file().hasDebugSection(SplitUnitReader.PACKAGE_INDEX)) {
                checks.add(SplitCheck.withPackage(
                        binaries.getFirst(), debugs.getFirst().file()));
            } else {
                compare(binaries.getFirst(), debugs.getFirst(), checks);
                findSupplement(debugs.getFirst(), search, lifetime, checks);
                // Split units matter only once the debug file is known to be the right one.
                if (outcomeOf(checks) == Outcome.MATCH) {
                    SplitCheck.search(binaries.getFirst(), debugs.getFirst(), search, checks);
                }
            }
            return new Pairing(outcomeOf(checks), List.copyOf(checks));
        }
    }

    private static void compare(IdentifiedFile binary, IdentifiedFile debug, List<Check> checks) {
        SupplementLink shared = debug.isSupplement() ? SupplementLink.of(binary.file()) : null;
        if (shared != null) {
            boolean same = shared.matches(debug.file());
            checks.add(check(
                    SUPPLEMENT, same, (same ? "both have the id " : "the file does not have the id ") + shared.id()));
            return;
        }
        compareIds(
                binary.identity().idKind(),
                binary.identity().idText(),
                debug.identity().idText(),
                checks);
        compareIds("Go build id", binary.identity().goId(), debug.identity().goId(), checks);
        DebugLink link = DebugLink.of(binary.file());
        if (link != null) {
            boolean same = link.matches(debug.file());
            String crc = "CRC " + HexFormat.of().toHexDigits(link.crc()) + " of " + link.name();
            checks.add(check(CRC, same, (same ? "the file has the " : "the file does not have the ") + crc));
        }
        requireDebugData(debug, checks);
    }

    private static void requireDebugData(IdentifiedFile debug, List<Check> checks) {
        if (debug.hasDebugData()) {
            return;
        }
        String cause = " has no DWARF; compile with -g, and split the debug file off before stripping";
        if (debug.file() instanceof PdbFile pdb) {
            cause = pdb.isFastLink()
                    ? " leaves its debug data in the objects; link with /DEBUG:FULL"
                    : " has no lines; compile with /Z7 or /Zi, and do not use a stripped PDB";
        } else if (debug.identity().pdbPath() != null) {
            cause = " is a program; give its PDB as the second file";
        }
        checks.add(check(DEBUG_DATA, false, debug.identity().name() + cause));
    }

    private static void compareIds(String subject, @Nullable String ours, @Nullable String theirs, List<Check> checks) {
        if (ours != null && theirs != null) {
            boolean same = ours.equals(theirs);
            checks.add(check(subject, same, same ? "both have " + ours : ours + " against " + theirs));
        } else if (ours != null || theirs != null) {
            checks.add(new Check(
                    subject, Result.NOTE, "only the " + (ours == null ? "debug file" : "binary") + " has one"));
        }
    }

    /** Every slice of the binary needs its own; the debug file may have more. */
    private static void compareSlices(List<IdentifiedFile> binaries, List<IdentifiedFile> debugs, List<Check> checks) {
        Map<String, IdentifiedFile> available = new HashMap<>();
        for (IdentifiedFile debug : debugs) {
            available.put(String.valueOf(debug.identity().idText()), debug);
        }
        for (IdentifiedFile binary : binaries) {
            Identity identity = binary.identity();
            String subject = identity.arch() == null ? "UUID" : "UUID (" + identity.arch() + ")";
            String id = identity.idText();
            if (id != null) {
                IdentifiedFile debug = available.get(id);
                boolean found = debug != null;
                checks.add(check(subject, found, (found ? "both have " : "the debug file has no slice with ") + id));
                if (debug != null) {
                    requireDebugData(debug, checks);
                }
            } else {
                checks.add(new Check(subject, Result.UNCHECKED, "the binary has none"));
            }
        }
    }

    private static void findSupplement(
            IdentifiedFile debug, DebugSearch search, Lifetime lifetime, List<Check> checks) {
        SupplementLink link = SupplementLink.of(debug.file());
        if (link != null) {
            DebugSearch.Found found = search.supplement(debug.identity().path(), debug.file(), lifetime);
            String detail = found == null
                    ? "the debug file also needs " + link.name()
                            + ", which was not found; give its folder with --debug-file-directory"
                    : found.path() + " has the id " + link.id();
            checks.add(new Check(SUPPLEMENT, found == null ? Result.UNCHECKED : Result.NOTE, detail));
        }
    }

    private static Check check(String subject, boolean passed, String detail) {
        return new Check(subject, passed ? Result.PASSED : Result.FAILED, detail);
    }

    private static Outcome outcomeOf(List<Check> checks) {
        Set<Result> results = EnumSet.noneOf(Result.class);
        Set<String> failed = new HashSet<>();
        for (Check check : checks) {
            results.add(check.result());
            if (check.result() == Result.FAILED) {
                failed.add(check.subject());
            }
        }
        boolean sameId = results.contains(Result.PASSED);
        boolean wrongCrc = failed.remove(CRC);
        boolean empty = failed.remove(DEBUG_DATA);
        if (!failed.isEmpty() || (wrongCrc && !sameId)) {
            return Outcome.MISMATCH;
        }
        if (empty) {
            return Outcome.NO_DEBUG_DATA;
        }
        if (wrongCrc) {
            return Outcome.CHANGED;
        }
        return sameId && !results.contains(Result.UNCHECKED) ? Outcome.MATCH : Outcome.UNKNOWN;
    }
}
