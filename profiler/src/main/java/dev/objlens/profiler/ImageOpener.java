package dev.objlens.profiler;

import dev.objlens.common.binary.Binary;
import dev.objlens.common.bytes.Bytes;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Knows the places where each kind of image may lie. */
final class ImageOpener {
    final JitFiles jitFiles;
    private final ResolverOptions options;
    private final RecordedFiles recorded;
    private final KernelOpener kernels;

    ImageOpener(ResolverOptions options) {
        this.options = options;
        this.recorded = new RecordedFiles(options);
        this.kernels = new KernelOpener(options, recorded);
        this.jitFiles = new JitFiles(options);
    }

    /** Returns the source of an image that needs no binary, or null. */
    @Nullable
    Source withoutBinary(Mapping mapping) {
        Image image = mapping.image();
        return switch (image.kind()) {
            case JIT -> jitFiles.open(image);
            case KERNEL_FUNCTION -> new Source.OneFunction(image.name());
            case FILE -> image.isInjected() ? jitFiles.behindInjectedFile(mapping) : null;
            default -> null;
        };
    }

    /** Opens an image's binary, or else returns null and hands over what stands in for it. */
    @Nullable
    Binary find(Mapping mapping, Consumer<Source> standIn) {
        return switch (mapping.image().kind()) {
            case VDSO -> findVdso(mapping, standIn);
            case KERNEL -> kernels.findKernel(mapping, standIn);
            case KERNEL_MODULE -> kernels.findModule(mapping, standIn);
            default -> findFile(mapping, standIn);
        };
    }

    /** Adds to a binary what names the code that it does not cover. */
    Source completed(Mapping mapping, Source source) {
        return mapping.image().isInKernel() && source instanceof BinarySource binary
                ? kernels.completed(mapping.image(), binary)
                : source;
    }

    /** Like {@link #find}, for a program or library. */
    @Nullable
    Binary findFile(Mapping mapping, Consumer<Source> standIn) {
        Image image = mapping.image();
        try (BuildSearch search = new BuildSearch(mapping, options.symbolizer)) {
            if (image.isLive()) {
                offerThroughProcess(search, mapping);
            }
            recorded.offerTo(search, image);
            if (!image.isLive() && !search.hasMatch() && !options.onlyRoot && ProcFiles.isRunning(image.owner())) {
                offerThroughProcess(search, mapping);
            }
            Binary binary = search.open(SegmentPlacement::of);
            if (binary == null) {
                standIn.accept(insteadOfFile(image, search.failure()));
            }
            return binary;
        }
    }

    /** Offers the file as its process sees it, which differs in a container and for a file that was deleted. */
    private static void offerThroughProcess(BuildSearch search, Mapping mapping) {
        Image image = mapping.image();
        Path root = ProcFiles.of(image.pid(), "root");
        String range = Long.toHexString(mapping.start()) + "-" + Long.toHexString(mapping.end());
        search.addRoot(root);
        search.offerChecked(BuildSearch.under(root, ImageNames.filePath(image.name())));
        if (!search.hasMatch()) {
            search.offerHeld(ProcFiles.of(image.pid(), "map_files/" + range));
        }
        // Unlike map_files, these need no capability.
        if (!search.hasMatch()) {
            for (Path held : ProcFiles.heldFiles(image.pid(), ImageNames.filePath(image.name()))) {
                search.offerHeld(held);
            }
        }
    }

    /** A private mapping of a memfd is mostly a program, but a runtime may also have put generated code there. */
    private Source insteadOfFile(Image image, Source.Missing failure) {
        if (!image.name().startsWith(ImageNames.MEMFD) || image.buildId() != null) {
            return failure;
        }
        Source generated = jitFiles.open(Image.jit(image.pid()).withOwner(image.owner()));
        return generated.coverage().level() == Coverage.Level.NOTHING
                ? new Source.Missing(failure.reason(), "ran from memory; give its file with --symbols")
                : generated;
    }

    private @Nullable Binary findVdso(Mapping mapping, Consumer<Source> standIn) {
        Image image = mapping.image();
        try (BuildSearch search = new BuildSearch(mapping, options.symbolizer)) {
            Bytes loaded = image.contents() != null ? image.contents() : loadedVdso(mapping);
            if (loaded != null) {
                search.offerBytes(loaded);
            }
            search.offerCaches(recorded.caches);
            Binary binary = search.open(SegmentPlacement::of);
            if (binary == null) {
                standIn.accept(
                        image.buildId() == null && loaded == null
                                ? new Source.Missing(
                                        Location.Reason.NOT_FOUND,
                                        "it has no build id, and is not known to be this kernel's")
                                : search.failure());
            }
            return binary;
        }
    }

    private @Nullable Bytes loadedVdso(Mapping mapping) {
        Image image = mapping.image();
        byte[] loaded = image.isLive()
                ? ProcFiles.memory(ProcFiles.of(image.pid(), "mem"), mapping.start(), mapping.size())
                : null;
        if (loaded == null && !options.onlyRoot && mayUseOwnVdso(mapping)) {
            loaded = ProcessMaps.ownVdso();
        }
        return loaded == null ? null : Bytes.copyOf(image.name(), loaded);
    }

    /** With a build id, the search checks our vDSO like any other file. Without one, it must be of the same kernel. */
    private boolean mayUseOwnVdso(Mapping mapping) {
        Image image = mapping.image();
        // A kernel has one vDSO for each word size, and a 32-bit process has its own below 4 GiB.
        boolean is64Bit = mapping.start() >>> Integer.SIZE != 0;
        return image.buildId() != null || (is64Bit && (image.isLive() || kernels.isOfRunningKernel(image)));
    }
}
