package dev.objlens.common.bytes;

import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Inflates a whole zlib stream with libdeflate. A class of its own, so that other runs never load the library. */
final class Libdeflate {
    /** No deflate stream grows more than this, so a larger stated size is damage, for which no memory is set aside. */
    private static final int BEST_RATIO = 1032;

    private Libdeflate() {}

    /**
     * Returns null on a platform for which the library has no build, and for a damaged stream, of which zlib can still
     * give the start and name the place.
     */
    static @Nullable MemorySegment inflate(Bytes compressed, int size) {
        if (compressed.size() > size || compressed.size() * BEST_RATIO < size) {
            return null;
        }
        try (LibdeflateDecompressor decompressor = new LibdeflateDecompressor()) {
            MemorySegment whole = compressed.lifetime().arena().allocate(size);
            decompressor.zlibDecompress(compressed.segment().asByteBuffer(), whole.asByteBuffer(), size);
            return whole;
        } catch (LinkageError | LibdeflateException e) {
            return null;
        }
    }
}
