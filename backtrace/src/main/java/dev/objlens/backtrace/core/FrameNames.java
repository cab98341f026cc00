package dev.objlens.backtrace.core;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.objlens.addr2line.Frame;
import dev.objlens.backtrace.core.DumpedCode.LoadedModule;
import dev.objlens.backtrace.core.ThreadStacks.Walk;
import dev.objlens.backtrace.model.AddressKind;
import dev.objlens.backtrace.model.CallStack;
import dev.objlens.backtrace.model.CrashModule;
import dev.objlens.backtrace.model.MissingModule;
import dev.objlens.backtrace.model.StackFrame;
import dev.objlens.backtrace.model.StackFrame.Unknown;
import dev.objlens.backtrace.model.UsedBinary;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.core.CoreModule;
import dev.objlens.profiler.Coverage;
import dev.objlens.profiler.Location;
import dev.objlens.profiler.MappedCode;
import dev.objlens.profiler.Mapping;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Names the frames of all stacks: each distinct address once, and several modules at a time. */
final class FrameNames {
    /** A distinct frame. */
    private static final class Site {
        final long address;
        final AddressKind kind;
        final @Nullable LoadedModule loaded;
        List<Frame> functions = List.of();

        @Nullable
        StackFrame frame;

        Site(long address, AddressKind kind, @Nullable LoadedModule loaded) {
            this.address = address;
            this.kind = kind;
            this.loaded = loaded;
        }
    }

    private final DumpedCode code;
    private final Resources resources;

    private final Map<AddressKind, LongObjectHashMap<Site>> sites = new EnumMap<>(AddressKind.class);

    private final Map<Mapping, List<Site>> byMapping = new LinkedHashMap<>();
    private final Map<CrashModule, MissingModule> missing = new LinkedHashMap<>();

    FrameNames(DumpedCode code, Resources resources) {
        this.code = code;
        this.resources = resources;
    }

    List<CallStack> of(List<Walk> walks) {
        List<Site[]> placed = new ArrayList<>();
        for (Walk walk : walks) {
            placed.add(sitesOf(walk));
        }
        List<Map.Entry<Mapping, List<Site>>> batches = new ArrayList<>(byMapping.entrySet());
        resources.forEach(
                batches.size(),
                () -> index ->
                        resolve(batches.get(index).getKey(), batches.get(index).getValue()));
        List<CallStack> stacks = new ArrayList<>();
        for (int i = 0; i < walks.size(); i++) {
            Walk walk = walks.get(i);
            List<StackFrame> frames = new ArrayList<>(walk.addresses.length);
            for (Site site : placed.get(i)) {
                site.frame = site.frame != null ? site.frame : frameOf(site);
                frames.add(site.frame);
            }
            stacks.add(new CallStack(
                    "core",
                    0,
                    null,
                    List.copyOf(walk.threads),
                    walk.crashed,
                    Collections.unmodifiableList(frames),
                    whyCut(walk, frames.getLast())));
        }
        return stacks;
    }

    /** Returns the modules whose frames got no names or no lines. */
    List<MissingModule> missing() {
        return List.copyOf(missing.values());
    }

    private Site[] sitesOf(Walk walk) {
        Site[] found = new Site[walk.addresses.length];
        for (int i = 0; i < found.length; i++) {
            found[i] = site(walk.addresses[i], walk.kinds[i]);
        }
        return found;
    }

    private Site site(long address, AddressKind kind) {
        LongObjectHashMap<Site> known = sites.computeIfAbsent(kind, _ -> new LongObjectHashMap<>());
        Site site = known.get(address);
        if (site == null) {
            long lookup = kind.lookupAddress(address);
            site = new Site(address, kind, code.moduleAt(lookup));
            known.put(address, site);
            Mapping mapping = site.loaded == null ? null : site.loaded.mappingAt(lookup);
            if (mapping != null) {
                byMapping.computeIfAbsent(mapping, _ -> new ArrayList<>()).add(site);
            }
        }
        return site;
    }

    private void resolve(Mapping mapping, List<Site> batch) {
        long[] addresses = new long[batch.size()];
        for (int i = 0; i < addresses.length; i++) {
            addresses[i] = batch.get(i).kind.lookupAddress(batch.get(i).address);
        }
        List<Location> locations = code.resolver.resolve(mapping, addresses);
        for (int i = 0; i < addresses.length; i++) {
            batch.get(i).functions = locations.get(i).frames();
        }
    }

    private StackFrame frameOf(Site site) {
        OptionalLong address = OptionalLong.of(site.address);
        LoadedModule loaded = site.loaded;
        if (loaded == null) {
            return new StackFrame(
                    address, site.kind, null, OptionalLong.empty(), null, true, null, List.of(), Unknown.NO_MODULE);
        }
        CoreModule module = loaded.module;
        CrashModule named = new CrashModule(module.path(), module.buildId());
        long lookup = site.kind.lookupAddress(site.address);
        Mapping mapping = loaded.mappingAt(lookup);
        MappedCode file = loaded.code;
        OptionalLong link = file == null || mapping == null ? OptionalLong.empty() : file.linkAddress(mapping, lookup);
        if (link.isPresent()) {
            link = OptionalLong.of(link.getAsLong() + site.address - lookup);
        } else if (module.loadBias().isPresent()) {
            link = OptionalLong.of(site.address - module.loadBias().getAsLong());
        }
        if (file == null) {
            missing.putIfAbsent(named, new MissingModule(named, loaded.whyMissing));
            return new StackFrame(address, site.kind, named, link, null, true, null, List.of(), Unknown.MODULE_MISSING);
        }
        // No distribution has debug data for the vDSO.
        if (mapping != null && !module.path().equals(CoreModule.VDSO) && !missing.containsKey(named)) {
            noteLackOfLines(site, named, mapping);
        }
        UsedBinary used = new UsedBinary(file.binary().path().toString(), loaded.evidence);
        Unknown unknown = site.functions.isEmpty() ? Unknown.NOT_COVERED : null;
        return new StackFrame(address, site.kind, named, link, null, true, used, site.functions, unknown);
    }

    private void noteLackOfLines(Site site, CrashModule module, Mapping mapping) {
        if (site.functions.isEmpty() || site.functions.getFirst().line() == 0) {
            Coverage coverage = code.resolver.coverage(mapping);
            if (coverage.level() != Coverage.Level.DEBUG_DATA) {
                missing.put(module, new MissingModule(module, coverage.detail()));
            }
        }
    }

    private static @Nullable String whyCut(Walk walk, StackFrame last) {
        String module = last.module() == null
                ? "this code"
                : Objects.requireNonNull(last.module()).name();
        return switch (walk.end) {
            case COMPLETE -> null;
            case MEMORY_MISSING -> "the dump lacks the memory of the next frame";
            case BINARY_MISSING ->
                last.binary() == null
                        ? "the file of " + module + " is needed to go on"
                        : "only the debug data of " + module + " was found, and its unwind tables are in the binary";
            case NO_CFI -> module + " has no call frame information here, and the frame pointer leads to no caller";
            case BAD_CFI -> "the call frame information of " + module + " is damaged";
            case REGISTER_MISSING -> "the next frame depends on a register whose value is lost";
            case BAD_STACK -> "the stack holds no valid return address, so it may have been overwritten";
            case TOO_DEEP ->
                "it has more frames than the dump has room for, or than the limit of " + ThreadStacks.DEPTH_LIMIT;
        };
    }
}
