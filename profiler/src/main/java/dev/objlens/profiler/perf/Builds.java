package dev.objlens.profiler.perf;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.CompiledCode;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.ImageOwner;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.Resolver;
import dev.objlens.profiler.kernel.RunningKernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Which build each mapped file was, as far as a recording tells. Threads may share it. */
final class Builds {
    private static final int HEADER_HOSTNAME = 3;
    private static final int HEADER_CPUID = 9;
    private static final int HEADER_SAMPLE_TIME = 21;
    private static final int HEADER_CLOCK_DATA = 29;

    private static final int ENTRY_BYTES = 256;
    private static final int PROCESS_BYTES = 32;

    /** What the recording has told of one path. */
    private static final class History {
        /** What perf read at the path when it ended. */
        @Nullable
        BuildId id;

        long firstMapped = Long.MAX_VALUE;
        long inode;

        /** Whether the path stood for several files, so that nothing tells which of them had the id. */
        boolean isAmbiguous;
    }

    private record Generation(long number, long time) {}

    private final RecordingClock clock;
    private final Resolver resolver;
    private final MemoryAccount heap;
    private final Map<String, History> paths = new HashMap<>();

    /** By inode and path. A file system soon gives a deleted file's inode to its successor. */
    private final Map<String, Generation> lastGenerations = new HashMap<>();

    /** When each process that has generated code started; 0 for one that ran before the recording. */
    private final IntLongHashMap generatorStarts = new IntLongHashMap();

    /** Who recorded, and so most likely ran the processes; -1 if unknown. */
    private final int recordingUser;

    private @Nullable String release;
    private @Nullable String hostname;
    private @Nullable String processor;
    private boolean isLocal;
    private boolean isMonotonic;

    /**
     * Starts with no files.
     *
     * @param file the recording's file, if it is an ordinary one
     * @param written a date by which the recording had ended
     */
    Builds(Resolver resolver, @Nullable Path file, @Nullable Instant written, MemoryAccount heap) {
        this.resolver = resolver;
        this.clock = new RecordingClock(file, written);
        this.heap = heap;
        this.recordingUser = ownerOf(file);
    }

    /** Reads a section of the header, if it is one that tells of builds, the machine or the time. */
    synchronized void readFeature(long feature, ByteBuffer in) {
        if (feature == Perf.HEADER_BUILD_ID) {
            while (in.remaining() >= Perf.RECORD_HEADER_SIZE) {
                readBuildId(Perf.take(in, in.getChar(in.position() + 6)));
            }
        } else if (feature == HEADER_HOSTNAME) {
            hostname = Perf.sizedString(in);
        } else if (feature == Perf.HEADER_OSRELEASE) {
            release = Perf.sizedString(in);
            // The host's name comes first.
            isLocal = release.equals(RunningKernel.release())
                    && RunningKernel.hostname().equals(hostname);
            if (isLocal) {
                clock.noteLocal();
            }
        } else if (feature == HEADER_CPUID) {
            processor = Perf.sizedString(in);
        } else if (feature == HEADER_SAMPLE_TIME) {
            clock.noteTime(in.getLong());
            clock.noteTime(in.getLong());
        } else if (feature == HEADER_CLOCK_DATA) {
            // A version and the clock's id come first.
            in.getLong();
            clock.noteReadings(in.getLong(), in.getLong());
        }
    }

    /** Takes from an event which clock the samples use. perf gives all events the same one. */
    synchronized void noteAttribute(Attribute attribute) {
        isMonotonic = attribute.usesMonotonicClock;
    }

    /** Reads a record that starts at index 0. */
    synchronized void readBuildId(ByteBuffer record) {
        int misc = record.getChar(4);
        int mode = misc & Perf.PERF_RECORD_MISC_CPUMODE_MASK;
        int size = (misc & Perf.PERF_RECORD_MISC_BUILD_ID_SIZE) != 0 ? record.get(32) : Perf.BUILD_ID_SIZE;
        BuildId id = Perf.buildId(record, 12, size);
        String path = Perf.string(record, 36);
        if (id != null && mode <= Perf.PERF_RECORD_MISC_USER) {
            // With --vmlinux, perf lists the kernel under that file's name.
            boolean isKernel =
                    mode == Perf.PERF_RECORD_MISC_KERNEL && path.contains("vmlinux") && !path.contains(".ko");
            History history = history(isKernel ? Image.KERNEL_NAME : path);
            history.isAmbiguous |= history.id != null && !history.id.equals(id);
            history.id = id;
        }
    }

