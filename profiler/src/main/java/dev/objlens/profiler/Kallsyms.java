package dev.objlens.profiler;

import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import dev.objlens.profiler.Location.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A list in the format of {@code /proc/kallsyms} or {@code System.map}. A symbol has no size: it ends at the next. */
final class Kallsyms {
    private static final Set<String> ENDS_OF_CODE = Set.of("_etext", "_einittext");
    private static final int PAGE = 4096;
    private static final int PLT_LIMIT = 16 * PAGE;

    /** How many of the names at one address are tried. */
    private static final int ALIAS_LIMIT = 256;

    /** What follows an address: a type, a name and perhaps a module in brackets. */
    private record Entry(boolean isCode, String name, String module) {}

    private final String file;
    private final KallsymsLines lines;
    private final long[] addresses;
    private final Map<String, Long> searched = new ConcurrentHashMap<>();

    Kallsyms(String file, KallsymsLines lines) {
        this.file = file;
        this.lines = lines;
        this.addresses = lines.addresses;
    }

    /** Returns the addresses of a module's functions, without those that share a name. */
    Map<String, Long> functionsOf(String module) {
        Map<String, Long> functions = new HashMap<>();
        Set<String> repeated = new HashSet<>();
        for (int index : lines.endingIn("[" + module + "]").toArray()) {
            Entry entry = entry(index);
            if (entry.isCode() && functions.put(entry.name(), addresses[index]) != null) {
                repeated.add(entry.name());
            }
        }
        functions.keySet().removeAll(repeated);
        return functions;
    }

    /** Returns 0 if there is no such symbol. */
    long addressOf(String symbol) {
        return searched.computeIfAbsent(symbol, lines::addressOf);
    }

    /** Answers for the boot that the list is from: for its kernel and all its modules. */
    Source asItStands() {
        return new View(0, null, true);
    }

    /** Answers for the kernel alone, in a boot that had a symbol at an address. */
    Source kernelAt(String symbol, long address) {
        long listed = addressOf(symbol);
        if (listed == 0) {
            throw new InputException(file, "has no symbol " + symbol + " to give the KASLR offset");
        }
        return new View(address - listed, "", address == listed);
    }

    /** Answers for a module, if it was loaded where the list has it. */
    Source module(Image module) {
        Image kernel = module.parent();
        boolean isSameBoot = kernel != null
                && addressOf(kernel.anchor().symbol()) == kernel.anchor().address();
        return new View(0, ImageNames.kernelModuleName(module.name()), isSameBoot);
    }

    private Entry entry(int index) {
        String line = lines.rest(index);
        int bracket = line.endsWith("]") ? line.lastIndexOf('[') : -1;
        if (bracket >= 0 && bracket < 2) {
            return new Entry(false, "", "");
        }
        String name = line.substring(1, bracket < 0 ? line.length() : bracket).strip();
        boolean isCode = "tTwW".indexOf(line.charAt(0)) >= 0 && !ENDS_OF_CODE.contains(name) && !isMappingSymbol(name);
        return new Entry(isCode, name, bracket < 0 ? "" : line.substring(bracket + 1, line.length() - 1));
    }

    /** Arm's and RISC-V's assemblers mark where code and data start with "$x", "$d" and the like, which modules keep. */
    private static boolean isMappingSymbol(String name) {
        return name.startsWith("$");
    }

    private final class View implements Source {
        private final long slide;

        /** Whose symbols count: a module's, with "" the kernel's, and with null everyone's. */
        private final @Nullable String owner;

        /** Whether the kernel lay where the list has it, which with KASLR shows that the list is of that boot. */
        private final boolean isSameBoot;

        View(long slide, @Nullable String owner, boolean isSameBoot) {
            this.isSameBoot = isSameBoot;
            this.slide = slide;
            this.owner = owner;
        }

        @Override
        public List<Location> resolve(Mapping mapping, long[] wanted) {
            if (owner != null && !owner.isEmpty() && !startsAt(owner, mapping.start())) {
                return new Missing(Reason.NOT_FOUND, "").resolve(mapping, wanted);
            }
            return Source.each(wanted, address -> locate(mapping, address));
        }

        @Override
        public Coverage coverage() {
            return Coverage.SYMBOLS;
        }

        private boolean startsAt(String module, long start) {
            int first = UnsignedKeys.floor(addresses, addresses.length, start - 1) + 1;
            // On arm64 a module may start with its PLT, which has no symbol and can take several pages.
            boolean followsPlt = isSameBoot
                    && first < addresses.length
                    && isMappingSymbol(entry(first).name());
            return first < addresses.length
                    && UnsignedKeys.below(addresses[first] - start, followsPlt ? PLT_LIMIT : PAGE)
                    && entry(first).module().equals(module)
                    && (first == 0
                            || !entry(first - 1).isCode()
                            || !entry(first - 1).module().equals(module));
        }

        private Location locate(Mapping mapping, long address) {
            int last = UnsignedKeys.floor(addresses, addresses.length, address - slide);
            // Of the names of one address the last counts, as in perf.
            for (int i = last; i >= Math.max(last - ALIAS_LIMIT, 0) && addresses[i] == addresses[last]; i--) {
                Entry entry = entry(i);
                if (ENDS_OF_CODE.contains(entry.name())) {
                    break;
                }
                long offset = address - slide - addresses[i];
                if (entry.isCode() && (owner == null || owner.equals(entry.module())) && reaches(last, entry, offset)) {
                    return Location.ofSymbol(address, mapping, entry.name(), addresses[i], offset);
                }
            }
            return Location.missing(address, mapping, Reason.NOT_COVERED);
        }

        /**
         * Tells whether a symbol extends to an offset. The last one of the kernel or of a module has no successor to end it,
         * so it gets one page, unless a module's mapping bounds it.
         */
        private boolean reaches(int index, Entry entry, long offset) {
            return !(owner == null || owner.isEmpty())
                    || UnsignedKeys.below(offset, PAGE)
                    || (index + 1 < addresses.length
                            && entry(index + 1).module().equals(entry.module()));
        }
    }
}
