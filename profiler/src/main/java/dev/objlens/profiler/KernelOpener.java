package dev.objlens.profiler;

import dev.objlens.addr2line.Symbol;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.binary.Binary;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Location.Reason;
import dev.objlens.profiler.kernel.RunningKernel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the kernel and its modules: from their ELF files where those are found, and else from a list of symbols. */
final class KernelOpener {
    private final ResolverOptions options;
    private final RecordedFiles recorded;
    private final KallsymsSearch lists;

    KernelOpener(ResolverOptions options, RecordedFiles recorded) {
        this.options = options;
        this.recorded = recorded;
        this.lists = new KallsymsSearch(options, recorded.caches);
    }

    /** Like {@link ImageOpener#find}, for a kernel. */
    @Nullable
    Binary findKernel(Mapping mapping, Consumer<Source> standIn) {
        Image kernel = mapping.image();
        if (kernel.isLive()) {
            Kallsyms list = lists.ofRunning();
            Image running = Image.kernel("_text", list.addressOf("_text"), 0)
                    .withBuildId(RunningKernel.buildId())
                    .withRelease(RunningKernel.release());
            return findVmlinux(
                    Mapping.inPlace(mapping.start(), mapping.end(), running), _ -> standIn.accept(list.asItStands()));
        }
        KernelAnchor anchor = kernel.anchor();
        if (anchor.address() == 0) {
            standIn.accept(
                    options.kallsyms != null
                            ? lists.ofRunning().asItStands()
                            : new Source.Missing(
                                    Reason.NOT_FOUND, "its address was not recorded; give that boot's kallsyms"));
            return null;
        }
        return findVmlinux(mapping, missing -> {
            Kallsyms list = lists.of(kernel);
            standIn.accept(list == null ? missing : list.kernelAt(anchor.symbol(), anchor.address()));
        });
    }

    /** Like {@link ImageOpener#find}, for a module. */
    @Nullable
    Binary findModule(Mapping mapping, Consumer<Source> standIn) {
        Image module = mapping.image();
        try (BuildSearch search = new BuildSearch(mapping, options.symbolizer)) {
            recorded.offerTo(search, module);
            Binary binary = search.open((file, _, symbolizer) -> {
                if (file == null) {
                    throw new InputException(symbolizer.binary().path(), "an index cannot place a module's sections");
                }
                return ModulePlacement.of(file, module, () -> readableListOf(module));
            });
            if (binary == null) {
                Kallsyms list = listOf(module);
                standIn.accept(list == null ? search.failure() : list.module(module));
            }
            return binary;
        }
    }

    /**
     * Has a list of symbols answer where a binary cannot: for the running kernel, whose one mapping includes its modules,
     * and for those sections of a module whose place is not known.
     */
    Source completed(Image image, BinarySource binary) {
        if (image.isLive()) {
            return new Either(binary, lists.ofRunning().asItStands());
        }
        Kallsyms list = binary.placement.isComplete() ? null : readableListOf(image);
        return list == null ? binary : new Either(binary, list.module(image));
    }

    /**
     * Tells whether a recorded vDSO is that of the running kernel. A recording that is cut short has lost its release and
     * its list of build ids, but if the kernel was sampled, it starts with the kernel's own mapping.
     */
    boolean isOfRunningKernel(Image vdso) {
        Image kernel = vdso.parent();
        BuildId running = kernel == null || kernel.buildId() == null ? null : RunningKernel.buildId();
        if (kernel != null && running != null) {
            return kernel.isBuild(running);
        }
        if (vdso.release() != null) {
            return RunningKernel.release().equals(vdso.release());
        }
        try {
            return kernel != null && lists.runningIfAlike(kernel) != null;
        } catch (InputException e) {
            // kernel.kptr_restrict hides the addresses.
            return false;
        }
    }

    private @Nullable Kallsyms listOf(Image module) {
        Image kernel = module.parent();
        return kernel == null ? null : lists.of(kernel);
    }

    /** The kernel's own addresses report a list that cannot be read. */
    private @Nullable Kallsyms readableListOf(Image module) {
        try {
            return listOf(module);
        } catch (InputException e) {
            return null;
        }
    }

    private @Nullable Binary findVmlinux(Mapping mapping, Consumer<Source> missing) {
        Image kernel = mapping.image();
        try (BuildSearch search = new BuildSearch(mapping, options.symbolizer)) {
            if (options.vmlinux != null) {
                search.offerTrusted(options.vmlinux);
            }
            if (options.root != null) {
                search.addRoot(options.root);
                search.offerTrusted(options.root.resolve("vmlinux"));
            }
            String release = kernel.release();
            if (release != null && kernel.buildId() != null) {
                Path root = options.root != null ? options.root : Path.of("/");
                for (Path place : InstalledKernels.vmlinuxPaths(root, release)) {
                    search.offerTrusted(place);
                }
            }
            search.offerCaches(recorded.caches);
            Binary binary = search.open((_, _, symbolizer) -> slid(kernel.anchor(), symbolizer));
            if (binary == null) {
                missing.accept(search.failure());
            }
            return binary;
        }
    }

    private static Placement slid(KernelAnchor anchor, Symbolizer symbolizer) {
        List<Symbol> symbols = symbolizer.symbolsNamed(anchor.symbol());
        long linked;
        if (!symbols.isEmpty()) {
            linked = symbols.getFirst().address();
        } else if (anchor.symbol().equals("_text") && !symbolizer.segments().isEmpty()) {
            linked = symbolizer.segments().getFirst().address();
        } else {
            throw new InputException(
                    symbolizer.binary().path(), "has no symbol " + anchor.symbol() + " to give the KASLR offset");
        }
        long slide = anchor.address() - linked;
        return (_, address) -> OptionalLong.of(address - slide);
    }

    /** Asks the second source for the addresses that the first has no frames for. */
    private record Either(Source first, Source second) implements Source {
        @Override
        public List<Location> resolve(Mapping mapping, long[] addresses) {
            List<Location> locations = new ArrayList<>(first.resolve(mapping, addresses));
            locations.replaceAll(found -> found.reason() == null
                    ? found
                    : second.resolve(mapping, new long[] {found.address()}).getFirst());
            return locations;
        }

        @Override
        public Coverage coverage() {
            return first.coverage();
        }

        @Override
        public void close() {
            first.close();
        }
    }
}
