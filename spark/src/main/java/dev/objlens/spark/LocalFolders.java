package dev.objlens.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Scratch folders on an executor's disk. They are private to its user, and deleted when it exits. */
final class LocalFolders {
    private static @Nullable Path root;

    private LocalFolders() {}

    static Path create() throws IOException {
        return Files.createTempDirectory(root(), "build-");
    }

    static Path createFile() throws IOException {
        return Files.createTempFile(root(), "answers-", null);
    }

    static long sizeOf(Path folder) {
        try {
            return PathUtils.sizeOfDirectory(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void delete(Path folder) {
        try {
            PathUtils.deleteDirectory(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized Path root() throws IOException {
        if (root == null) {
            Path created = Files.createTempDirectory(sparkLocalFolder(), "objlens-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(created)));
            root = created;
        }
        return root;
    }

    /** The cluster managers name the folders that they clean up after an executor, even one that was killed. */
    private static Path sparkLocalFolder() {
        for (String variable : List.of("LOCAL_DIRS", "SPARK_EXECUTOR_DIRS", "SPARK_LOCAL_DIRS")) {
            String folders = System.getenv(variable);
            if (folders != null && !folders.isBlank()) {
                return Path.of(folders.split("[,:]", -1)[0]);
            }
        }
        return Path.of(System.getProperty("java.io.tmpdir"));
    }
}
