package dev.objlens.cli;

import dev.objlens.common.debugfile.DebugSearch;

/**
 * Passes on all that a search tells, except that a debug file is merely absent. Most system files would raise that, and
 * the command's closing summary lists them.
 */
public record QuietSearch(DebugSearch.Listener listener) implements DebugSearch.Listener {
    @Override
    public void notFound(String message) {}

    @Override
    public void tried(String place, String outcome) {
        listener.tried(place, outcome);
    }

    @Override
    public void warning(String message) {
        listener.warning(message);
    }

    @Override
    public void wrongDownload(String message) {
        listener.wrongDownload(message);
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
