package dev.objlens.common.bytes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** A named, immutable run of bytes of any length: a file, a section, or a section that is inflated as it is read. */
public final class Bytes {
    /** The most that is copied to the heap as one array. */
    private static final int ARRAY_LIMIT = 1 << 30;

    private final String name;
    private final Storage storage;
    private final long start;
    private final long size;
    private final ByteOrder order;
    private final Lifetime lifetime;

    private Bytes(String name, Storage storage, long start, long size, ByteOrder order, Lifetime lifetime) {
        this.name = name;
        this.storage = storage;
        this.start = start;
        this.size = size;
        this.order = order;
        this.lifetime = lifetime;
    }

    /** Maps a whole file, little-endian until {@link #withOrder} says otherwise. */
    public static Bytes map(Path path, Lifetime lifetime) {
        try {
            // Opening a named pipe would block.
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new InputException(path, attributes.isDirectory() ? "is a directory" : "is not an ordinary file");
            }
            try (FileChannel channel = FileChannel.open(path)) {
                MemorySegment file = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), lifetime.arena());
                return wrap(path.toString(), file, lifetime);
            }
        } catch (IOException e) {
            throw new InputException(path, e);
        }
    }

    /** Views memory without copying it. What is derived from it is allocated in {@code lifetime}. */
    public static Bytes wrap(String name, MemorySegment memory, Lifetime lifetime) {
        return new Bytes(name, Storage.of(memory), 0, memory.byteSize(), ByteOrder.LITTLE_ENDIAN, lifetime);
    }

    /** Copies an array off the heap. */
    public static Bytes copyOf(String name, byte[] content) {
        Lifetime lifetime = Lifetime.automatic();
        return wrap(name, lifetime.arena().allocateFrom(JAVA_BYTE, content), lifetime);
    }

    /** Returns the file, or "file: section", as messages name it. */
    public String name() {
        return name;
    }

    public long size() {
        return size;
    }

    public ByteOrder order() {
        return order;
    }

    public Lifetime lifetime() {
        return lifetime;
    }

    public Bytes withOrder(ByteOrder newOrder) {
        return new Bytes(name, storage, start, size, newOrder, lifetime);
    }

    public Bytes withName(String newName) {
        return new Bytes(newName, storage, start, size, order, lifetime);
    }

    /** Returns a part, which messages call "this name: part" and whose offsets count from its own start. */
    public Bytes slice(String part, long offset, long length) {
        check(part, offset, length);
        return new Bytes(name + ": " + part, storage, start + offset, length, order, lifetime);
    }

    /** Views these bytes as a compressed stream, which is inflated only as far as it is read. */
    public Bytes decompressed(Compression compression, long fullSize) {
        return new Bytes(name, new InflatingStorage(this, compression, fullSize), 0, fullSize, order, lifetime);
    }

    /** Says that the bytes before {@code end} will be needed, so that another thread can start to inflate them. */
    public void prefetch(long end) {
        storage.prefetch(start + Math.min(end, size));
    }

    /** Says that a range will not be needed soon, so that a mapped file's pages stop counting as this process's. */
    public void release(long offset, long length) {
        check("data", offset, length);
        storage.release(start + offset, length);
    }

    public ByteReader reader(long offset) {
        ByteReader reader = new ByteReader(this);
        reader.seek(offset);
        return reader;
    }

    /** Returns these bytes as one segment, which for all but compressed bytes copies nothing. */
    public MemorySegment segment() {
        return storage.segment(start, size);
    }

    /** Returns a part as a buffer, for a library that takes one. Like {@link #segment}, it copies nothing. */
    public ByteBuffer buffer(long offset, int length) {
        check("data", offset, length);
        return storage.segment(start + offset, length).asByteBuffer();
    }

    public void copyTo(long offset, byte[] target, int targetOffset, int length) {
        check("data", offset, length);
        storage.copyTo(start + offset, target, targetOffset, length);
    }

    public byte[] toArray(long offset, long length) {
        check("data", offset, length);
        if (length > ARRAY_LIMIT) {
            throw error(offset, "a field of " + length + " bytes is over the limit of 1 GiB");
        }
        byte[] copy = new byte[(int) length];
        storage.copyTo(start + offset, copy, 0, copy.length);
        return copy;
    }

    /** Returns the NUL-terminated UTF-8 string at an offset. */
    public String string(long offset) {
        return reader(offset).string();
    }

    public boolean contains(long offset, long length) {
        return offset >= 0 && length >= 0 && offset <= size && length <= size - offset;
    }

    /** Returns the exception that reports a fault at an offset in these bytes. */
    public FormatException error(long offset, String cause) {
        return new FormatException(name, offset, cause);
    }

    private void check(String what, long offset, long length) {
        if (!contains(offset, length)) {
            throw error(
                    offset,
                    what + " (" + Long.toUnsignedString(length) + " bytes) runs past the end at 0x"
                            + Long.toHexString(size));
        }
    }
}
