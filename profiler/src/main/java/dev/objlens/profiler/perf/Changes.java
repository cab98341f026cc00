package dev.objlens.profiler.perf;

import dev.objlens.common.object.BuildId;
import dev.objlens.common.util.UnsignedKeys;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Mapping;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one side-band record: one that tells of a new mapping, thread or name. The offsets are those of the structures in
 * {@code linux/perf_event.h}.
 */
record Changes(Machine machine, Builds builds, ByteBuffer record, long time) {
    private static final int PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER = 1;
    /** In a pipe, perf inject names the vDSO after its own temporary copy. */
    private static final String VDSO_COPY = "/tmp/perf-vdso.so-";

    private static final int MAP_PRIVATE = 2;

    /** Tells whether records of a type change the machine. */
    static boolean includes(int type) {
        return switch (type) {
            case Perf.PERF_RECORD_MMAP,
                    Perf.PERF_RECORD_MMAP2,
                    Perf.PERF_RECORD_COMM,
                    Perf.PERF_RECORD_FORK,
                    Perf.PERF_RECORD_EXIT,
                    Perf.PERF_RECORD_KSYMBOL -> true;
            default -> false;
        };
    }

    /** Returns what the record does to the machine, to be run in time order; or null. That needs the record no longer. */
    @Nullable
    Runnable read(int type) {
        builds.noteTime(time);
        return switch (type) {
            case Perf.PERF_RECORD_MMAP, Perf.PERF_RECORD_MMAP2 -> mapping(type == Perf.PERF_RECORD_MMAP2);
            case Perf.PERF_RECORD_COMM -> renaming();
            case Perf.PERF_RECORD_FORK -> fork();
            case Perf.PERF_RECORD_EXIT -> exit();
            case Perf.PERF_RECORD_KSYMBOL -> kernelFunction();
            default -> null;
        };
    }

    private Runnable renaming() {
        int pid = record.getInt(8);
        int tid = record.getInt(12);
        String name = Perf.string(record, 16);
        boolean isExec = has(Perf.PERF_RECORD_MISC_COMM_EXEC);
        return () -> machine.rename(pid, tid, name, isExec, time);
    }

    private Runnable fork() {
        int pid = record.getInt(8);
        int parentPid = record.getInt(12);
        int tid = record.getInt(16);
        int parentTid = record.getInt(20);
        boolean inherits = !has(Perf.PERF_RECORD_MISC_FORK_EXEC);
        return () -> machine.fork(pid, tid, parentPid, parentTid, inherits, time);
    }

    private Runnable exit() {
        int tid = record.getInt(16);
        return () -> machine.exit(tid);
    }

    private @Nullable Runnable kernelFunction() {
        long start = record.getLong(8);
        long end = start + Integer.toUnsignedLong(record.getInt(16));
        if ((record.getChar(22) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) != 0 || !UnsignedKeys.below(start, end)) {
            return null;
        }
        Mapping mapping = new Mapping(start, end, 0, Image.kernelFunction(Perf.string(record, 24)));
        return () -> machine.mapKernelFunction(mapping);
    }

    private @Nullable Runnable mapping(boolean isMmap2) {
        int mode = Perf.misc(record) & Perf.PERF_RECORD_MISC_CPUMODE_MASK;
        long start = record.getLong(16);
        long size = record.getLong(24);
        long offset = record.getLong(32);
        String name = Perf.string(record, isMmap2 ? 72 : 40);
        boolean hasId = isMmap2 && has(Perf.PERF_RECORD_MISC_MMAP_BUILD_ID);
        BuildId id = hasId ? Perf.buildId(record, 44, record.get(40)) : null;
        if (hasId && mode == Perf.PERF_RECORD_MISC_GUEST_USER) {
            // perf inject --mmap2-buildids marks a mapping so if the first sample to need it was taken in the kernel.
            mode = Perf.PERF_RECORD_MISC_USER;
        }
        boolean inKernel = mode == Perf.PERF_RECORD_MISC_KERNEL;
        if (inKernel && name.startsWith(Image.KERNEL_NAME) && start != -1) {
            // perf inject --mmap2-buildids drops the symbol, and keeps the start that its address gave the mapping.
            String symbol = name.substring(Image.KERNEL_NAME.length());
            Image kernel =
                    symbol.isEmpty() && hasId ? Image.kernel("_text", start, size) : Image.kernel(symbol, offset, size);
            return () -> machine.mapKernel(start, kernel.withBuildId(id));
        }
        if (mode > Perf.PERF_RECORD_MISC_USER || !UnsignedKeys.below(start, start + size)) {
            return null;
        }
        if (inKernel) {
            Image module = Image.kernelModule(name).withBuildId(id);
            // Other names are those of the kernel's own trampolines.
            boolean isModule = name.startsWith("/") || name.startsWith("[");
            return isModule ? () -> machine.mapModule(start, start + size, module) : null;
        }
        if (has(Perf.PERF_RECORD_MISC_MMAP_DATA)) {
            return null;
        }
        int pid = record.getInt(8);
        int tid = record.getInt(12);
        long inode = isMmap2 && !hasId ? record.getLong(48) : 0;
        boolean isShared = !isMmap2 || (record.getInt(68) & MAP_PRIVATE) == 0;
        Image image = Image.named(name.startsWith(VDSO_COPY) ? "[vdso]" : name, pid, isShared)
                .withBuildId(id)
                .withInode(inode, null)
                .withGeneration(inode == 0 ? 0 : record.getLong(56));
        boolean isGenerated = image.kind() == Image.Kind.JIT;
        if (!isGenerated) {
            builds.noteFile(image, time);
        }
        Mapping mapping = new Mapping(start, start + size, isGenerated ? start : offset, image);
        return () -> machine.map(pid, tid, mapping, time);
    }

    private boolean has(int flag) {
        return (Perf.misc(record) & flag) != 0;
    }
}
