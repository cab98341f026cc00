package dev.objlens.common.debugfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.coff.PdbIdentity;
import dev.objlens.common.coff.WindowsPaths;
import dev.objlens.common.debugfile.DebugSearch.Listener;
import dev.objlens.common.util.RealPaths;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The folders and symbol servers in which PDBs are looked for, as Microsoft's debuggers take them. Immutable. */
public final class SymbolPath {
    /** The variable that lists them, as in {@code srv*CACHE*URL;FOLDER}. */
    public static final String VARIABLE = "_NT_SYMBOL_PATH";

    private static final List<String> KEYWORDS = List.of("srv", "symsrv", "symsrv.dll", "cache");

    private final List<Path> folders;
    private final List<String> servers;
    private final @Nullable Path cache;
    private final Downloader downloader;
    private final PdbMisses misses;

    private SymbolPath(
            List<Path> folders, List<String> servers, @Nullable Path cache, Downloader downloader, PdbMisses misses) {
        this.folders = List.copyOf(folders);
        this.servers = List.copyOf(servers);
        this.cache = cache;
        this.downloader = downloader;
        this.misses = misses;
    }

    /**
     * Returns some servers followed by what {@link #VARIABLE} names, or null if that comes to nothing. Downloads go to the
     * first absolute folder that stands before a server's URL or after {@code cache*}, or else to the user's cache.
     */
    public static @Nullable SymbolPath of(List<String> urls, Map<String, String> environment) {
        List<Path> folders = new ArrayList<>();
        List<String> servers = new ArrayList<>();
        for (String url : urls) {
            servers.add(withoutSlash(url.contains("://") ? url : "https://" + url));
        }
        Path store = null;
        for (StringTokenizer elements = new StringTokenizer(environment.getOrDefault(VARIABLE, ""), ";");
                elements.hasMoreTokens(); ) {
            String element = elements.nextToken().strip();
            boolean stores =
                    element.contains("://") || WindowsPaths.caseless(element).startsWith("cache*");
            for (StringTokenizer words = new StringTokenizer(element, "*"); words.hasMoreTokens(); ) {
                String word = words.nextToken().strip();
                Path folder = RealPaths.recorded(word);
                if (word.contains("://")) {
                    servers.add(withoutSlash(word));
                } else if (folder != null && !word.isEmpty() && !KEYWORDS.contains(WindowsPaths.caseless(word))) {
                    folders.add(folder);
                    store = store == null && stores && folder.isAbsolute() ? folder : store;
                }
            }
        }
        if (folders.isEmpty() && servers.isEmpty()) {
            return null;
        }
        Path userStore = userStore(environment);
        if (store == null && !servers.isEmpty() && userStore != null) {
            store = userStore;
            folders.add(store);
        }
        return new SymbolPath(
                folders,
                servers,
                store,
                Downloader.of("symbol server", environment),
                new PdbMisses(userStore, servers));
    }

    private static @Nullable Path userStore(Map<String, String> environment) {
        String own = environment.getOrDefault("OBJLENS_CACHE", "");
        Path caches = RealPaths.userCaches(environment);
        return !own.isEmpty() ? Path.of(own, "pdb") : caches == null ? null : caches.resolve("objlens", "pdb");
    }

    private static String withoutSlash(String url) {
        return url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
    }

    /** Returns the same folders, and the earlier downloads, but no servers. */
    public SymbolPath withoutServers() {
        return new SymbolPath(folders, List.of(), cache, downloader, misses);
    }

    List<Path> folders() {
        return folders;
    }

    /** Downloads a PDB with a {@linkplain WindowsPaths#isPlainName plain name}, and returns where it was stored. */
    @Nullable
    Path download(String name, PdbIdentity identity, Wanted wanted, Listener listener) {
        if (servers.isEmpty()) {
            return null;
        }
        if (cache == null) {
            listener.warning("symbol server: there is no place for downloads; set OBJLENS_CACHE");
            return null;
        }
        if (misses.isRecent(name, identity)) {
            listener.tried(name, "the symbol servers did not have it a short while ago");
            return null;
        }
        Path entry = cache.resolve(name, identity.storeKey(), name);
        String encoded = URLEncoder.encode(name, UTF_8).replace("+", "%20");
        String resource = encoded + "/" + identity.storeKey() + "/" + encoded;
        try {
            Downloader.Outcome outcome =
                    downloader.fetch(servers, resource, entry, file -> faultOf(file, wanted), listener);
            if (outcome == Downloader.Outcome.ABSENT) {
                misses.record(name, identity);
            }
            return outcome == Downloader.Outcome.STORED ? entry : null;
        } catch (InputException e) {
            listener.warning("symbol server: " + e.getMessage());
            return null;
        }
    }

    private static @Nullable String faultOf(Path file, Wanted wanted) {
        try (Lifetime lifetime = new Lifetime()) {
            return wanted.mismatch(Candidates.open(file, wanted.id(), lifetime));
        }
    }
}
