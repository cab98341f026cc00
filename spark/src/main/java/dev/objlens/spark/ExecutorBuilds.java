package dev.objlens.spark;

import dev.objlens.common.bytes.Resources;
import dev.objlens.common.object.BuildId;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;

/**
 * The builds that one executor holds, shared by its tasks. The least recently used are closed when memory is short, and
 * deleted when the disk limit is reached.
 */
final class ExecutorBuilds {
    /** Spark leaves 40% of the heap to user code. Decoded tables get most of that. */
    private static final double HEAP_SHARE = 0.3;

    /** Each open build takes file mappings, which the system limits. */
    private static final int OPEN_LIMIT = 256;

    private static final Resources RESOURCES =
            Resources.of((long) (Runtime.getRuntime().maxMemory() * HEAP_SHARE), 1);
    private static final Map<SymbolSources, ExecutorBuilds> BY_SOURCES = new ConcurrentHashMap<>();

    private static final class Entry {
        final LocalBuild build;
        int users;
        long diskBytes;

        Entry(LocalBuild build) {
            this.build = build;
        }
    }

    private final long diskLimit;
    private final Resources resources;
    /** The least recently used first. */
    private final LinkedHashMap<BuildId, Entry> entries = new LinkedHashMap<>();

    ExecutorBuilds(long diskLimit, Resources resources) {
        this.diskLimit = diskLimit;
        this.resources = resources;
    }

    /** Returns this executor's builds from some sources. Call it in a task. */
    static ExecutorBuilds of(SymbolSources sources) {
        return BY_SOURCES.computeIfAbsent(sources, _ -> new ExecutorBuilds(sources.diskLimit(), taskResources()));
    }

    /** Returns the executor's memory for tables, with as many threads as Spark has granted the running task. */
    static Resources taskResources() {
        return RESOURCES.withThreads(Math.max(1, TaskContext.get().cpuAmount().intValue()));
    }

    /** Returns a build, which may not be fetched yet. It is kept until {@link #release}. */
    synchronized LocalBuild acquire(BuildId id) throws IOException {
        Entry entry = entries.remove(id);
        entry = entry != null ? entry : new Entry(new LocalBuild(id, LocalFolders.create(), resources));
        entries.put(id, entry);
        entry.users++;
        return entry.build;
    }

    /** Ends a use of a build. One that lacks something is not kept, so that a later task looks for it again. */
    synchronized void release(BuildId id) {
        Entry entry = Objects.requireNonNull(entries.get(id));
        if (--entry.users > 0) {
            return;
        }
        if (entry.build.isComplete()) {
            entry.diskBytes = LocalFolders.sizeOf(entry.build.folder());
        } else {
            entries.remove(id);
            delete(entry);
        }
        trim();
    }

    private void trim() {
        long disk = 0;
        long memory = 0;
        int open = 0;
        for (Iterator<Entry> newestFirst = entries.sequencedValues().reversed().iterator(); newestFirst.hasNext(); ) {
            Entry entry = newestFirst.next();
            if (entry.users == 0 && disk + entry.diskBytes > diskLimit) {
                newestFirst.remove();
                delete(entry);
                continue;
            }
            disk += entry.diskBytes;
            long held = entry.build.heldBytes();
            // The newest stays open whatever its size, since the next task often needs the same build.
            if (held >= 0
                    && entry.users == 0
                    && open > 0
                    && (open >= OPEN_LIMIT || memory + held > resources.memory())) {
                entry.build.close();
            } else if (held >= 0) {
                memory += held;
                open++;
            }
        }
    }

    private static void delete(Entry entry) {
        entry.build.close();
        LocalFolders.delete(entry.build.folder());
    }
}
