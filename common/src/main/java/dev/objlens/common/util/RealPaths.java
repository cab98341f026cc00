package dev.objlens.common.util;

import java.io.IOException;
import java.nio.file.Path;

/** Where a file really lies. */
public final class RealPaths {
    private RealPaths() {}

    /** Returns the path with its links resolved or, if there is no such file, just made absolute. */
    public static Path of(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            return path.toAbsolutePath();
        }
    }
}
