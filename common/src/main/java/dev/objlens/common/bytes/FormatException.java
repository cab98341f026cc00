package dev.objlens.common.bytes;

/** Bytes that break their format. Unchecked, because parsing is deferred to whichever accessor needs it. */
public final class FormatException extends InputException {
    /** Takes the file or "file: section" in which the offset counts. */
    public FormatException(String place, long offset, String cause) {
        super(place, "offset 0x" + Long.toHexString(offset) + ": " + cause);
    }
}
