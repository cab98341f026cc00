package dev.objlens.profiler;

import dev.objlens.addr2line.Symbol;
import dev.objlens.addr2line.Symbolizer;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.Location.Reason;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Opens the kernel and its modules: from their ELF files where those are found, and else from a list of symbols. */
final class KernelOpener {
    private static final Path RUNNING = Path.of("/proc/kallsyms");
    private static final List<String> VMLINUX_PLACES = List.of(
            "/usr/lib/debug/boot/vmlinux-RELEASE",
            "/usr/lib/debug/lib/modules/RELEASE/vmlinux",
            "/lib/modules/RELEASE/build/vmlinux",
            "/boot/vmlinux-RELEASE");

    private final ResolverOptions options;

    /** The list read last, which a kernel and its modules share. */
    private Map.@Nullable Entry<Path, Kallsyms> recent;

    /** The list that could not be read, which is not worth reading again for each module. */
    private Map.@Nullable Entry<Path, InputException> failed;

    KernelOpener(ResolverOptions options) {
        this.options = options;
    }

    Source openKernel(Image kernel) {
        if (kernel.isLive()) {
            return openRunning();
        }
        Image.Anchor anchor = kernel.anchor();
        if (anchor.address() == 0) {
            return options.kallsyms != null
                    ? kallsyms(options.kallsyms).asItStands()
                    : new Source.Missing(Reason.NOT_FOUND, "its address was not recorded; give that boot's kallsyms");
        }
        Source vmlinux = openVmlinux(kernel);
        if (vmlinux instanceof BinarySource) {
            return vmlinux;
        }
        Kallsyms list = listOf(kernel);
        return list == null ? vmlinux : list.kernelAt(anchor.symbol(), anchor.address());
    }

    Source openModule(Image module) {
        Source file;
        try (BuildSearch search = new BuildSearch(module, options.symbolizer)) {
            // Nothing but a build id shows that the file at a module's path is the one that was loaded.
            if (module.buildId() != null || options.root != null) {
                ImageOpener.offerRecorded(search, module, options);
            }
            file = search.open((elf, _) -> new ModulePlacement(elf));
        }
        Image kernel = module.parent();
        Kallsyms list = file instanceof BinarySource || kernel == null ? null : listOf(kernel);
        return list == null ? file : list.module(moduleName(module.baseName()));
    }

    private static String moduleName(String file) {
        int suffix = file.indexOf(".ko");
        String name = suffix < 0 ? file : file.substring(0, suffix);
        return name.replace("[", "").replace("]", "").replace('-', '_');
    }

    /** One mapping stands for the kernel and all its modules, so the list answers for what vmlinux lacks. */
    private Source openRunning() {
        Kallsyms list = kallsyms(options.kallsyms != null ? options.kallsyms : RUNNING);
        Image kernel = Image.kernel("_text", list.addressOf("_text"), 0)
                .withBuildId(ProcFiles.kernelBuildId())
                .withRelease(ProcFiles.kernelRelease());
        Source vmlinux = openVmlinux(kernel);
        return vmlinux instanceof BinarySource ? new Either(vmlinux, list.asItStands()) : list.asItStands();
    }

    private Source openVmlinux(Image kernel) {
        try (BuildSearch search = new BuildSearch(kernel, options.symbolizer)) {
            if (options.vmlinux != null) {
                search.offerTrusted(options.vmlinux);
            }
            if (options.root != null) {
                search.addRoot(options.root);
                search.offerTrusted(options.root.resolve("vmlinux"));
            }
            String release = kernel.release();
            if (release != null && kernel.buildId() != null) {
                for (String place : VMLINUX_PLACES) {
                    Path root = options.root != null ? options.root : Path.of("/");
                    search.offerTrusted(BuildSearch.under(root, place.replace("RELEASE", release)));
                }
            }
            search.offerCache(options.buildIdCache);
            return search.open((file, symbolizer) ->
                    slid(kernel.anchor(), symbolizer, file.bytes().name()));
        }
    }

    private static BinarySource.Linked slid(Image.Anchor anchor, Symbolizer symbolizer, String file) {
        List<Symbol> symbols = symbolizer.symbolsNamed(anchor.symbol());
        long linked;
        if (!symbols.isEmpty()) {
            linked = symbols.getFirst().address();
        } else if (anchor.symbol().equals("_text") && !symbolizer.segments().isEmpty()) {
            linked = symbolizer.segments().getFirst().address();
        } else {
            throw new InputException(file, "has no symbol " + anchor.symbol() + " to give the KASLR offset");
        }
        long slide = anchor.address() - linked;
        return (_, address) -> OptionalLong.of(address - slide);
    }

    /** Returns the symbols of a recorded kernel, if any list is known to be of its build. */
    private @Nullable Kallsyms listOf(Image kernel) {
        if (options.kallsyms != null) {
            return kallsyms(options.kallsyms);
        }
        BuildId id = kernel.buildId();
        Path entry = BuildSearch.cacheEntry(options.buildIdCache, id);
        if (entry != null && Files.isRegularFile(entry.resolve("kallsyms"))) {
            return kallsyms(entry.resolve("kallsyms"));
        }
        if (options.onlyRoot) {
            return null;
        }
        if (id != null) {
            return kernel.isBuild(ProcFiles.kernelBuildId()) ? kallsyms(RUNNING) : null;
        }
        String release = kernel.release();
        if (!Files.exists(RUNNING) || (release != null && !release.equals(ProcFiles.kernelRelease()))) {
            return null;
        }
        Kallsyms running = kallsyms(RUNNING);
        Image.Anchor anchor = kernel.anchor();
        boolean samePlace = running.addressOf(anchor.symbol()) == anchor.address();
        boolean sameSize = running.addressOf("_etext") - anchor.address() == anchor.textSize();
        return samePlace && (release != null || sameSize) ? running : null;
    }

    private synchronized Kallsyms kallsyms(Path file) {
        if (failed != null && failed.getKey().equals(file)) {
            throw failed.getValue();
        }
        if (recent == null || !recent.getKey().equals(file)) {
            try {
                recent = Map.entry(file, new Kallsyms(file));
            } catch (InputException e) {
                failed = Map.entry(file, e);
                throw e;
            }
        }
        return recent.getValue();
    }

    private record Either(Source first, Source second) implements Source {
        @Override
        public List<Location> resolve(Mapping mapping, long[] addresses) {
            return first.resolve(mapping, addresses).stream()
                    .map(found -> found.reason() == null
                            ? found
                            : second.resolve(mapping, new long[] {found.address()})
                                    .getFirst())
                    .toList();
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
