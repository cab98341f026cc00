package dev.objlens.codeview;

import java.util.Locale;

/** Compares the names by which objects refer to other files, and which were written on Windows. */
final class WindowsNames {
    private WindowsNames() {}

    /** Returns what follows the last separator of a Windows or a POSIX path. */
    static String fileName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    static String caseless(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
