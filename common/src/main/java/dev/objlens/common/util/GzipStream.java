package dev.objlens.common.util;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Unpacks gzip within the bounds of an {@link Expansion}. */
public final class GzipStream extends GZIPInputStream {
    /** One stack repeated over and over comes to about 300. */
    private static final int RATIO = 500;

    public final Expansion expansion = new Expansion("gzip", RATIO, null);
    private boolean isReading;

    public GzipStream(InputStream in, int bufferSize) throws IOException {
        super(in, bufferSize);
    }

    public static boolean recognizes(byte[] start) {
        return start.length >= 2 && start[0] == 0x1f && start[1] == (byte) 0x8b;
    }

    /** The JDK calls this again at the end of each member, so that a run of empty ones would overflow the stack. */
    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (isReading) {
            return 0;
        }
        int count;
        isReading = true;
        try {
            do {
                count = super.read(target, offset, length);
            } while (count == 0 && length > 0);
        } finally {
            isReading = false;
        }
        expansion.addUnpacked(Math.max(count, 0));
        return count;
    }

    /** Were more promised, a buffer would read on, and drop what it already has if the stream is cut short. */
    @Override
    public int available() {
        return 0;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        expansion.addPacked(len);
    }
}
