package dev.objlens.addr2line.program;

import dev.objlens.common.debugfile.DebugSearch;
import java.util.ArrayList;
import java.util.List;

/** Holds back a search's warnings while it is open whether they matter, and counts the later ones. */
public final class HeldWarnings implements DebugSearch.Listener {
    private final DebugSearch.Listener listener;
    private final List<String> held = new ArrayList<>();
    private boolean holding = true;
    private boolean warnedSince;

    public HeldWarnings(DebugSearch.Listener listener) {
        this.listener = listener;
    }

    /** Stops holding, and passes on what was held if it matters. */
    public synchronized void release(boolean matters) {
        holding = false;
        if (matters) {
            held.forEach(listener::warning);
        }
    }

    public synchronized boolean warnedSinceRelease() {
        return warnedSince;
    }

    @Override
    public synchronized void warning(String message) {
        if (holding) {
            held.add(message);
        } else {
            warnedSince = true;
            listener.warning(message);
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
