package dev.objlens.profiler.perf;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.objlens.common.bytes.MemoryAccount;
import dev.objlens.profiler.AddressSpace;
import dev.objlens.profiler.CompiledCode;
import dev.objlens.profiler.Image;
import dev.objlens.profiler.Mapping;
import dev.objlens.profiler.jit.JitDump;
import dev.objlens.profiler.samples.Sites;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The recorded machine's threads and address spaces at one moment, and the way from its call chains to sites. */
final class Machine {
    /** Samples come for a while after a thread's exit, so this many ended threads are remembered. */
    private static final int ENDED_LIMIT = 4096;

    private static final int CACHE_BITS = 16;
    private static final int TASK_BYTES = 384;

    /** Twice the longest that the kernel shows, which are those of its workers. */
    private static final int NAME_LIMIT = 128;

    /** An address space at one moment. It never changes, so any thread may read it. */
    static final class View {
        private final AddressSpace mappings;
        private final @Nullable AddressSpace functions;
        private final long version;

        View(AddressSpace mappings, @Nullable AddressSpace functions, long version) {
            this.mappings = mappings;
            this.functions = functions;
            this.version = version;
        }

        /** Returns a number, never 0, that no other view has. */
        long version() {
            return version;
        }

        @Nullable
        Mapping mappingAt(long address) {
            Mapping mapping = mappings.mappingAt(address);
            if (functions == null || (mapping != null && mapping.image().kind() != Image.Kind.JIT)) {
                return mapping;
            }
            Mapping function = functions.mappingAt(address);
            return function != null ? function : mapping;
        }
    }

    private static final class TaskGroup {
        final int pid;
        int tasks;

        /** The time of its fork or its last exec, or 0 if it ran before the recording began. */
        long started;

        ChangingSpace space;

        /** While the kernel loads a program, the user part of a stack is still that of the caller of exec. */
        @Nullable
        ChangingSpace beforeExec;

        TaskGroup(int pid, ChangingSpace space) {
            this.pid = pid;
            this.space = space;
        }

        void endExec() {
            if (beforeExec != null) {
                beforeExec.close();
                beforeExec = null;
            }
        }
    }

    private static final class Task {
        final int tid;
        final TaskGroup process;
        String name;

        Task(int tid, TaskGroup process, String name) {
            this.tid = tid;
            this.process = process;
            this.name = name;
        }
    }

    private final Sites sites;
    private final Builds builds;
    private final MemoryAccount heap;
    private final IntObjectHashMap<Task> tasks = new IntObjectHashMap<>();
    private final Queue<Task> ended = new ArrayDeque<>();
    private final AtomicLong versions = new AtomicLong();
    private final ChangingSpace kernel;
    private final ChangingSpace guest;
    private Image kernelImage = Image.kernel("", 0, 0);

    /**
     * A direct-mapped cache of sites, two words for each entry. The first is the address. The second has the site in its
     * lower half, and in its upper half the view's version and a bit that is set for a return address.
     */
    private final long[] cache = new long[2 << CACHE_BITS];

    Machine(Sites sites, Builds builds, MemoryAccount heap) {
        this.builds = builds;
        this.heap = heap;
        this.sites = sites;
        this.kernel = new ChangingSpace(heap, versions);
        this.guest = new ChangingSpace(heap, versions);
    }

    void map(int pid, int tid, Mapping mapping, long time) {
        TaskGroup process = task(pid, tid).process;
        Image image = mapping.image();
        // The vDSO is built into the kernel, so whatever identifies the kernel identifies it too.
        process.space.add(
                image.kind() == Image.Kind.VDSO
                        ? new Mapping(
                                mapping.start(), mapping.end(), mapping.fileOffset(), image.withParent(kernelImage))
                        : mapping);
        if (image.kind() == Image.Kind.JIT) {
            builds.noteGenerator(pid, process.started);
        } else if (JitDump.isName(image.baseName())) {
            CompiledCode dump = builds.compiledCode(image, time);
            if (dump != null) {
                process.space.follow(dump);
            }
        }
    }

    /** The kernel's mapping goes on to the top, since it has code beyond its stated end. Modules are laid over it. */
    void mapKernel(long start, Image image) {
        kernelImage = image;
        kernel.add(Mapping.inPlace(start, -1, image));
    }

    void mapModule(long start, long end, Image module) {
        kernel.add(new Mapping(start, end, 0, module.withParent(kernelImage)));
    }

    void mapKernelFunction(Mapping mapping) {
        kernel.add(mapping);
    }

