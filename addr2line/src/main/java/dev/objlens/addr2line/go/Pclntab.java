package dev.objlens.addr2line.go;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.bytes.WorkGuard;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.util.UnsignedKeys;
import org.jspecify.annotations.Nullable;

/** The table's header, its list of functions, and what differs between versions. Names follow the Go runtime's. */
final class Pclntab {
    static final int HEADER_LIMIT = 72;

    private static final int GO_1_2 = 0xfffffffb;
    private static final int GO_1_16 = 0xfffffffa;
    private static final int GO_1_18 = 0xfffffff0;
    private static final int GO_1_20 = 0xfffffff1;

    private static final int PCDATA_InlTreeIndex = 2;
    private static final int FUNCDATA_InlTree = 3;
    private static final long NO_FUNCDATA = 0xffff_ffffL;

    /** Which word of moduledata {@code gofunc} is in Go 1.18. Fields have been inserted before it since. */
    private static final int MODULE_GOFUNC = 38;

    private static final int TREES_TO_CHECK = 16;

    /**
     * What we need of a {@code _func}.
     *
     * @param inlineTree its address or, from Go 1.18 on, its offset from {@code gofunc}; -1 if there is none
     */
    record Func(
            long name,
            int flags,
            int startLine,
            long pcsp,
            long pcfile,
            long pcln,
            long pcinline,
            long cuOffset,
            long inlineTree) {}

    /** An {@code inlinedCall}. The instruction at the offset {@code parentPc} has the position of the call. */
    record InlinedCall(long name, int parentPc, int startLine) {}

    final Bytes bytes;
    /** Any number of functions may share one long list of lines, or one long name. */
    final WorkGuard guard;

    final int quantum;
    final long funcnametab;
    final long cutab;
    final long filetab;
    final long pctab;

    /** The address of each function, then the end of the last. */
    final long[] entries;

    private final GoImage image;
    private final int magic;
    private final int word;
    private final long functab;
    private final long[] funcOffsets;
    private long gofunc;

    private Pclntab(GoImage image, Bytes bytes, long address, int word) {
        this.image = image;
        this.bytes = bytes;
        this.guard = new WorkGuard(bytes, "its decoded lines and names");
        this.word = word;
        ByteReader in = bytes.reader(0);
        magic = in.s32();
        if (!startsAt(bytes.reader(0), word)) {
            throw bytes.error(0, "not a table of Go 1.16 or later");
        }
        in.skip(2);
        quantum = in.u8();
        in.skip(1);
        long count = in.unsigned(word);
        in.skip(hasOffsets() ? 2L * word : word); // nfiles, textStart
        funcnametab = in.unsigned(word);
        cutab = in.unsigned(word);
        filetab = in.unsigned(word);
        pctab = in.unsigned(word);
        functab = in.unsigned(word);
        if (Long.compareUnsigned(count, Math.min(bytes.size() / 8, Integer.MAX_VALUE - 16)) > 0) {
            throw bytes.error(8, "more functions than the table can hold");
        }
        // Not every version or linker fills in the header's textStart.
        long[] module = hasOffsets() ? image.findModule(address, address + funcnametab) : null;
        if (hasOffsets() && module == null) {
            throw bytes.error(0, "no module data points to the table");
        }
        bytes.requireMemory("the functions", count * 3 * Long.BYTES);
        entries = new long[(int) count + 1];
        funcOffsets = new long[(int) count];
        readFunctions(module == null ? TextSections.ABSOLUTE : TextSections.of(image, module));
        if (module != null) {
            findGofunc(module);
        }
    }

    /**
     * Returns null unless the file is a program of Go 1.16 or later.
     *
     * @throws InputException if the table's header is damaged
     */
    static @Nullable Pclntab of(ObjectFile file) {
        GoImage image = new GoImage(file);
        long address = file.isRelocatable() ? 0 : image.findTable();
        Bytes bytes = address == 0 ? null : image.at(address);
        return bytes == null || bytes.reader(0).s32() == GO_1_2
                ? null
                : new Pclntab(image, bytes, address, file.addressSize());
    }

    static boolean isMagic(int value) {
        return value == GO_1_16 || value == GO_1_18 || value == GO_1_20;
    }

    static boolean startsAt(ByteReader in, int word) {
        return isMagic(in.s32()) && in.u16() == 0 && Integer.bitCount(in.u8()) == 1 && in.u8() == word;
    }

