package dev.objlens.addr2line.index;

import dev.objlens.addr2line.index.IndexedProgram.Symbols;
import dev.objlens.addr2line.program.BinaryProgram;
import dev.objlens.addr2line.program.DamageLog;
import dev.objlens.addr2line.program.PrefixMap;
import dev.objlens.addr2line.program.Program;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.DebugSearch.Found;
import dev.objlens.common.object.BuildId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the index of a program, and decides whether it still says what the program's files would.
 *
 * @param given the indexes that the user named
 */
public record IndexSearch(
        List<Path> given,
        @Nullable IndexFolder folder,
        PrefixMap prefixes,
        DamageLog damage,
        DebugSearch.Listener listener) {

    /** Returns the program as an index describes it, or null if none fits. */
    public @Nullable Program find(BinaryProgram local) {
        Found binary = local.binary();
        BuildId id = local.layout().buildId();
        List<Path> candidates = new ArrayList<>(given);
        Path beside = binary.path().resolveSibling(binary.path().getFileName() + IndexFolder.SUFFIX);
        if (Files.exists(beside)) {
            candidates.add(beside);
        }
        int placedByUser = candidates.size();
        List<Path> others = List.of();
        if (folder != null && Files.isDirectory(folder.path())) {
            Path own = folder.fileFor(id, keyOf(binary));
            others = id == null ? List.of() : folder.filesOf(id);
            if (Files.exists(own)) {
                candidates.add(own);
            }
        }
        // An index made for another file with the same id may well not fit, which is no news.
        int expectedToFit = candidates.size();
        for (Path other : others) {
            if (!candidates.contains(other)) {
                candidates.add(other);
            }
        }
        for (int i = 0; i < candidates.size(); i++) {
            Path path = candidates.get(i);
            try {
                StoredIndex index =
                        new StoredIndex(Bytes.map(path, binary.file().bytes().lifetime()));
                Symbols whose = fit(index.description(), local, i < placedByUser);
                if (whose != null) {
                    return use(path, index, local, whose);
                }
                String reason = "made from other files than " + binary.path() + " and its debug data are now";
                if (i < expectedToFit) {
                    throw new InputException(path, reason);
                }
                listener.tried(path.toString(), reason);
            } catch (InputException e) {
                listener.warning(e.getMessage() + "; passed over");
            }
        }
        return null;
    }

    /** Returns the program that has an id, from an index alone, or null if there is none. */
    public @Nullable Program find(BuildId id, Lifetime lifetime) {
        List<Path> candidates = new ArrayList<>(given);
        candidates.addAll(folder == null ? List.of() : folder.filesOf(id));
        for (Path path : candidates) {
            try {
                StoredIndex index = new StoredIndex(Bytes.map(path, lifetime));
                if (id.equals(index.buildId())) {
                    return alone(path, index);
                }
            } catch (InputException e) {
                listener.warning(e.getMessage() + "; passed over");
            }
        }
        return null;
    }

    /** Returns the program of an index that was given in place of a binary. */
    public Program alone(Path path, StoredIndex index) {
        return use(path, index, null, Symbols.STORED);
    }

    public static String keyOf(Found binary) {
        return IndexFolder.key(binary.path(), binary.file().architecture().name());
    }

    private Program use(Path path, StoredIndex index, @Nullable BinaryProgram local, Symbols whose) {
        Program program = new IndexedProgram(index, local, whose, prefixes, damage, listener);
        listener.tried(path.toString(), "found");
        Description made = index.description();
        if (made.partial()) {
            listener.warning(path + ": made while some debug data was missing");
        }
        if (!made.damage().isEmpty()) {
            listener.warning(path + ": made from damaged debug data (" + made.damage() + ")");
        }
        return program;
    }

    /** Returns whose symbols to use with an index, or null if it does not fit. */
    private static @Nullable Symbols fit(Description made, BinaryProgram local, boolean placedByUser) {
        Found binary = local.binary();
        if (!Objects.equals(made.buildId(), local.layout().buildId())) {
            return null;
        }
        if (!made.partial() && made.holder().matches(local.holder())) {
            return made.binary().isUntouched(binary) ? Symbols.STORED : Symbols.LOCAL;
        }
        // Otherwise the index may only stand in for debug data that is not here.
        if (!made.hasDebugData() || local.hasDwarf() || (made.partial() && local.hasDebugData())) {
            return null;
        }
        if (made.binary().isUntouched(binary)) {
            return Symbols.BOTH;
        }
        long code = Fingerprint.ofCode(binary.file());
        boolean comparable = code != Fingerprint.NO_CODE && made.code() != Fingerprint.NO_CODE;
        // Equal code does not mean equal lines, so without an id it takes the user's word too.
        boolean same = made.buildId() != null
                ? !comparable || code == made.code()
                : placedByUser && comparable && code == made.code();
        return same ? Symbols.BOTH : null;
    }
}
