package dev.objlens.common.debugfile;

import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.testdata.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.io.TempDir;

/** A scratch folder to lay files out in, and a listener that records. */
abstract class SearchFixture implements DebugSearch.Listener {
    /** The id that build.sh gives prog. */
    static final BuildId ID = new BuildId("aabbccdd00112233445566778899aabbccddeeff");

    final Lifetime lifetime = Lifetime.automatic();
    final List<String> tried = new CopyOnWriteArrayList<>();
    final List<String> warnings = new CopyOnWriteArrayList<>();

    final List<String> wrongDownloads = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @Override
    public void tried(String place, String outcome) {
        tried.add(place + ": " + outcome);
    }

    @Override
    public void warning(String message) {
        warnings.add(message);
    }

    @Override
    public void wrongDownload(String message) {
        wrongDownloads.add(message);
        warning(message);
    }

    static Path fixture(String name) {
        return Fixtures.path("debugfile/" + name);
    }

    Path place(String fixture, String where) throws IOException {
        Path target = folder.resolve(where);
        Files.createDirectories(target.getParent());
        return Files.copy(fixture(fixture), target);
    }

    DebugSearch search() {
        return DebugSearch.standard()
                .withDirectories(List.of(folder.resolve("debug")))
                .withListener(this);
    }

    Path debugFile(DebugSearch search, Path binary) {
        return pathOf(search.debugFile(binary, ObjectFile.open(binary, lifetime), lifetime));
    }

    Path supplement(DebugSearch search, Path debugFile) {
        return pathOf(search.supplement(debugFile, ObjectFile.open(debugFile, lifetime), lifetime));
    }

    static Path pathOf(DebugSearch.Found found) {
        return found == null ? null : found.path().normalize();
    }
}