    /** Returns the index of the function that holds an address, or -1. */
    int functionAt(long address) {
        int index = UnsignedKeys.floor(entries, entries.length, address);
        return index < funcOffsets.length ? index : -1;
    }

    Func func(int index, ByteReader in) {
        in.seek(functab + funcOffsets[index] + (hasOffsets() ? 4 : word));
        long name = in.u32();
        in.skip(8); // args, deferreturn
        long pcsp = in.u32();
        long pcfile = in.u32();
        long pcln = in.u32();
        long npcdata = in.u32();
        long cuOffset = in.u32();
        int startLine = magic == GO_1_20 ? in.s32() : 0;
        in.skip(1); // funcID
        int flags = in.u8();
        in.skip(1);
        int nfuncdata = in.u8();
        if (npcdata <= PCDATA_InlTreeIndex || nfuncdata <= FUNCDATA_InlTree) {
            return new Func(name, flags, startLine, pcsp, pcfile, pcln, 0, cuOffset, -1);
        }
        in.skip(4 * PCDATA_InlTreeIndex);
        long pcinline = in.u32();
        in.skip(4 * (npcdata - PCDATA_InlTreeIndex - 1));
        int size = hasOffsets() ? 4 : word;
        in.align(size);
        in.skip((long) size * FUNCDATA_InlTree);
        long tree = in.unsigned(size);
        boolean none = pcinline == 0 || tree == (hasOffsets() ? NO_FUNCDATA : 0);
        return new Func(name, flags, startLine, pcsp, pcfile, pcln, none ? 0 : pcinline, cuOffset, none ? -1 : tree);
    }

    /** Returns a reader over a function's inlined calls, or null if it has none. */
    @Nullable
    ByteReader inlineTree(Func func) {
        if (func.inlineTree() < 0) {
            return null;
        }
        Bytes tree = image.at(gofunc + func.inlineTree());
        if (tree == null) {
            throw bytes.error(0, "a function's inlined calls lie outside the file");
        }
        return tree.reader(0);
    }

    InlinedCall inlinedCall(ByteReader tree, int index) {
        tree.seek(magic == GO_1_20 ? 16L * index + 4 : 20L * index + 12);
        return new InlinedCall(tree.u32(), tree.s32(), magic == GO_1_20 ? tree.s32() : 0);
    }

    /** From Go 1.18 on, the table holds 32-bit offsets in place of addresses. */
    private boolean hasOffsets() {
        return magic != GO_1_16;
    }

    private void readFunctions(TextSections text) {
        int size = hasOffsets() ? 4 : word;
        ByteReader in = bytes.reader(functab);
        for (int i = 0; i < entries.length; i++) {
            entries[i] = text.addressOf(in.unsigned(size));
            if (entries[i] <= 0 || (i > 0 && entries[i] < entries[i - 1])) {
                throw in.error("the functions are not in the order of their addresses");
            }
            if (i < funcOffsets.length) {
                funcOffsets[i] = in.unsigned(size);
            }
        }
    }

    /**
     * Finds {@code gofunc}, the base of the inline trees. Its place in moduledata changes between versions that share a
     * magic number, so each candidate is tested by reading a few trees.
     */
    private void findGofunc(long[] module) {
        for (int candidate = MODULE_GOFUNC; candidate < module.length; candidate++) {
            gofunc = module[candidate];
            if (image.at(gofunc) != null && inlineTreesMakeSense()) {
                return;
            }
        }
        throw bytes.error(0, "the module data does not lead to the inlined calls");
    }

    private boolean inlineTreesMakeSense() {
        ByteReader in = bytes.reader(0);
        try {
            for (int index = 0, checked = 0; index < funcOffsets.length && checked < TREES_TO_CHECK; index++) {
                ByteReader tree = inlineTree(func(index, in));
                if (tree != null) {
                    InlinedCall call = inlinedCall(tree, 0);
                    in.seek(funcnametab + call.name() - 1);
                    boolean startsName = call.name() > 0 && funcnametab + call.name() < cutab && in.u8() == 0;
                    if (!startsName || call.parentPc() < 0 || call.parentPc() >= entries[index + 1] - entries[index]) {
                        return false;
                    }
                    checked++;
                }
            }
            return true;
        } catch (InputException e) {
            return false;
        }
    }
}
