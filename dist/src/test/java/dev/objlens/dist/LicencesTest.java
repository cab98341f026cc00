package dev.objlens.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LicencesTest {
    private static final Path KEPT = Fixtures.root().resolve("dist/licences");

    @TempDir
    Path folder;

    @Test
    void everyBundledLibraryHasItsLicenceAndNoneIsLeftOver() throws IOException {
        List<Path> jars;
        try (Stream<Path> files = Files.list(Checkout.jars())) {
            jars = files.toList();
        }
        Licences.gather(KEPT, folder, jars);
        assertThat(folder.toFile().list()).contains(KEPT.toFile().list());
        assertThat(folder)
                .isDirectoryRecursivelyContaining("glob:**/jackson-core-*/NOTICE")
                .isDirectoryRecursivelyContaining("glob:**/jopt-simple-*/LICENSE")
                .isDirectoryRecursivelyContaining("glob:**/zstd-jni-*/LICENSE.native");
    }

    @ParameterizedTest
    @CsvSource({
        "new-1.0, a/B.class META-INF/NOTICE, new-1.0/LICENSE",
        "xz-99, a/B.class, xz-99/LICENSE",
        "new-1.0, META-INF/LICENSE.txt linux/libnew.so, new-1.0/LICENSE.native"
    })
    void aLibraryWithoutOneIsRefused(String library, String entries, String wanted) throws IOException {
        Path jar = folder.resolve(library + ".jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (String entry : entries.split(" ", -1)) {
                out.putNextEntry(new ZipEntry(entry));
            }
        }
        assertThatThrownBy(() -> Licences.gather(KEPT, folder, List.of(jar))).hasMessageEndingWith(wanted);
    }
}
