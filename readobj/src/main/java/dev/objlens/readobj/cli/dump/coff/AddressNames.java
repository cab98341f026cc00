package dev.objlens.readobj.cli.dump.coff;

import dev.objlens.common.coff.Coff;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.CoffRelocations;
import dev.objlens.common.coff.CoffSection;
import dev.objlens.common.coff.CoffSymbols;
import dev.objlens.readobj.cli.dump.print.Dump;
import dev.objlens.readobj.cli.dump.print.OutputGuard;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Names the addresses in a COFF file's unwind tables: in an image by their symbols, in an object by their relocations. */
final class AddressNames {
    private static final int IMAGE_SYM_CLASS_LABEL = 6;

    /** A place in a section. */
    record Place(CoffSection section, long offset) {}

    private final CoffFile file;
    private final CoffSymbols symbols;
    /** The symbol of each relocation, by the {@link #key} of its place. Sections are added when first asked for. */
    private final Map<Long, Long> relocated = new HashMap<>();

    private final BitSet sectionsRead = new BitSet();
    /** The symbol to show for each place that has one, by {@link #key}. */
    private final TreeMap<Long, Long> defined = new TreeMap<>();

    /** Of an image, the first function at each place. */
    private final Map<Long, Long> functions = new HashMap<>();

    private final Dump dump;

    AddressNames(Dump dump, CoffFile file) {
        this.dump = dump;
        this.file = file;
        this.symbols = file.symbols();
        Set<Long> external = new HashSet<>();
        while (symbols.next()) {
            long index = symbols.index();
            long key = key(symbols.sectionNumber(), symbols.value());
            // An image shows the first symbol at an address; an object the first external one, or else the last.
            if (!file.isRelocatable()) {
                defined.putIfAbsent(key, index);
                if (symbols.isFunction()) {
                    functions.putIfAbsent(key, index);
                }
            } else if (!isAnonymous() && !external.contains(key)) {
                defined.put(key, index);
                if (symbols.storageClass() == Coff.IMAGE_SYM_CLASS_EXTERNAL) {
                    external.add(key);
                }
            }
        }
    }

    /** Returns where the 32-bit address that is stored at a place points, or null if that is in no section. */
    @Nullable
    Place target(Place field, long stored) {
        Long symbol = relocationAt(field);
        if (symbol != null) {
            int number = symbols.moveTo(symbol).sectionNumber();
            boolean isDefined = number > 0 && number <= file.sectionHeaders().size();
            return isDefined ? new Place(file.sectionHeaders().get(number - 1), symbols.value() + stored) : null;
        }
        dump.limit.spend(file.sectionHeaders().size());
        for (CoffSection section : file.sectionHeaders()) {
            if (Long.compareUnsigned(stored - section.virtualAddress(), section.virtualSize()) < 0) {
                return new Place(section, stored - section.virtualAddress());
            }
        }
        return null;
    }

    /** Spells a stored address. The end of a range is not named after what follows the range. */
    String spell(Place field, long stored, boolean isEnd) {
        Long symbol = relocationAt(field);
        if (symbol == null) {
            Place place = target(field, stored);
            Long index = place == null ? null : defined.get(key(place.section.index() + 1, place.offset));
            return (index == null ? "" : symbols.moveTo(index).name() + " ") + "("
                    + hex(file.header().imageBase() + stored) + ")";
        }
        symbols.moveTo(symbol);
        return withDistance(moveToBetterSymbol(stored, isEnd), field.offset);
    }

    /** Spells a stored address as llvm-readobj does for ARM64, where only the address of code seeks a better symbol. */
    String spellForArm(Place field, long stored, boolean isCode) {
        Long symbol = relocationAt(field);
        if (symbol != null) {
            long address = symbols.moveTo(symbol).value() + stored;
            return withDistance(isCode ? moveToBetterSymbol(stored, false) : stored, address);
        }
        Place place = target(field, stored);
        Long index =
                place == null ? null : (isCode ? functions : defined).get(key(place.section.index() + 1, place.offset));
        long address = file.header().imageBase() + stored;
        return index == null ? hex(address) : symbols.moveTo(index).name() + " (" + hex(address) + ")";
    }

    /** Moves from a section's symbol or a label to the nearest symbol with a name, and returns the distance from that. */
    private long moveToBetterSymbol(long distance, boolean isEnd) {
        long start = key(symbols.sectionNumber(), symbols.value());
        Map.Entry<Long, Long> better = isAnonymous() ? defined.floorEntry(start + distance - (isEnd ? 1 : 0)) : null;
        if (better == null || better.getKey() < start) {
            return distance;
        }
        symbols.moveTo(better.getValue());
        return start + distance - better.getKey();
    }

    private String withDistance(long distance, long inBrackets) {
        return symbols.name() + (distance == 0 ? "" : " +" + hex(distance)) + " (" + hex(inBrackets) + ")";
    }

    /** Tells whether the cursor's symbol is a section's or a label, which says less than a function's. */
    private boolean isAnonymous() {
        return symbols.storageClass() == IMAGE_SYM_CLASS_LABEL
                || (symbols.storageClass() == Coff.IMAGE_SYM_CLASS_STATIC && symbols.auxiliaryCount() > 0);
    }

    private @Nullable Long relocationAt(Place field) {
        int index = field.section.index();
        if (!sectionsRead.get(index)) {
            sectionsRead.set(index);
            for (CoffRelocations entry = file.relocations(field.section); entry.next(); ) {
                dump.limit.spend(OutputGuard.FAULT_BYTES);
                relocated.putIfAbsent(key(index + 1, entry.offset()), entry.symbol());
            }
        }
        return relocated.get(key(index + 1, field.offset));
    }

    /** Packs a section's number and an offset, so that keys sort by section and then by offset. */
    private static long key(int sectionNumber, long offset) {
        return ((long) sectionNumber << 32) + offset;
    }

    static String hex(long value) {
        return "0x" + Long.toHexString(value).toUpperCase(Locale.ROOT);
    }
}
