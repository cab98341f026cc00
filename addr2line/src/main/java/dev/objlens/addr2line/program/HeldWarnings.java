package dev.objlens.addr2line.program;

import dev.objlens.common.debugfile.DebugSearch;
import java.util.ArrayList;
import java.util.List;

/** Delays a search's warnings until it is known whether an index makes them needless, and notes any later ones. */
public final class HeldWarnings implements DebugSearch.Listener {
    private final DebugSearch.Listener listener;
    private final List<Runnable> held = new ArrayList<>();
    private boolean holding = true;
    private boolean warnedSince;

    public HeldWarnings(DebugSearch.Listener listener) {
        this.listener = listener;
    }

    /** Stops holding, and passes on what was held if it matters. */
    public synchronized void release(boolean matters) {
        holding = false;
        if (matters) {
            held.forEach(Runnable::run);
        }
    }

    public synchronized boolean warnedSinceRelease() {
        return warnedSince;
    }

    @Override
    public void warning(String message) {
        pass(() -> listener.warning(message));
    }

    @Override
    public void wrongDownload(String message) {
        pass(() -> listener.wrongDownload(message));
    }

    @Override
    public void notFound(String message) {
        pass(() -> listener.notFound(message));
    }

    private synchronized void pass(Runnable telling) {
        if (holding) {
            held.add(telling);
        } else {
            warnedSince = true;
            telling.run();
        }
    }

    @Override
    public void tried(String place, String outcome) {
        listener.tried(place, outcome);
    }

    @Override
    public void downloading(String url, long received, long total) {
        listener.downloading(url, received, total);
    }

    @Override
    public void downloadEnded(String url) {
        listener.downloadEnded(url);
    }
}
