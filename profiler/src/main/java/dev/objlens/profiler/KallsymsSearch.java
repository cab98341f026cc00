package dev.objlens.profiler;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.input.BytesChannel;
import dev.objlens.common.input.InputFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.kernel.RunningKernel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the list of a kernel's symbols, and keeps the last one, which that kernel and its modules share. */
final class KallsymsSearch {
    private static final Path RUNNING = Path.of("/proc/kallsyms");
    private static final String CACHED_NAME = "kallsyms";

    private final ResolverOptions options;
    private final List<PerfCache> caches;
    private String lastName = "";
    private @Nullable Kallsyms last;

    /** Why the last list could not be read. It is not worth trying again for each module. */
    private @Nullable InputException failure;

    KallsymsSearch(ResolverOptions options, List<PerfCache> perfCaches) {
        this.options = options;
        this.caches = new ArrayList<>(perfCaches);
        // These are searched for binaries by their ids, but a list has none and is known by its place alone.
        for (Path folder : options.symbolizer.search().symbolFolders()) {
            caches.add(new PerfCache(folder, options.symbolizer.search().listener()));
        }
    }

    /** Returns the list that the options name, or else the running kernel's. */
    Kallsyms ofRunning() {
        return read(options.kallsyms != null ? options.kallsyms : RUNNING);
    }

    /** Returns the symbols of a recorded kernel, if any list is known to be of its build. */
    @Nullable
    Kallsyms of(Image kernel) {
        if (options.kallsyms != null) {
            return read(options.kallsyms);
        }
        BuildId id = kernel.buildId();
        Kallsyms cached = id == null ? null : cached(id);
        if (cached != null || options.onlyRoot) {
            return cached;
        }
        if (id != null) {
            return kernel.isBuild(RunningKernel.buildId()) ? read(RUNNING) : null;
        }
        return runningIfAlike(kernel);
    }

    /**
     * Returns the running kernel's list if a recorded kernel without a build id lay at the same address, and has the same
     * release or, where that is unknown, code of the same size to the byte.
     */
    @Nullable
    Kallsyms runningIfAlike(Image kernel) {
        String release = kernel.release();
        KernelAnchor anchor = kernel.anchor();
        if (anchor.address() == 0
                || !Files.exists(RUNNING)
                || (release != null && !release.equals(RunningKernel.release()))) {
            return null;
        }
        Kallsyms running = read(RUNNING);
        boolean samePlace = running.addressOf(anchor.symbol()) == anchor.address();
        boolean sameSize = running.addressOf("_etext") - anchor.address() == anchor.textSize();
        return samePlace && (release != null || sameSize) ? running : null;
    }

    private @Nullable Kallsyms cached(BuildId id) {
        for (PerfCache cache : caches) {
            Path file = cache.file(id, CACHED_NAME);
            if (file != null) {
                return read(file);
            }
            Bytes member = cache.member(id, CACHED_NAME);
            if (member != null) {
                return read(member.name(), () -> new BytesChannel(member).asStream());
            }
        }
        return null;
    }

    private interface Opener {
        InputStream open() throws IOException;
    }

    private Kallsyms read(Path file) {
        return read(file.toString(), () -> InputFile.open(file));
    }

    private synchronized Kallsyms read(String name, Opener opener) {
        boolean isKnown = name.equals(lastName);
        if (isKnown && failure != null) {
            throw failure;
        }
        if (!isKnown || last == null) {
            lastName = name;
            last = null;
            try (InputStream in = opener.open()) {
                last = new Kallsyms(
                        name, new KallsymsLines(name, in, options.resources().account(name)));
                failure = null;
            } catch (IOException e) {
                failure = new InputException(name, e);
                throw failure;
            } catch (InputException e) {
                failure = e;
                throw e;
            }
        }
        return last;
    }
}
