package dev.objlens.profiler;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps a bounded number of images open. Closing one unmaps its files, so one that is in use must stay. */
final class OpenImages {
    private final class Entry {
        /** Guarded by the table's lock. */
        int users;

        private @Nullable Source source;
        private long triedPid;

        synchronized Source source(Mapping mapping) {
            // A build that could not be reached through one process, which had ended, may be through the next.
            long pid = mapping.image().pid();
            if (source == null || (source instanceof Source.Missing && pid != triedPid)) {
                triedPid = pid;
                source = opener.open(mapping);
            }
            return source;
        }

        synchronized void close() {
            if (source != null) {
                source.close();
            }
        }
    }

    private final int limit;
    private final ImageOpener opener;
    private final Map<Image, Entry> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
    private boolean closed;

    OpenImages(int limit, ImageOpener opener) {
        this.limit = limit;
        this.opener = opener;
    }

    <T> T use(Mapping mapping, Function<Source, T> action) {
        Entry entry = acquire(mapping.image());
        try {
            return action.apply(entry.source(mapping));
        } finally {
            synchronized (this) {
                entry.users--;
            }
            closeSurplus();
        }
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        closeSurplus();
    }

    private synchronized Entry acquire(Image image) {
        if (closed) {
            throw new IllegalStateException("the resolver is closed");
        }
        Entry entry = byLastUse.computeIfAbsent(image, _ -> new Entry());
        entry.users++;
        return entry;
    }

    private void closeSurplus() {
        for (Entry entry : takeSurplus()) {
            entry.close();
        }
    }

    private synchronized List<Entry> takeSurplus() {
        List<Entry> surplus = new ArrayList<>();
        Iterator<Entry> oldestFirst = byLastUse.values().iterator();
        while (byLastUse.size() > (closed ? 0 : limit) && oldestFirst.hasNext()) {
            Entry entry = oldestFirst.next();
            if (entry.users == 0) {
                oldestFirst.remove();
                surplus.add(entry);
            }
        }
        return surplus;
    }
}
