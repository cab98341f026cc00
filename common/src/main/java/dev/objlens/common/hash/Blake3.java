package dev.objlens.common.hash;

import static java.lang.Integer.rotateRight;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The plain, unkeyed BLAKE3 hash of inputs from a few bytes to any size. Not for sharing between threads. */
public final class Blake3 {
    /** The size of a digest in bytes. A shorter digest is a prefix of it. */
    public static final int LENGTH = 32;

    static final int BLOCK = 64;
    static final int CHUNK = 1024;
    static final int CHUNK_START = 1;
    static final int CHUNK_END = 2;
    static final int PARENT = 4;
    static final int[] IV = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19
    };
    static final int ROUNDS = 7;
    /** The 16 message words that each round takes, in order. */
    static final byte[] SCHEDULE = schedule();

    private static final int ROOT = 8;
    private static final int WORDS = 8;
    /** Below this many chunks the lanes do not pay for their loops. */
    private static final int LEAST_LANES = 32;

    private final int[] message = new int[16];
    private final int[] value = new int[WORDS];
    /** The chaining values of the subtrees that wait for a right sibling. */
    private final int[] stack = new int[64 * WORDS];

    private final byte[] chunk = new byte[CHUNK];
    private int depth;
    private @Nullable Blake3Lanes lanes;

    /** Returns the first 8 bytes of the digest, read as a little-endian number. */
    public long hash64(byte[] input, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, input.length);
        if (length <= CHUNK) {
            hashChunk(input, offset, length, 0, ROOT);
        } else {
            hashTree(MemorySegment.ofArray(input).asSlice(offset, length));
        }
        return Integer.toUnsignedLong(value[0]) | (long) value[1] << 32;
    }

    /** Returns the digest of native memory or of a byte array's segment. */
    public byte[] hash(MemorySegment input) {
        hashTree(input);
        byte[] digest = new byte[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            digest[i] = (byte) (value[i / 4] >>> (i % 4 * 8));
        }
        return digest;
    }

    private void hashTree(MemorySegment input) {
        long chunks = Math.max(1, Math.ceilDiv(input.byteSize(), CHUNK));
        depth = 0;
        for (long done = 0; done < chunks; ) {
            long remaining = input.byteSize() - done * CHUNK;
            // Subtrees never grow from one step to the next, so each starts at a multiple of its size.
            int count = (int) Long.highestOneBit(Math.min(Blake3Lanes.LANES, remaining / CHUNK));
            if (count >= LEAST_LANES) {
                if (lanes == null) {
                    lanes = new Blake3Lanes();
                }
                lanes.hashSubtree(input, done, count, message);
                hashParent(count == chunks ? ROOT : 0);
            } else {
                count = 1;
                int length = (int) Math.min(CHUNK, remaining);
                input.asSlice(done * CHUNK, length).asByteBuffer().get(chunk, 0, length);
                hashChunk(chunk, 0, length, done, chunks == 1 ? ROOT : 0);
            }
            done += count;
            // The stack has one entry for each bit that is set in the number of chunks done.
            boolean last = done == chunks;
            while (depth > (last ? 0 : Long.bitCount(done) - 1)) {
                System.arraycopy(stack, --depth * WORDS, message, 0, WORDS);
                System.arraycopy(value, 0, message, WORDS, WORDS);
                hashParent(last && depth == 0 ? ROOT : 0);
            }
            System.arraycopy(value, 0, stack, depth++ * WORDS, WORDS);
        }
    }

    private void hashParent(int flags) {
        System.arraycopy(IV, 0, value, 0, WORDS);
        compress(0, BLOCK, PARENT | flags);
    }

    private void hashChunk(byte[] input, int offset, int length, long counter, int lastFlags) {
        System.arraycopy(IV, 0, value, 0, WORDS);
        int flags = CHUNK_START;
        int done = 0;
        for (; length - done > BLOCK; done += BLOCK) {
            load(input, offset + done, BLOCK);
            compress(counter, BLOCK, flags);
            flags = 0;
        }
        Arrays.fill(message, 0);
        load(input, offset + done, length - done);
        compress(counter, length - done, flags | CHUNK_END | lastFlags);
    }

    private void load(byte[] input, int offset, int length) {
        int words = length / 4;
        for (int word = 0; word < words; word++) {
            int at = offset + 4 * word;
            message[word] = (input[at] & 0xff)
                    | (input[at + 1] & 0xff) << 8
                    | (input[at + 2] & 0xff) << 16
                    | input[at + 3] << 24;
        }
        for (int i = 4 * words; i < length; i++) {
            message[words] |= (input[offset + i] & 0xff) << (i % 4 * 8);
        }
    }

    /** The mixing steps are written out so that the state stays in registers. */
    private void compress(long counter, int length, int flags) {
        int[] m = message;
        int v0 = value[0];
        int v1 = value[1];
        int v2 = value[2];
        int v3 = value[3];
        int v4 = value[4];
        int v5 = value[5];
        int v6 = value[6];
        int v7 = value[7];
        int v8 = IV[0];
        int v9 = IV[1];
        int v10 = IV[2];
        int v11 = IV[3];
        int v12 = (int) counter;
        int v13 = (int) (counter >>> 32);
        int v14 = length;
        int v15 = flags;
        for (int at = 0; at < 16 * ROUNDS; at += 16) {
            v0 += v4 + m[SCHEDULE[at]];
            v12 = rotateRight(v12 ^ v0, 16);
            v8 += v12;
            v4 = rotateRight(v4 ^ v8, 12);
            v0 += v4 + m[SCHEDULE[at + 1]];
            v12 = rotateRight(v12 ^ v0, 8);
            v8 += v12;
            v4 = rotateRight(v4 ^ v8, 7);

            v1 += v5 + m[SCHEDULE[at + 2]];
            v13 = rotateRight(v13 ^ v1, 16);
            v9 += v13;
            v5 = rotateRight(v5 ^ v9, 12);
            v1 += v5 + m[SCHEDULE[at + 3]];
            v13 = rotateRight(v13 ^ v1, 8);
            v9 += v13;
            v5 = rotateRight(v5 ^ v9, 7);

            v2 += v6 + m[SCHEDULE[at + 4]];
            v14 = rotateRight(v14 ^ v2, 16);
            v10 += v14;
            v6 = rotateRight(v6 ^ v10, 12);
            v2 += v6 + m[SCHEDULE[at + 5]];
            v14 = rotateRight(v14 ^ v2, 8);
            v10 += v14;
            v6 = rotateRight(v6 ^ v10, 7);

            v3 += v7 + m[SCHEDULE[at + 6]];
            v15 = rotateRight(v15 ^ v3, 16);
            v11 += v15;
            v7 = rotateRight(v7 ^ v11, 12);
            v3 += v7 + m[SCHEDULE[at + 7]];
            v15 = rotateRight(v15 ^ v3, 8);
            v11 += v15;
            v7 = rotateRight(v7 ^ v11, 7);

            v0 += v5 + m[SCHEDULE[at + 8]];
            v15 = rotateRight(v15 ^ v0, 16);
            v10 += v15;
            v5 = rotateRight(v5 ^ v10, 12);
            v0 += v5 + m[SCHEDULE[at + 9]];
            v15 = rotateRight(v15 ^ v0, 8);
            v10 += v15;
            v5 = rotateRight(v5 ^ v10, 7);

            v1 += v6 + m[SCHEDULE[at + 10]];
            v12 = rotateRight(v12 ^ v1, 16);
            v11 += v12;
            v6 = rotateRight(v6 ^ v11, 12);
            v1 += v6 + m[SCHEDULE[at + 11]];
            v12 = rotateRight(v12 ^ v1, 8);
            v11 += v12;
            v6 = rotateRight(v6 ^ v11, 7);

            v2 += v7 + m[SCHEDULE[at + 12]];
            v13 = rotateRight(v13 ^ v2, 16);
            v8 += v13;
            v7 = rotateRight(v7 ^ v8, 12);
            v2 += v7 + m[SCHEDULE[at + 13]];
            v13 = rotateRight(v13 ^ v2, 8);
            v8 += v13;
            v7 = rotateRight(v7 ^ v8, 7);

            v3 += v4 + m[SCHEDULE[at + 14]];
            v14 = rotateRight(v14 ^ v3, 16);
            v9 += v14;
            v4 = rotateRight(v4 ^ v9, 12);
            v3 += v4 + m[SCHEDULE[at + 15]];
            v14 = rotateRight(v14 ^ v3, 8);
            v9 += v14;
            v4 = rotateRight(v4 ^ v9, 7);
        }
        value[0] = v0 ^ v8;
        value[1] = v1 ^ v9;
        value[2] = v2 ^ v10;
        value[3] = v3 ^ v11;
        value[4] = v4 ^ v12;
        value[5] = v5 ^ v13;
        value[6] = v6 ^ v14;
        value[7] = v7 ^ v15;
    }

    private static byte[] schedule() {
        int[] permutation = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
        byte[] schedule = new byte[16 * ROUNDS];
        for (int i = 0; i < schedule.length; i++) {
            schedule[i] = i < 16 ? (byte) i : schedule[i / 16 * 16 - 16 + permutation[i % 16]];
        }
        return schedule;
    }
}
