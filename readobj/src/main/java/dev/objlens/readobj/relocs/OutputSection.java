package dev.objlens.readobj.relocs;

/** A section of the linked program. */
public record OutputSection(String name, long address, long size) {
    /** Tells whether any of the {@code length} bytes from {@code start} on lies inside. */
    boolean overlaps(long start, long length) {
        return Long.compareUnsigned(start + length - 1 - address, size + length - 1) < 0;
    }
}
