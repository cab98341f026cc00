package dev.objlens.profiler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes apart the names that {@code /proc/PID/maps} and recordings give to what is mapped. */
final class ImageNames {
    static final String VDSO = "[vdso]";

    /** How the name of a file made by {@code memfd_create} starts. */
    static final String MEMFD = "/memfd:";

    /** What the kernel appends to the path of a file that has been deleted. */
    static final String DELETED = " (deleted)";

    /** What Android's tools put between an archive's path and that of a member. */
    private static final String MEMBER_MARK = "!/";

    private static final List<String> ANONYMOUS =
            List.of("//anon", "/anon_hugepage", "/dev/zero", MEMFD, "/SYSV", "[anon", "[heap]", "[stack");

    private ImageNames() {}

    /** Tells whether a name is that of memory which no file on a disk backs. */
    static boolean isAnonymous(String name) {
        for (String prefix : ANONYMOUS) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return name.isEmpty();
    }

    static String baseName(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }

    /** Returns the path of the file that holds the code, which for "app.apk!/lib/a.so" is that of the archive. */
    static String filePath(String name) {
        return memberName(name) == null ? name : name.substring(0, name.indexOf(MEMBER_MARK));
    }

    /** Returns the path within an archive, if the name has one. */
    static @Nullable String memberName(String name) {
        int mark = name.indexOf(MEMBER_MARK);
        // A folder's name may end in "!" too, but hardly after an extension of three letters.
        return mark > 4 && name.charAt(mark - 4) == '.' ? name.substring(mark + MEMBER_MARK.length()) : null;
    }

    /** Returns the name by which the kernel knows a module, such as "snd_hda" for "snd-hda.ko.xz" or "[snd_hda]". */
    static String kernelModuleName(String name) {
        String file = baseName(name);
        int suffix = file.indexOf(".ko");
        return withoutBrackets(suffix < 0 ? file : file.substring(0, suffix)).replace('-', '_');
    }

    static String withoutBrackets(String name) {
        return name.replace("[", "").replace("]", "");
    }
}
