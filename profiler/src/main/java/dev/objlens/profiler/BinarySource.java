package dev.objlens.profiler;

import dev.objlens.addr2line.Frame;
import dev.objlens.addr2line.FrameCursor;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.addr2line.go.GoFrameSizes;
import dev.objlens.common.binary.Binary;
import dev.objlens.common.debugfile.DebugSearch.Found;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.profiler.Location.Reason;
import dev.objlens.unwind.CallFrames;
import dev.objlens.unwind.GoFrameTable.GoFrame;
import dev.objlens.unwind.UnwindRule;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An image that an opened binary describes. There is one for each binary, and closing it ends one use of that. */
final class BinarySource implements Source, MappedCode {
    /** Fewer addresses than this, such as one stack's, are not worth more threads. */
    private static final int BATCH = 64;

    /** Looking at a file's path takes half as long as resolving a stack, so it is not done for each. */
    private static final long NANOS_BETWEEN_CHECKS = 200_000;

    private final Binary binary;
    private final Symbolizer symbolizer;
    final Placement placement;

    /** The file with the program headers and unwind tables; null for an index. */
    private final @Nullable ElfFile layout;

    private final boolean hasCode;
    private volatile @Nullable CallFrames callFrames;
    private volatile long checkedAt = System.nanoTime();

    BinarySource(Symbolizer symbolizer, @Nullable ElfFile layout, Placement placement) {
        this.binary = symbolizer.binary();
        this.symbolizer = symbolizer;
        this.layout = layout;
        this.placement = placement;
        this.hasCode = layout != null && !SegmentPlacement.isDebugOnly(layout);
    }

    @Override
    public List<Location> resolve(Mapping mapping, long[] addresses) {
        if (addresses.length >= BATCH && symbolizer.hasDebugData()) {
            long[] links = new long[addresses.length];
            for (int i = 0; i < links.length; i++) {
                links[i] = placement.linkAddress(mapping, addresses[i]).orElse(0);
            }
            symbolizer.prepare(links, links.length);
        }
        FrameCursor cursor = symbolizer.cursor();
        return Source.each(addresses, address -> locate(cursor, mapping, address));
    }

    @Override
    public Coverage coverage() {
        return symbolizer.hasDebugData() ? Coverage.DEBUG_DATA : Coverage.SYMBOLS;
    }

    @Override
    public Binary binary() {
        return binary;
    }

    @Override
    public OptionalLong linkAddress(Mapping mapping, long address) {
        return placement.linkAddress(mapping, address);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // NO_CFI is a single object.
    public UnwindRule ruleAt(Mapping mapping, long address) {
        OptionalLong link = placement.linkAddress(mapping, address);
        UnwindRule rule = layout == null || link.isEmpty()
                ? UnwindRule.NO_CFI
                : callFrames(layout).ruleAt(link.getAsLong());
        // A debug file lacks .eh_frame, so the code may well have CFI and no frame pointer.
        return rule == UnwindRule.NO_CFI && !hasCode ? UnwindRule.NO_BINARY : rule;
    }

    @Override
    public void close() {
        binary.close();
    }

    /** Tells whether it is time to see if the file has changed. If so, the caller must, since the timer starts again. */
    boolean isDueForCheck() {
        long now = System.nanoTime();
        if (now - checkedAt < NANOS_BETWEEN_CHECKS) {
            return false;
        }
        checkedAt = now;
        return true;
    }

    private CallFrames callFrames(ElfFile file) {
        CallFrames frames = callFrames;
        if (frames == null) {
            frames = binary.derived(CallFrames.class, CallFrames.class, _ -> {
                GoFrameSizes sizes = new GoFrameSizes(file);
                return CallFrames.of(file, this::debugFile, address -> sizes.frameAt(address, GoFrame::new));
            });
            callFrames = frames;
        }
        return frames;
    }

    private ObjectFile debugFile() {
        Found found = binary.debugFile();
        return found != null ? found.file() : binary.file();
    }

    private Location locate(FrameCursor cursor, Mapping mapping, long address) {
        OptionalLong place = placement.moveTo(cursor, mapping, address);
        if (place.isEmpty()) {
            return Location.missing(
                    address, mapping, symbolizer.hasDebugData() ? Reason.NOT_COVERED : Reason.NO_DEBUG_DATA);
        }
        List<Frame> frames = new ArrayList<>(4);
        do {
            frames.add(cursor.identifiedFrame());
        } while (cursor.moveToCaller());
        OptionalLong start = cursor.startAddress();
        long functionOffset = start.isPresent() ? place.getAsLong() - start.getAsLong() : -1;
        return new Location(address, mapping, List.copyOf(frames), functionOffset, null);
    }
}
