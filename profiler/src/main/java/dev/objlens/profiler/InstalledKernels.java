package dev.objlens.profiler;

import java.nio.file.Path;
import java.util.List;

/** Where distributions and {@code make install} put a kernel's ELF file. */
public final class InstalledKernels {
    private InstalledKernels() {}

    /**
     * Returns the paths at which a kernel's vmlinux may lie, the likeliest first. The files need not exist.
     *
     * @param root the folder that stands for {@code /}
     * @param release as {@code uname -r} prints it. One that cannot be part of a file's name has no paths.
     */
    public static List<Path> vmlinuxPaths(Path root, String release) {
        if (!isFileName(release)) {
            return List.of();
        }
        return List.of(
                root.resolve("usr/lib/debug/boot/vmlinux-" + release),
                root.resolve("usr/lib/debug/lib/modules/" + release + "/vmlinux"),
                root.resolve("lib/modules/" + release + "/build/vmlinux"),
                root.resolve("boot/vmlinux-" + release));
    }

    private static boolean isFileName(String release) {
        for (int i = 0; i < release.length(); i++) {
            char c = release.charAt(i);
            if (c == '/' || c < ' ' || c > '~') {
                return false;
            }
        }
        return !release.isEmpty() && !release.startsWith(".");
    }
}
