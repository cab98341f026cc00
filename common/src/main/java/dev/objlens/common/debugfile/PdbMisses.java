package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.coff.PdbIdentity;
import dev.objlens.common.output.CacheFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for ten minutes that some symbol servers lack a PDB. Each miss is an empty file in objlens's own cache, since
 * a store that {@code _NT_SYMBOL_PATH} names is shared with debuggers, which know no such files.
 */
final class PdbMisses {
    private static final long KEPT_MILLIS = 600_000;
    private static final String SUFFIX = ".miss";

    private final @Nullable Path folder;
    private final List<String> servers;

    /** With no {@code cache}, nothing is remembered. */
    PdbMisses(@Nullable Path cache, List<String> servers) {
        this.folder = cache == null ? null : cache.resolve(".misses");
        this.servers = List.copyOf(servers);
    }

    boolean isRecent(String name, PdbIdentity identity) {
        return folder != null
                && isRecent(folder.resolve(fileName(name, identity)).toFile());
    }

    /** Records a miss, and deletes those that have expired. */
    void record(String name, PdbIdentity identity) {
        if (folder == null) {
            return;
        }
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (file.getName().endsWith(SUFFIX) && !isRecent(file)) {
                file.delete();
            }
        }
        try {
            CacheFiles.write(folder.resolve(fileName(name, identity)), (_, _) -> {});
        } catch (InputException e) {
            // The cache is read-only, so the servers are asked again next time.
        }
    }

    /** The servers are part of the name, so that a new one is asked at once. */
    private String fileName(String name, PdbIdentity identity) {
        return identity.storeKey() + "-" + Integer.toHexString(Objects.hash(name, servers)) + SUFFIX;
    }

    private static boolean isRecent(File miss) {
        return Math.abs(System.currentTimeMillis() - miss.lastModified()) < KEPT_MILLIS;
    }
}
