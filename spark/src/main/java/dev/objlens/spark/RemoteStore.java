package dev.objlens.spark;

import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.debugfile.Debuginfod;
import dev.objlens.common.object.BuildId;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Copies a build's files from Hadoop folders and debuginfod servers. Absence is an ordinary answer. Any other failure is an
 * {@link IOException}, which fails the task so that Spark tries it again.
 */
final class RemoteStore {
    static final String INDEX_SUFFIX = ".objlens";

    private final SymbolSources sources;
    private final Configuration hadoop;

    RemoteStore(SymbolSources sources, Configuration hadoop) {
        this.sources = sources;
        this.hadoop = hadoop;
    }

    /** Returns the paths at which a build's index or debug data may lie, the most useful first. */
    List<Path> debugCandidates(BuildId id) {
        List<Path> paths = inFolders(id + INDEX_SUFFIX);
        paths.addAll(dwarfCandidates(id));
        paths.addAll(executableCandidates(id));
        return paths;
    }

    List<Path> dwarfCandidates(BuildId id) {
        return inFolders(treePath(id) + ".debug", id + ".debug", id + "/debuginfo");
    }

    List<Path> executableCandidates(BuildId id) {
        return inFolders(treePath(id), id + "/executable");
    }

    /** Returns where a build-id tree keeps a binary. */
    static String treePath(BuildId id) {
        return ".build-id/" + id.hex().substring(0, 2) + "/" + id.hex().substring(2);
    }

    /** Copies a file to the local disk, and returns false if there is no such file. */
    boolean copy(Path source, java.nio.file.Path target) throws IOException {
        FileSystem system = source.getFileSystem(hadoop);
        try {
            // The local file system's open() reports a file that it may not read as one that does not exist.
            if (!system.getFileStatus(source).isFile()) {
                return false;
            }
        } catch (FileNotFoundException e) {
            return false;
        }
        Files.createDirectories(target.getParent());
        try (InputStream in = system.open(source)) {
            Files.copy(in, target, StandardCopyOption.REPLACE_EXISTING);
        }
        return true;
    }

    /**
     * Downloads a build's debug file or executable, and returns false if no server has a sound one.
     *
     * @param rejected hears of a file that came whole but is damaged or of another build; asking again would not help
     */
    boolean download(BuildId id, boolean executable, java.nio.file.Path target, Consumer<String> rejected)
            throws IOException {
        if (sources.debuginfodUrls().isEmpty()) {
            return false;
        }
        // A cache of its own keeps the client from remembering a miss or a failure.
        java.nio.file.Path cache = Files.createDirectories(target.resolveSibling("downloads"));
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put(Debuginfod.URLS, String.join(" ", sources.debuginfodUrls()));
        environment.put("DEBUGINFOD_CACHE_PATH", cache.toString());
        List<String> failures = new ArrayList<>();
        DebugSearch search = DebugSearch.standard()
                .withDirectories(List.of())
                .withDebuginfod(Debuginfod.fromEnvironment(environment))
                .withListener(new DebugSearch.Listener() {
                    @Override
                    public void warning(String message) {
                        failures.add(message);
                    }

                    @Override
                    public void wrongDownload(String message) {
                        rejected.accept(message);
                    }
                });
        try (Lifetime lifetime = new Lifetime()) {
            DebugSearch.Found found =
                    executable ? search.executable(id, null, lifetime) : search.byBuildId(id, lifetime);
            if (found == null && !failures.isEmpty()) {
                throw new IOException(failures.getFirst());
            }
            if (found != null) {
                Files.move(found.path(), target, StandardCopyOption.REPLACE_EXISTING);
            }
            return found != null;
        } finally {
            LocalFolders.delete(cache);
        }
    }

    /** Throws if a folder is gone, as when a volume is not mounted. Its builds would all seem to be missing. */
    void requireFolders() throws IOException {
        for (String folder : sources.folders()) {
            Path path = new Path(folder);
            if (!path.getFileSystem(hadoop).getFileStatus(path).isDirectory()) {
                throw new IOException(folder + " is not a folder");
            }
        }
    }

    private List<Path> inFolders(String... names) {
        List<Path> paths = new ArrayList<>();
        for (String folder : sources.folders()) {
            for (String name : names) {
                paths.add(new Path(folder, name));
            }
        }
        return paths;
    }
}