    void rename(int pid, int tid, String name, boolean isExec, long time) {
        Task task = task(pid, tid);
        task.name = name.substring(0, Math.min(name.length(), NAME_LIMIT));
        if (isExec) {
            task.process.started = time;
            task.process.endExec();
            task.process.beforeExec = task.process.space;
            task.process.space = new ChangingSpace(heap, versions);
        }
    }

    /** Starts a thread or process. {@code inherits} is false for one that ran before the recording, and has its own mappings. */
    void fork(int pid, int tid, int parentPid, int parentTid, boolean inherits, long time) {
        Task parent = task(parentPid, parentTid);
        TaskGroup process;
        if (pid == parentPid) {
            process = parent.process;
        } else if (pid != tid) {
            process = task(pid, pid).process;
        } else {
            process = new TaskGroup(
                    pid, inherits ? parent.process.space.forkedAs(pid, time) : new ChangingSpace(heap, versions));
            process.started = inherits ? time : 0;
            if (process.space.hasGeneratedCode) {
                builds.noteGenerator(pid, process.started);
            }
        }
        add(new Task(tid, process, parent.name.startsWith(":") ? ":" + tid : parent.name));
    }

    void exit(int tid) {
        Task task = tasks.get(tid);
        if (task == null) {
            return;
        }
        if (tid == task.process.pid) {
            task.process.endExec();
        }
        ended.add(task);
        if (ended.size() > ENDED_LIMIT) {
            Task oldest = ended.remove();
            if (oldest.equals(tasks.get(oldest.tid))) {
                forget(tasks.remove(oldest.tid));
            }
        }
    }

    /**
     * Returns the address space in which a thread's user stack lies.
     *
     * @param address the first of that stack
     * @param inKernel whether the sample was taken in the kernel
     */
    View userView(int pid, int tid, long time, long address, boolean inKernel) {
        return userSpace(task(pid, tid).process, address, inKernel).viewAt(time);
    }

    View kernelView() {
        return kernel.viewAt(0);
    }

    /** Returns the space of a virtual machine's addresses, which is empty. */
    View guestView() {
        return guest.viewAt(0);
    }

    String threadName(int pid, int tid) {
        return task(pid, tid).name;
    }

    /** Returns the name of the main thread of a thread's process. */
    String processName(int pid, int tid) {
        Task task = task(pid, tid);
        Task leader = tasks.get(task.process.pid);
        return (leader != null ? leader : task).name;
    }

    /** Returns the site of an instruction's address, or of the call before a return address. */
    int site(View view, long address, boolean isReturn) {
        long tag = view.version << 1 | (isReturn ? 1 : 0);
        // Fibonacci hashing: the top bits of the product depend on all bits of the key.
        int slot = (int) (((address + tag) * 0x9e37_79b9_7f4a_7c15L) >>> (Long.SIZE - CACHE_BITS)) * 2;
        long entry = cache[slot + 1];
        return cache[slot] == address && entry >>> 32 == tag ? (int) entry : newSite(view, address, tag, slot);
    }

    private ChangingSpace userSpace(TaskGroup process, long firstAddress, boolean inKernel) {
        ChangingSpace before = process.beforeExec;
        if (before != null && inKernel && process.space.mappings.mappingAt(firstAddress) == null) {
            return before;
        }
        process.endExec();
        return process.space;
    }

    private int newSite(View view, long address, long tag, int slot) {
        long instruction = address - (tag & 1);
        int site = sites.at(view.mappingAt(instruction), instruction, (tag & 1) != 0);
        cache[slot] = address;
        cache[slot + 1] = tag << 32 | site;
        return site;
    }

    private Task task(int pid, int tid) {
        Task task = tasks.get(tid);
        // The kernel reports -1 for the process of a thread that has all but ended.
        if (task == null || (task.process.pid != pid && pid != -1)) {
            TaskGroup process =
                    pid == tid ? new TaskGroup(pid, new ChangingSpace(heap, versions)) : task(pid, pid).process;
            task = new Task(tid, process, tid == 0 ? "swapper" : ":" + tid);
            add(task);
        }
        return task;
    }

    private void add(Task task) {
        heap.take(TASK_BYTES, "threads");
        task.process.tasks++;
        Task replaced = tasks.put(task.tid, task);
        if (replaced != null) {
            forget(replaced);
        }
    }

    private void forget(Task task) {
        heap.giveBack(TASK_BYTES);
        if (--task.process.tasks == 0) {
            task.process.endExec();
            task.process.space.close();
        }
    }
}
