package dev.objlens.common.macho;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** Decodes the 64-bit pointers of one segment that LC_DYLD_CHAINED_FIXUPS has turned into links of a chain. */
public final class ChainedFixups {
    private static final int DYLD_CHAINED_PTR_ARM64E = 1;
    private static final int DYLD_CHAINED_PTR_64 = 2;
    private static final int DYLD_CHAINED_PTR_64_OFFSET = 6;
    private static final int DYLD_CHAINED_PTR_ARM64E_KERNEL = 7;
    private static final int DYLD_CHAINED_PTR_ARM64E_USERLAND = 9;
    private static final int DYLD_CHAINED_PTR_ARM64E_USERLAND24 = 12;

    private static final int DYLD_CHAINED_IMPORT = 1;
    private static final int DYLD_CHAINED_IMPORT_ADDEND = 2;
    private static final int DYLD_CHAINED_IMPORT_ADDEND64 = 3;

    /**
     * What a pointer will point to.
     *
     * @param symbol the import to which it is bound, spelled as in the symbol table; null for a place in this file
     * @param value the addend to that symbol, or the link address
     */
    public record Target(@Nullable String symbol, long value) {}

    private final Bytes data;
    private final long imageBase;
    private final long formatOffset;
    private final int pointerFormat;
    private final long importsOffset;
    private final long namesOffset;
    private final long importCount;
    private final int importFormat;

    ChainedFixups(Bytes data, long imageBase, long formatOffset) {
        this.data = data;
        this.imageBase = imageBase;
        this.formatOffset = formatOffset;
        this.pointerFormat = data.reader(formatOffset).u16();
        ByteReader in = data.reader(8);
        this.importsOffset = in.u32();
        this.namesOffset = in.u32();
        this.importCount = in.u32();
        this.importFormat = in.s32();
    }

    /** Returns the decoder for a section's pointers, or null if they are stored as plain addresses. */
    public static @Nullable ChainedFixups of(MachOFile file, MachOSection section) {
        Bytes data = file.linkEditData(MachO.LC_DYLD_CHAINED_FIXUPS);
        if (data == null) {
            return null;
        }
        long starts = data.reader(4).u32();
        ByteReader in = data.reader(starts);
        long count = Math.min(in.u32(), file.segmentCommands().size());
        for (int segment = 0; segment < count; segment++) {
            long info = in.u32();
            if (info != 0 && holds(file.segmentCommands().get(segment), section)) {
                return new ChainedFixups(data, file.imageBase(), starts + info + 6);
            }
        }
        return null;
    }

    /** Decodes a word that is known to be a pointer. */
    public Target decode(long word) {
        return switch (pointerFormat) {
            case DYLD_CHAINED_PTR_64, DYLD_CHAINED_PTR_64_OFFSET ->
                word < 0
                        ? bound(bits(word, 0, 24), bits(word, 24, 8))
                        : rebased(bits(word, 0, 36) | bits(word, 36, 8) << 56, pointerFormat != DYLD_CHAINED_PTR_64);
            case DYLD_CHAINED_PTR_ARM64E,
                    DYLD_CHAINED_PTR_ARM64E_KERNEL,
                    DYLD_CHAINED_PTR_ARM64E_USERLAND,
                    DYLD_CHAINED_PTR_ARM64E_USERLAND24 -> decodeArm64e(word);
            default -> throw data.error(formatOffset, "chained pointer format " + pointerFormat + " is not supported");
        };
    }

    private Target decodeArm64e(long word) {
        boolean signed = word < 0;
        if (bits(word, 62, 1) != 0) {
            long ordinal = bits(word, 0, pointerFormat == DYLD_CHAINED_PTR_ARM64E_USERLAND24 ? 24 : 16);
            return bound(ordinal, signed ? 0 : word << 13 >> 45);
        }
        return signed
                ? rebased(bits(word, 0, 32), true)
                : rebased(bits(word, 0, 43) | bits(word, 43, 8) << 56, pointerFormat != DYLD_CHAINED_PTR_ARM64E);
    }

    private Target rebased(long target, boolean fromImageBase) {
        return new Target(null, fromImageBase ? imageBase + target : target);
    }

    private Target bound(long ordinal, long addend) {
        if (ordinal >= importCount) {
            throw data.error(importsOffset, "a pointer is bound to import " + ordinal + " of " + importCount);
        }
        if (importFormat < DYLD_CHAINED_IMPORT || importFormat > DYLD_CHAINED_IMPORT_ADDEND64) {
            throw data.error(20, "import format " + importFormat + " is not supported");
        }
        ByteReader in = data.reader(importsOffset + (ordinal << (importFormat + 1)));
        boolean wide = importFormat == DYLD_CHAINED_IMPORT_ADDEND64;
        long name = wide ? in.u64() >>> 32 : in.u32() >>> 9;
        long more = wide ? in.u64() : importFormat == DYLD_CHAINED_IMPORT_ADDEND ? in.s32() : 0;
        return new Target(data.string(namesOffset + name), addend + more);
    }

    private static boolean holds(MachOSegment segment, MachOSection section) {
        return Long.compareUnsigned(section.address() - segment.address(), segment.memorySize()) < 0;
    }

    private static long bits(long word, int first, int count) {
        return (word >>> first) & ((1L << count) - 1);
    }
}
