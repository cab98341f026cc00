package dev.objlens.common.hash;

import static dev.objlens.common.hash.Blake3.BLOCK;
import static dev.objlens.common.hash.Blake3.CHUNK;
import static dev.objlens.common.hash.Blake3.IV;
import static dev.objlens.common.hash.Blake3.SCHEDULE;
import static java.lang.Integer.rotateRight;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * Hashes many BLAKE3 chunks side by side. Each word of the state is an array with one element for each chunk, so every
 * step is a plain loop that the JIT turns into SIMD instructions. That needs no JVM flag, as the Vector API would.
 */
final class Blake3Lanes {
    static final int LANES = 256;

    /** The words of a chunk and a gap of one cache line, without which all lanes would compete for a few cache sets. */
    private static final int STRIDE = (CHUNK + BLOCK) / Integer.BYTES;

    private final int[][] state = new int[16][LANES];
    private final int[][] message = new int[16][LANES];
    private final int[] words = new int[LANES * STRIDE];

    /** Hashes a power of two of whole chunks, and leaves the chaining values of the two halves in {@code halves}. */
    void hashSubtree(MemorySegment input, long firstChunk, int count, int[] halves) {
        load(input, firstChunk, count);
        start(0, 8, count);
        for (int block = 0; block < CHUNK / BLOCK; block++) {
            hashBlock(block, firstChunk, count);
        }
        for (int parents = count / 2; parents > 1; parents /= 2) {
            hashParents(parents);
        }
        for (int word = 0; word < 8; word++) {
            halves[word] = state[word][0];
            halves[word + 8] = state[word][1];
        }
    }

    private void load(MemorySegment input, long firstChunk, int count) {
        IntBuffer source = input.asSlice(firstChunk * CHUNK, (long) count * CHUNK)
                .asByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
        for (int lane = 0; lane < count; lane++) {
            source.get(words, lane * STRIDE, CHUNK / Integer.BYTES);
        }
    }

    private void hashBlock(int block, long firstChunk, int count) {
        int[][] m = message;
        for (int word = 0; word < 16; word += 4) {
            gather(words, 16 * block + word, m[word], m[word + 1], m[word + 2], m[word + 3], count);
        }
        number(state[12], (int) firstChunk, count);
        Arrays.fill(state[13], 0, count, (int) (firstChunk >>> 32));
        compress(count, (block == 0 ? Blake3.CHUNK_START : 0) | (block == CHUNK / BLOCK - 1 ? Blake3.CHUNK_END : 0));
    }

    private void hashParents(int count) {
        for (int word = 0; word < 8; word++) {
            split(state[word], message[word], message[word + 8], count);
        }
        start(0, 8, count);
        Arrays.fill(state[12], 0, count, 0);
        Arrays.fill(state[13], 0, count, 0);
        compress(count, Blake3.PARENT);
    }

    private void start(int firstRow, int rows, int count) {
        for (int word = 0; word < rows; word++) {
            Arrays.fill(state[firstRow + word], 0, count, IV[word]);
        }
    }

    private void compress(int count, int flags) {
        int[][] v = state;
        start(8, 4, count);
        Arrays.fill(v[14], 0, count, BLOCK);
        Arrays.fill(v[15], 0, count, flags);
        for (int at = 0; at < SCHEDULE.length; at += 2) {
            // Four columns, then four diagonals.
            int column = at / 2 & 3;
            int slant = at / 8 & 1;
            mix(
                    v[column],
                    v[4 + ((column + slant) & 3)],
                    v[8 + ((column + 2 * slant) & 3)],
                    v[12 + ((column + 3 * slant) & 3)],
                    message[SCHEDULE[at]],
                    message[SCHEDULE[at + 1]],
                    count);
        }
        for (int word = 0; word < 8; word++) {
            xor(v[word], v[word + 8], count);
        }
    }

    private static void mix(int[] as, int[] bs, int[] cs, int[] ds, int[] xs, int[] ys, int count) {
        for (int lane = 0; lane < count; lane++) {
            int a = as[lane] + bs[lane] + xs[lane];
            int d = rotateRight(ds[lane] ^ a, 16);
            int c = cs[lane] + d;
            int b = rotateRight(bs[lane] ^ c, 12);
            a += b + ys[lane];
            d = rotateRight(d ^ a, 8);
            c += d;
            as[lane] = a;
            bs[lane] = rotateRight(b ^ c, 7);
            cs[lane] = c;
            ds[lane] = d;
        }
    }

    private static void gather(int[] words, int first, int[] a, int[] b, int[] c, int[] d, int count) {
        for (int lane = 0; lane < count; lane++) {
            int at = first + lane * STRIDE;
            a[lane] = words[at];
            b[lane] = words[at + 1];
            c[lane] = words[at + 2];
            d[lane] = words[at + 3];
        }
    }

    private static void split(int[] pairs, int[] left, int[] right, int count) {
        for (int lane = 0; lane < count; lane++) {
            left[lane] = pairs[2 * lane];
            right[lane] = pairs[2 * lane + 1];
        }
    }

    private static void number(int[] row, int first, int count) {
        for (int lane = 0; lane < count; lane++) {
            row[lane] = first + lane;
        }
    }

    private static void xor(int[] target, int[] source, int count) {
        for (int lane = 0; lane < count; lane++) {
            target[lane] ^= source[lane];
        }
    }
}
