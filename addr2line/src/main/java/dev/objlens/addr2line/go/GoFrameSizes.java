package dev.objlens.addr2line.go;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.ObjectFile;
import org.jspecify.annotations.Nullable;

/** The frame sizes in a Go program's table, for walking its stacks. The table is read at first use. Threads may share it. */
public final class GoFrameSizes {
    /** Each lookup decodes its function's sizes again, so the work that is allowed grows with the lookups. */
    private static final int ADMITTED_PER_LOOKUP = 1024;

    /** Makes the caller's own record of a function's name, its {@code FuncFlag} bits and a {@code pcsp} value. */
    @FunctionalInterface
    public interface FrameFactory<T> {
        T newFrame(String function, int flags, int size);
    }

    private final ObjectFile file;
    private final PcValues sizes = new PcValues();
    private boolean wasSought;
    private @Nullable Pclntab table;

    /** Takes any file. One that is no Go program has no frames. */
    public GoFrameSizes(ObjectFile file) {
        this.file = file;
    }

    /**
     * Returns the frame at a link address, or null if the table has none there.
     *
     * @throws InputException if the function's entry is damaged
     */
    public synchronized <T> @Nullable T frameAt(long address, FrameFactory<T> factory) {
        Pclntab found = table();
        int index = found == null ? -1 : found.functionAt(address);
        if (found == null || index < 0) {
            return null;
        }
        found.guard.admit(ADMITTED_PER_LOOKUP);
        ByteReader in = found.bytes.reader(0);
        Pclntab.Func func = found.func(index, in);
        int offset = (int) Math.min(address - found.entries[index], Integer.MAX_VALUE - 1);
        sizes.decode(found, func.pcsp(), offset + 1, in);
        int size = sizes.valueAt(offset);
        return size < 0
                ? null
                : factory.newFrame(
                        found.guard.spend(found.bytes.string(found.funcnametab + func.name())), func.flags(), size);
    }

    private @Nullable Pclntab table() {
        if (!wasSought) {
            wasSought = true;
            try {
                table = Pclntab.of(file);
            } catch (InputException damage) {
                // The symbolizer reports this, and .debug_frame may still serve.
            }
        }
        return table;
    }
}
