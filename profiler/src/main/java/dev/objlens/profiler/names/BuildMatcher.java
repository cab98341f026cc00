package dev.objlens.profiler.names;

import dev.objlens.profiler.samples.FrameStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions that are the same in several builds of a module. Addresses and line numbers move from build to
 * build, so it goes by names, by the base names of source files, and by the order of namesakes within a file.
 */
final class BuildMatcher {
    /** The evidence that two functions are the same, from the strongest down. */
    private enum Evidence {
        IDENTITY_IN_SAME_BUILD,
        /** As many functions of that name are in that file on both sides, and they pair up in order. */
        NAME_AND_FILE,
        NAME_AND_LINE,
        /** It has moved to another file, or one side has no debug data. */
        NAME,
        /** Its signature has changed, or GCC spells it in full on one side only. */
        SHORT_NAME_AND_FILE
    }

    private final FrameStyle style;

    /** The distinct functions of the module's builds so far, by short name. */
    private final Map<@Nullable String, List<SampledFunction>> known = new HashMap<>();

    private BuildMatcher(FrameStyle style) {
        this.style = style;
    }

    /** Sets {@code sameAs} of each function that an earlier build has too. */
    static void match(List<SampledBuild> builds, boolean isOfSeveralInputs, FrameStyle style) {
        if (isOfSeveralInputs) {
            findStableNames(builds);
        }
        pairRenamedModules(builds);
        Map<String, List<SampledBuild>> byModule = new HashMap<>();
        for (SampledBuild build : builds) {
            byModule.computeIfAbsent(build.module, _ -> new ArrayList<>()).add(build);
        }
        for (List<SampledBuild> ofModule : byModule.values()) {
            if (ofModule.size() > 1) {
                BuildMatcher matcher = new BuildMatcher(style);
                ofModule.forEach(matcher::add);
            }
        }
    }

    private static void findStableNames(List<SampledBuild> builds) {
        for (SampledBuild build : builds) {
            for (SampledFunction function : build.functions) {
                function.stableRustName = function.name == null ? null : RustHashes.stableName(function.name);
            }
        }
    }

    /**
     * People compare {@code app.old} with {@code app.new}. A module that only the base has takes the name of a module
     * that only the other side has, if most of the functions of the smaller one are in both.
     */
    private static void pairRenamedModules(List<SampledBuild> builds) {
        if (builds.isEmpty() || !builds.getLast().isOfBase) {
            return;
        }
        Map<String, Set<String>> current = new LinkedHashMap<>();
        Map<String, Set<String>> base = new LinkedHashMap<>();
        for (SampledBuild build : builds) {
            Set<String> names = (build.isOfBase ? base : current).computeIfAbsent(build.module, _ -> new HashSet<>());
            for (SampledFunction function : build.functions) {
                if (function.name != null) {
                    names.add(Objects.requireNonNullElse(function.stableRustName, function.name));
                }
            }
        }
        base.keySet().removeIf(module -> current.remove(module) != null);
        Map<String, String> newNames = new HashMap<>();
        base.forEach((module, names) -> newNames.put(module, closest(module, names, current)));
        for (SampledBuild build : builds) {
            build.module = build.isOfBase ? newNames.getOrDefault(build.module, build.module) : build.module;
        }
    }

    private static String closest(String module, Set<String> names, Map<String, Set<String>> others) {
        String closest = module;
        int most = 0;
        for (Map.Entry<String, Set<String>> other : others.entrySet()) {
            Set<String> smaller = names.size() < other.getValue().size() ? names : other.getValue();
            int shared = 0;
            for (String name : smaller) {
                shared += names.contains(name) && other.getValue().contains(name) ? 1 : 0;
            }
            if (shared > most && 2 * shared >= smaller.size()) {
                most = shared;
                closest = other.getKey();
            }
        }
        return closest;
    }

