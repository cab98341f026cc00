package dev.objlens.common.bytes;

/** Watches how much of some {@link Bytes} is read, and may throw to stop it. Any thread may call it. */
@FunctionalInterface
public interface Meter {
    void reading(long offset, int length);
}
