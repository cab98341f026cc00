package dev.objlens.common.bytes;

import dev.objlens.common.util.FileWatch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Owns mapped files and the memory derived from them. Reading them after {@link #close} throws. */
public final class Lifetime implements AutoCloseable {
    private record Mapping(BasicFileAttributes attributes, Storage storage, long size) {}

    private final Arena arena;
    private final Queue<Runnable> beforeClose = new ConcurrentLinkedQueue<>();
    private final Map<Object, Mapping> mappings = new ConcurrentHashMap<>();
    private final FileWatch watch = new FileWatch();

    public Lifetime() {
        this(Arena.ofShared());
    }

    private Lifetime(Arena arena) {
        this.arena = arena;
    }

    /** Returns a lifetime that the garbage collector ends, and that cannot be closed. */
    public static Lifetime automatic() {
        return new Lifetime(Arena.ofAuto());
    }

    public Arena arena() {
        return arena;
    }

    /**
     * Returns a file that has been written to since it was mapped, after which what is read from it may be wrong; or
     * null. It is cheap enough to ask before every answer, as it looks at most every 0.2 ms for each file.
     */
    public @Nullable Path changedFile() {
        return watch.changedFile(false);
    }

    /** A process can have only so many mappings, and an input can name one file any number of times. */
    Bytes map(Path path) throws IOException {
        // Opening a named pipe would block.
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new InputException(path, attributes.isDirectory() ? "is a directory" : "is not an ordinary file");
        }
        Object key = Objects.requireNonNullElse(attributes.fileKey(), path);
        Mapping mapping = mappings.get(key);
        if (mapping == null || !FileWatch.isSameVersion(mapping.attributes(), attributes)) {
            try (FileChannel channel = FileChannel.open(path)) {
                watch.add(path, attributes);
                long size = channel.size();
                Storage storage = FlatStorage.ofOwnMapping(channel.map(FileChannel.MapMode.READ_ONLY, 0, size, arena));
                mapping = new Mapping(attributes, storage, size);
                mappings.put(key, mapping);
            }
        }
        return new Bytes(path.toString(), mapping.storage(), mapping.size(), this);
    }

    /** Registers what must stop before the memory goes away. */
    void beforeClose(Runnable action) {
        beforeClose.add(action);
    }

    @Override
    public synchronized void close() {
        for (Runnable action; (action = beforeClose.poll()) != null; ) {
            action.run();
        }
        watch.end();
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }
}