    private void add(SampledBuild build) {
        Map<@Nullable String, List<SampledFunction>> groups = new HashMap<>();
        for (SampledFunction function : build.functions) {
            if (function.sameAs == null) {
                String name = function.stableRustName != null ? function.stableRustName : function.name;
                String brief = name == null ? null : style.shortName(name);
                groups.computeIfAbsent(brief, _ -> new ArrayList<>()).add(function);
            }
        }
        groups.forEach((brief, newcomers) -> {
            List<SampledFunction> earlier = known.computeIfAbsent(brief, _ -> new ArrayList<>());
            Set<SampledFunction> taken = new HashSet<>();
            for (Evidence evidence : Evidence.values()) {
                // A Rust name without its hashes says more than a short name, which has lost the generic arguments too.
                if (evidence == Evidence.SHORT_NAME_AND_FILE && !newcomers.isEmpty()) {
                    RustHashes.pair(newcomers, earlier, taken);
                    newcomers.removeIf(function -> function.sameAs != null);
                }
                if (!newcomers.isEmpty() && taken.size() < earlier.size()) {
                    pair(newcomers, earlier, taken, evidence);
                    newcomers.removeIf(function -> function.sameAs != null);
                }
            }
            earlier.addAll(newcomers);
        });
    }

    private static void pair(
            List<SampledFunction> newcomers, List<SampledFunction> earlier, Set<SampledFunction> taken, Evidence by) {
        Map<List<?>, List<SampledFunction>> candidates = grouped(earlier, taken, by);
        grouped(newcomers, taken, by).forEach((key, these) -> {
            List<SampledFunction> those = candidates.getOrDefault(key, List.of());
            if (these.size() == those.size() && (these.size() == 1 || by == Evidence.NAME_AND_FILE)) {
                these.sort(SampledFunction::compareByPlace);
                those.sort(SampledFunction::compareByPlace);
                for (int i = 0; i < these.size(); i++) {
                    if (mayBeSame(these.get(i), those.get(i), by)) {
                        these.get(i).sameAs = those.get(i);
                        taken.add(those.get(i));
                    }
                }
            }
        });
    }

    private static Map<List<?>, List<SampledFunction>> grouped(
            List<SampledFunction> functions, Set<SampledFunction> taken, Evidence by) {
        Map<List<?>, List<SampledFunction>> groups = new HashMap<>();
        for (SampledFunction function : functions) {
            if (!taken.contains(function)) {
                String path = function.file();
                String file = path == null ? null : ShortPaths.lastParts(path, 1);
                List<?> key = switch (by) {
                    case IDENTITY_IN_SAME_BUILD -> Arrays.asList(hexOf(function.build), function.identity);
                    case NAME_AND_FILE -> Arrays.asList(function.name, file);
                    case NAME_AND_LINE -> Arrays.asList(function.name, file, function.line());
                    case NAME -> Arrays.asList(function.name);
                    case SHORT_NAME_AND_FILE -> Arrays.asList(file);
                };
                groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(function);
            }
        }
        return groups;
    }

    private static boolean mayBeSame(SampledFunction one, SampledFunction other, Evidence by) {
        boolean areIdentified = one.identity != null && other.identity != null;
        boolean isSameBuild = one.build.isSameBuild(other.build);
        if (by == Evidence.IDENTITY_IN_SAME_BUILD) {
            return isSameBuild && areIdentified;
        }
        // A pprof file has a lambda or a static function under its symbol, where the debug data has its plain name.
        boolean isSameDeclaration = one.line() != 0
                && one.line() == other.line()
                && Objects.equals(one.file(), other.file())
                && one.name != null
                && FrameStyle.mayBeMangled(one.name)
                && one.name.equals(other.name);
        if (isSameBuild && areIdentified && (one.line() == 0) == (other.line() == 0) && !isSameDeclaration) {
            // Their identities compare, and differ.
            return false;
        }
        return switch (by) {
            // Two static functions of C may well have one name; a mangled name includes the scopes and types.
            case NAME -> one.line() == 0 || other.line() == 0 || hasGlobalMangledName(one);
            case SHORT_NAME_AND_FILE -> one.file() != null;
            default -> true;
        };
    }

    private static boolean hasGlobalMangledName(SampledFunction function) {
        String name = function.name;
        return name != null && FrameStyle.mayBeMangled(name) && !name.startsWith("_ZL") && !name.contains("_GLOBAL__N");
    }

    private static @Nullable String hexOf(SampledBuild build) {
        return build.id == null ? null : build.id.hex();
    }
}
