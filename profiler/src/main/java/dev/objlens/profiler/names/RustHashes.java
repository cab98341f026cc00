package dev.objlens.profiler.names;

import dev.objlens.common.demangle.Demangler;
import dev.objlens.common.text.Hex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the Rust functions of two builds whose symbols differ only in their hashes. These change with the compiler, the
 * flags and the versions of crates.
 *
 * <p>In the legacy mangling, the hash is all that tells the instances of a generic function apart. Where it has changed,
 * nothing says which instance is which, so they are compared as one function.
 */
final class RustHashes {
    private static final int DIGITS = 16;
    private static final String MANGLED_MARK = "17h";
    private static final String DEMANGLED_MARK = "::h";

    private RustHashes() {}

    /** Returns a Rust symbol, mangled or not, demangled and without its hashes; or null if the name has none. */
    static @Nullable String stableName(String name) {
        String stable = name.startsWith("_R") || isLegacySymbol(name) ? Demangler.demangle(name) : withoutSuffix(name);
        return stable.equals(name) ? null : stable;
    }

    /** Removes the "::h" and 16 hex digits that some demanglers leave at the end of a name. */
    static String withoutSuffix(String name) {
        int mark = name.length() - DIGITS - DEMANGLED_MARK.length();
        return mark > 0 && hasHashAt(name, mark, DEMANGLED_MARK) ? name.substring(0, mark) : name;
    }

    /** Pairs the functions of a build with those of earlier builds that are not yet {@code taken}, and takes those. */
    static void pair(List<SampledFunction> newcomers, List<SampledFunction> earlier, Set<SampledFunction> taken) {
        SampledBuild build = newcomers.getFirst().build;
        List<SampledFunction> candidates = new ArrayList<>(earlier);
        candidates.removeIf(function -> taken.contains(function) || function.build.isSameBuild(build));
        Map<String, NavigableMap<Integer, List<SampledFunction>>> known = byNameAndLine(candidates);
        byNameAndLine(newcomers).forEach((name, these) -> {
            NavigableMap<Integer, List<SampledFunction>> those = known.getOrDefault(name, new TreeMap<>());
            // The closures of a function share a name. Their lines may have moved, but they keep their order.
            List<List<SampledFunction>> inOrder = new ArrayList<>(those.values());
            int index = 0;
            for (Map.Entry<Integer, List<SampledFunction>> atLine : these.entrySet()) {
                List<SampledFunction> same =
                        these.size() == those.size() ? inOrder.get(index++) : those.get(atLine.getKey());
                if (same != null) {
                    join(atLine.getValue(), same);
                    taken.addAll(same);
                }
            }
        });
    }

    private static boolean isLegacySymbol(String name) {
        return name.startsWith("_ZN") && hasHashAt(name, name.lastIndexOf(MANGLED_MARK), MANGLED_MARK);
    }

    private static boolean hasHashAt(String name, int at, String mark) {
        int digits = at + mark.length();
        return name.startsWith(mark, at)
                && digits + DIGITS <= name.length()
                && Hex.isNumber(name, digits, digits + DIGITS);
    }

    private static Map<String, NavigableMap<Integer, List<SampledFunction>>> byNameAndLine(
            List<SampledFunction> functions) {
        Map<String, NavigableMap<Integer, List<SampledFunction>>> groups = new HashMap<>();
        for (SampledFunction function : functions) {
            if (function.stableRustName != null) {
                groups.computeIfAbsent(function.stableRustName, _ -> new TreeMap<>())
                        .computeIfAbsent(function.line(), _ -> new ArrayList<>())
                        .add(function);
            }
        }
        return groups;
    }

    private static void join(List<SampledFunction> newcomers, List<SampledFunction> earlier) {
        SampledFunction joined = earlier.getFirst().representative();
        joined.hasSeveralHashes = true;
        for (SampledFunction function : earlier) {
            if (!function.representative().equals(joined)) {
                function.representative().sameAs = joined;
            }
        }
        newcomers.forEach(function -> function.sameAs = joined);
    }
}
