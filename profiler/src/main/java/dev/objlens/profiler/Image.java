package dev.objlens.profiler;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.BuildId;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The file or code behind a mapping, with all that is known to tell its build from another. Immutable. */
public final class Image {
    /** Where code comes from. */
    public enum Kind {
        FILE,
        VDSO,
        KERNEL,
        KERNEL_MODULE,
        /** Generated code, which {@code perf-PID.map} or a jitdump names. */
        JIT,
        /** One function that the kernel announced, such as a BPF program. */
        KERNEL_FUNCTION
    }

    /** The name of the kernel, as perf spells it. */
    public static final String KERNEL_NAME = "[kernel.kallsyms]";

    private final Kind kind;
    private final String name;
    private @Nullable BuildId buildId;
    private FileStamp stamp = FileStamp.UNKNOWN;
    private KernelAnchor anchor = KernelAnchor.UNKNOWN;
    private @Nullable String release;
    private @Nullable Image parent;
    private @Nullable String processor;
    private ImageOwner owner = ImageOwner.UNKNOWN;
    private @Nullable Bytes contents;
    private boolean jitDump;
    private boolean live;

    private Image(Kind kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    /** Returns what a name in {@code /proc/PID/maps} or a recording stands for: a file, the vDSO or generated code. */
    public static Image named(String name, long pid) {
        if (ImageNames.isAnonymous(name)) {
            return jit(pid);
        }
        return name.equals(ImageNames.VDSO) ? new Image(Kind.VDSO, name) : file(name);
    }

    /**
     * Like {@link #named(String, long)}, for a caller that knows how the range was mapped. A memfd that is mapped privately
     * holds a program or library; runtimes that generate code map theirs shared, to write through a second mapping.
     */
    public static Image named(String name, long pid, boolean isShared) {
        Image image = !isShared && name.startsWith(ImageNames.MEMFD) ? file(name) : named(name, pid);
        image.owner = ImageOwner.of(pid, false);
        return image;
    }

    /** Takes the path as the process saw it, with the kernel's " (deleted)" if it had that. */
    public static Image file(String path) {
        return path.endsWith(ImageNames.DELETED)
                ? new Image(Kind.FILE, path.substring(0, path.length() - ImageNames.DELETED.length())).asDeleted()
                : new Image(Kind.FILE, path);
    }

    /** Returns a process's generated code; 0 stands for an unknown process. */
    public static Image jit(long pid) {
        Image image = new Image(Kind.JIT, pid == 0 ? "[anon]" : "/tmp/perf-" + pid + ".map");
        image.owner = ImageOwner.of(pid, false);
        return image;
    }

    /**
     * Returns a kernel. The address of one symbol, usually {@code _text}, gives its KASLR offset.
     *
     * @param address 0 if unknown; only a list of symbols from the same boot can then name its code
     * @param textSize the distance from that symbol to {@code _etext}, or 0 if unknown
     */
    public static Image kernel(String symbol, long address, long textSize) {
        Image image = new Image(Kind.KERNEL, KERNEL_NAME);
        image.anchor = new KernelAnchor(symbol, address, textSize);
        return image;
    }

    /** Takes the path of a {@code .ko} file, or the module's name in brackets. Its mapping starts with its code. */
    public static Image kernelModule(String name) {
        return new Image(Kind.KERNEL_MODULE, name);
    }

    /** Returns a function that the kernel announced. Its mapping covers just that function. */
    public static Image kernelFunction(String name) {
        return new Image(Kind.KERNEL_FUNCTION, name);
    }

    /** Returns a vDSO of which there is a copy, as a core dump has. The bytes must outlive the resolver. */
    public static Image vdso(Bytes copy) {
        Image image = new Image(Kind.VDSO, ImageNames.VDSO);
        image.contents = copy;
        return image;
    }

    /** Sets the build. No file of another build is then used, wherever it lies. */
    public Image withBuildId(@Nullable BuildId id) {
        Image image = copy();
        image.buildId = id;
        return image;
    }

    /**
     * Sets the evidence for a file without a build id. The file at its path then counts only if it has this inode, and has
     * not been written since the date {@code seen}.
     */
    public Image withInode(long inode, @Nullable Instant seen) {
        Image image = copy();
        image.stamp = new FileStamp(inode, stamp.generation(), seen, stamp.deleted());
        return image;
    }

    /** Sets the number by which a file system tells apart the files that have had one inode; 0 if unknown. */
    public Image withGeneration(long inodeGeneration) {
        Image image = copy();
        image.stamp = new FileStamp(stamp.inode(), inodeGeneration, stamp.seen(), stamp.deleted());
        return image;
    }

    /** Marks a file that is known to be no longer the one at its path. */
    public Image asDeleted() {
        Image image = copy();
        image.stamp = new FileStamp(stamp.inode(), stamp.generation(), stamp.seen(), true);
        return image;
    }

    /** Sets the release of the kernel, as {@code uname -r} prints it, that a kernel or vDSO belongs to. */
    public Image withRelease(@Nullable String kernelRelease) {
        Image image = copy();
        image.release = kernelRelease;
        return image;
    }

    /** Sets the kernel of a module or a vDSO, or the generated code that a process inherited and that stands in for its own. */
    public Image withParent(Image newParent) {
        Image image = copy();
        image.parent = newParent;
        return image;
    }

    /** Sets the processor that ran a kernel, as perf's "cpuid". On AArch64 it decides how modules are laid out. */
    public Image withProcessor(@Nullable String cpuid) {
        Image image = copy();
        image.processor = cpuid;
        return image;
    }

    /** Sets the process, through which files in a container or deleted ones are reached while it runs. */
    public Image withOwner(ImageOwner process) {
        Image image = copy();
        image.owner = process;
        return image;
    }

    /** Returns the generated code that this file, a jitdump, describes. Its offsets are those of the file. */
    Image asJitDump() {
        Image image = new Image(Kind.JIT, name);
        image.stamp = stamp;
        image.owner = owner;
        image.jitDump = true;
        return image;
    }

    /** Marks an image of a running process, whose files are reached through {@code /proc}. */
    Image inProcess(long runningPid) {
        Image image = copy();
        image.owner = ImageOwner.of(runningPid, true);
        image.live = true;
        return image;
    }

    /** Returns where the code comes from. */
    public Kind kind() {
        return kind;
    }

    /** Returns the path, or a name in brackets. */
    public String name() {
        return name;
    }

    /** Returns the name without its folders. */
    public String baseName() {
        return ImageNames.baseName(name);
    }

    /** Returns the build that ran, or null if it is unknown. */
    public @Nullable BuildId buildId() {
        return buildId;
    }

    /** Returns the inode of a file, or 0 if it is unknown. */
    public long inode() {
        return stamp.inode();
    }

    /** Returns what {@link #withGeneration} set, or 0. */
    public long generation() {
        return stamp.generation();
    }

    /** Returns what {@link #withParent} set, or null. */
    public @Nullable Image parent() {
        return parent;
    }

    /** Tells whether the code runs in the kernel. */
    public boolean isInKernel() {
        return kind == Kind.KERNEL || kind == Kind.KERNEL_MODULE || kind == Kind.KERNEL_FUNCTION;
    }

    FileStamp stamp() {
        return stamp;
    }

    KernelAnchor anchor() {
        return anchor;
    }

    @Nullable
    String release() {
        return release;
    }

    @Nullable
    String processor() {
        return processor;
    }

    ImageOwner owner() {
        return owner;
    }

    /** Returns the process that mapped it, or 0 if that is unknown. */
    public long pid() {
        return owner.pid();
    }

    @Nullable
    Bytes contents() {
        return contents;
    }

    /** Tells whether this is one of the files that {@code perf inject --jit} writes, one for each generated function. */
    public boolean isInjected() {
        return kind == Kind.FILE && name.startsWith("jitted-", name.lastIndexOf('/') + 1) && name.endsWith(".so");
    }

    boolean isJitDump() {
        return jitDump;
    }

    boolean isLive() {
        return live;
    }

    /** Tells whether a file's id is the recorded one, which perf cuts or pads to 20 bytes. */
    boolean isBuild(@Nullable BuildId actual) {
        if (buildId == null || actual == null) {
            return buildId == null;
        }
        return buildId.equals(actual) || Arrays.equals(buildId.toByteArray(), Arrays.copyOf(actual.toByteArray(), 20));
    }

    /** Processes that map one build share it, whatever their inodes and roots. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Image image
                && kind == image.kind
                && name.equals(image.name)
                && (buildId != null ? buildId.equals(image.buildId) : image.buildId == null && isSameFile(image))
                && live == image.live
                && Objects.equals(contents, image.contents)
                && anchor.address() == image.anchor.address()
                && Objects.equals(release, image.release)
                && Objects.equals(parent, image.parent);
    }

    @Override
    public int hashCode() {
        int build = buildId != null ? buildId.hex().hashCode() : Long.hashCode(31 * stamp.inode() + stamp.generation());
        return 31 * (31 * name.hashCode() + build) + Long.hashCode(anchor.address()) + Objects.hashCode(parent);
    }

    @Override
    public String toString() {
        return name;
    }

    private boolean isSameFile(Image other) {
        // Generated code, and a file that is reached through /proc, are those of one process.
        boolean isPerProcess = live || kind == Kind.JIT;
        return stamp.isSameFile(other.stamp)
                && (!isPerProcess
                        || (pid() == other.pid() && Objects.equals(owner.startedAfter(), other.owner.startedAfter())));
    }

    private Image copy() {
        Image image = new Image(kind, name);
        image.buildId = buildId;
        image.stamp = stamp;
        image.anchor = anchor;
        image.release = release;
        image.parent = parent;
        image.processor = processor;
        image.owner = owner;
        image.contents = contents;
        image.jitDump = jitDump;
        image.live = live;
        return image;
    }
}
