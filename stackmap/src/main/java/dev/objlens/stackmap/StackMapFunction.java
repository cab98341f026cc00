package dev.objlens.stackmap;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that has records.
 *
 * @param address its link address with all relocations applied, or {@link #UNKNOWN} if it is not in the file's code
 * @param section in a file that has yet to be linked, the section in which the address counts
 * @param names the mangled names of the symbols at its address, the most telling first
 * @param maxSize its symbol's size, or else the distance to whatever follows it; {@link #UNKNOWN} without a file
 * @param stackSize the size of its frame, or {@link #DYNAMIC}
 * @param firstRecord the number in its table, from 0, of its first record
 * @param recordCount how many of its records can be read
 */
public record StackMapFunction(
        long address,
        @Nullable String section,
        List<String> names,
        long maxSize,
        long stackSize,
        int firstRecord,
        int recordCount) {
    public static final long UNKNOWN = -1;
    /** The stack size of a frame whose size is known only at run time. */
    public static final long DYNAMIC = -1;

    public @Nullable String name() {
        return names.isEmpty() ? null : names.getFirst();
    }
}
