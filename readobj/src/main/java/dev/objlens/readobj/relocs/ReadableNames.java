package dev.objlens.readobj.relocs;

import dev.objlens.common.demangle.Demangler;
import dev.objlens.common.util.HeapShare;
import org.jspecify.annotations.Nullable;

/** Demangles the names in samples. A short name can stand for a huge one, so past a share of the heap they stay as is. */
final class ReadableNames {
    private final HeapShare heap = new HeapShare("", HeapShare.ofHeap(8));

    @Nullable
    String of(@Nullable String symbol) {
        if (symbol == null || !heap.tryTake(0)) {
            return symbol;
        }
        String name = Demangler.demangle(symbol);
        return heap.tryTake(name.length()) ? name : symbol;
    }
}
