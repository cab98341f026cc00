package dev.objlens.common.object;

/**
 * A section, as far as all formats agree.
 *
 * @param address its link address. Where the sections of a relocatable file all start at 0, each is given a place of
 *     its own, which symbols and debug sections follow.
 * @param statedAddress the address in its header, by which users name places in it
 * @param fileOffset where its bytes lie, or -1 if the file does not hold them
 */
public record Section(String name, Kind kind, long address, long statedAddress, long size, long fileOffset) {
    /** What a section is at run time. */
    public enum Kind {
        CODE,
        DATA,
        /** Not in memory at a fixed address: debug data, tables for the linker, thread-local templates. */
        UNLOADED
    }

    public boolean contains(long linkAddress) {
        return Long.compareUnsigned(linkAddress - address, size) < 0;
    }
}
