package dev.objlens.profiler;

import dev.objlens.common.util.UnsignedKeys;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ranges of addresses with a value each, where a later range hides what it covers of the earlier ones. */
final class Overlay<T> {
    private record Piece<T>(long end, T value) {}

    private final TreeMap<Long, Piece<T>> pieces = new TreeMap<>(Long::compareUnsigned);

    void put(long start, long end, T value) {
        cutAt(end);
        cutAt(start);
        pieces.subMap(start, end).clear();
        pieces.put(start, new Piece<>(end, value));
    }

    @Nullable
    T at(long address) {
        Piece<T> piece = pieceAt(pieces.floorEntry(address), address);
        return piece == null ? null : piece.value();
    }

    Overlay<T> copy(UnaryOperator<T> change) {
        Overlay<T> copy = new Overlay<>();
        copy.pieces.putAll(pieces);
        copy.pieces.replaceAll((_, piece) -> new Piece<>(piece.end(), change.apply(piece.value())));
        return copy;
    }

    private void cutAt(long address) {
        Map.Entry<Long, Piece<T>> before = pieces.lowerEntry(address);
        Piece<T> piece = pieceAt(before, address);
        if (before != null && piece != null) {
            pieces.put(before.getKey(), new Piece<>(address, piece.value()));
            pieces.put(address, piece);
        }
    }

    private @Nullable Piece<T> pieceAt(Map.@Nullable Entry<Long, Piece<T>> entry, long address) {
        return entry != null && UnsignedKeys.below(address, entry.getValue().end()) ? entry.getValue() : null;
    }
}
