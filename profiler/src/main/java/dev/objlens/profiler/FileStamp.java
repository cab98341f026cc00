package dev.objlens.profiler;

import dev.objlens.profiler.files.FileDates;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What identifies a file that has no recorded build id.
 *
 * @param inode 0 if unknown
 * @param generation tells apart the files that have had this inode; 0 if unknown
 * @param seen a time by which the file had been mapped
 * @param deleted whether it is known to be no longer the file at its path
 */
record FileStamp(long inode, long generation, @Nullable Instant seen, boolean deleted) {
    static final FileStamp UNKNOWN = new FileStamp(0, 0, null, false);

    boolean isSameFile(FileStamp other) {
        return inode == other.inode && generation == other.generation && deleted == other.deleted;
    }

    /** Returns why the file at a path may not be the one that was mapped, or null if nothing speaks against it. */
    @Nullable
    String objectionTo(Path path) {
        if (deleted) {
            return "the file that ran has been replaced";
        }
        if (inode == 0 && seen == null) {
            return null;
        }
        FileDates now = FileDates.of(path);
        if (now == null) {
            return "the file's inode cannot be read";
        }
        if (inode != 0 && !now.isInode(inode)) {
            return "the file at this path is not the one that ran";
        }
        // A file system soon gives a deleted file's inode to its successor, which is then born later.
        boolean isNewer = seen != null
                && (now.modified().isAfter(seen) || (inode != 0 && now.born().isAfter(seen)));
        return isNewer ? "the file has changed since it ran" : null;
    }
}
