package dev.objlens.dist;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Gathers the licences and notices of the bundled libraries: those in their jars, and those that we keep for them. */
final class Licences {
    private static final String OF_NATIVE_CODE = "LICENSE.native";

    private Licences() {}

    /** Takes the folder of the kept texts, the folder to fill, and the jars. */
    static void main(String[] arguments) throws IOException {
        List<Path> paths = Stream.of(arguments).map(Path::of).toList();
        gather(paths.get(0), paths.get(1), paths.subList(2, paths.size()));
    }

    /** A library's folder is named with its version, so that an update has its texts looked at again. */
    static void gather(Path kept, Path target, List<Path> jars) throws IOException {
        for (Path jar : jars) {
            String library = jar.toFile().getName().replace(".jar", "");
            if (!library.startsWith("objlens-")) {
                gather(kept.resolve(library), Files.createDirectories(target.resolve(library)), jar);
            }
        }
    }

    private static void gather(Path kept, Path target, Path path) throws IOException {
        if (Files.isDirectory(kept)) {
            for (Path text : list(kept)) {
                Files.copy(text, target.resolve(text.getFileName()));
            }
        }
        try (ZipFile jar = new ZipFile(path.toFile())) {
            for (ZipEntry entry : jar.stream().toList()) {
                if (isLicence(entry.getName())) {
                    try (InputStream in = jar.getInputStream(entry)) {
                        Files.copy(in, target.resolve(entry.getName().replace("META-INF/", "")));
                    }
                }
            }
            if (list(target).stream()
                    .noneMatch(text -> text.toFile().getName().matches("(LICENSE|COPYING)(\\.txt|\\.md)?"))) {
                throw new IllegalStateException(path + " carries no licence; add " + kept.resolve("LICENSE"));
            }
            if (jar.stream().anyMatch(entry -> MergedJar.isNativeCode(entry.getName()))
                    && !Files.exists(target.resolve(OF_NATIVE_CODE))) {
                throw new IllegalStateException(path + " holds native code; add " + kept.resolve(OF_NATIVE_CODE));
            }
        }
    }

    static boolean isLicence(String entry) {
        return entry.matches("(META-INF/)?[^/]*(LICENSE|NOTICE|COPYING)[^/]*");
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