    /** Takes the time of a record, or 0 if it has none. It takes no lock: a reader that misses one time loses nothing. */
    void noteTime(long time) {
        clock.noteTime(time);
    }

    synchronized void noteFile(Image file, long time) {
        History history = history(file.name());
        history.firstMapped = Math.min(history.firstMapped, time);
        long inode = file.inode();
        if (inode != 0) {
            history.isAmbiguous |= history.inode != 0 && history.inode != inode;
            history.inode = inode;
        }
        if (file.generation() != 0) {
            Generation last = lastGenerations.get(inode + file.name());
            if (last == null) {
                payFor(file.name());
            }
            history.isAmbiguous |= last != null && last.number() != file.generation();
            if (last == null || last.time() <= time) {
                lastGenerations.put(inode + file.name(), new Generation(file.generation(), time));
            }
        }
    }

    /** Notes a process that has generated code, whose perf map cannot be older than its start. */
    synchronized void noteGenerator(int pid, long started) {
        if (generatorStarts.putIfAbsent(pid, started)) {
            heap.take(PROCESS_BYTES, "processes");
        }
    }

    /** Opens a jitdump that a process mapped at a time, or returns null. */
    @Nullable
    CompiledCode compiledCode(Image dump, long time) {
        OptionalLong mappedAt = isMonotonic ? OptionalLong.of(time) : OptionalLong.empty();
        return resolver.compiledCode(dump.withOwner(owner(dump.pid(), 0)), mappedAt);
    }

    /** Like {@link #identify(Image)}, for the image of a mapping. */
    Mapping identify(Mapping mapping) {
        return new Mapping(mapping.start(), mapping.end(), mapping.fileOffset(), identify(mapping.image()));
    }

    /** Adds to an image what the recording has told of its build so far. */
    synchronized Image identify(Image image) {
        Image parent = image.parent();
        Image known = parent == null ? image : image.withParent(identify(parent));
        return switch (image.kind()) {
            case KERNEL -> withListedId(known).withRelease(release).withProcessor(processor);
            case VDSO -> withListedId(known).withRelease(release);
            case KERNEL_MODULE -> withListedId(known);
            case KERNEL_FUNCTION -> known;
            case JIT -> known.withOwner(owner(image.pid(), generatorStarts.get((int) image.pid())));
            case FILE -> identifyFile(known.withOwner(owner(image.pid(), 0)));
        };
    }

    private Image identifyFile(Image mapped) {
        History history = paths.get(mapped.name());
        if (mapped.buildId() != null || history == null) {
            return mapped;
        }
        // "perf inject --jit" writes its files after the fact, and dates their mappings back.
        if (mapped.generation() == 1 && mapped.isInjected()) {
            return withListedId(mapped);
        }
        Image file = mapped.withInode(mapped.inode(), clock.end());
        Generation last = file.generation() == 0 ? null : lastGenerations.get(file.inode() + file.name());
        boolean hasId = history.id != null && !history.isAmbiguous;
        boolean isGone = (last != null && last.number() != file.generation())
                || (resolver.options().allowsLocalFiles()
                        && Rewrites.happenedTo(file, history.firstMapped, hasId, clock));
        return isGone ? file.asDeleted() : withListedId(file);
    }

    private Image withListedId(Image image) {
        History history = paths.get(image.name());
        return image.buildId() != null || history == null || history.isAmbiguous
                ? image
                : image.withBuildId(history.id);
    }

    private synchronized ImageOwner owner(long pid, long started) {
        Instant end = clock.end();
        return new ImageOwner(
                pid, isLocal && end != null, started == 0 ? null : clock.notBefore(started), end, recordingUser);
    }

    private History history(String path) {
        History history = paths.get(path);
        if (history == null) {
            payFor(path);
            history = new History();
            paths.put(path, history);
        }
        return history;
    }

    private void payFor(String path) {
        heap.take(ENTRY_BYTES + path.length(), "mapped files");
    }

    private static int ownerOf(@Nullable Path file) {
        try {
            return file != null && Files.getAttribute(file, "unix:uid") instanceof Integer user ? user : -1;
        } catch (IOException | UnsupportedOperationException e) {
            return -1;
        }
    }
}
