package dev.objlens.stackmap;

import static dev.objlens.stackmap.StackMapFunction.UNKNOWN;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import dev.objlens.common.object.SymbolVisitor;
import dev.objlens.common.util.UnsignedKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sections, names and extents of the functions at a list of addresses, whose indexes are called slots. */
final class CodeMap implements SymbolVisitor {
    /** The parts of a {@link StackMapFunction} that come from the file around the table. */
    record Place(long address, @Nullable String section, List<String> names, long maxSize) {}

    /** A symbol, linked to the one that was met before it at the same address. */
    private record Name(
            int rank,
            boolean sizeless,
            Bytes table,
            long offset,
            @Nullable Name next) {}

    private final boolean relocatable;
    private final Section[] sections;
    private final long[] sectionStarts;
    private final long[] addresses;
    private final long[] starts;
    private final @Nullable Name[] names;
    private final long[] sizes;
    /** The distance to the next function or data, or 0 if none follows. */
    private final long[] gaps;

    /** Whether the file gives sizes, so that a function without one is empty and only shares an address. */
    private boolean sizesStated;

    CodeMap(ObjectFile file, long[] addresses) {
        this.relocatable = file.isRelocatable();
        List<Section> code = new ArrayList<>();
        for (Section section : file.sections()) {
            if (section.kind() == Section.Kind.CODE && section.size() != 0) {
                code.add(section);
            }
        }
        code.sort((a, b) -> Long.compareUnsigned(a.address(), b.address()));
        this.sections = code.toArray(new Section[0]);
        this.sectionStarts = new long[sections.length];
        Arrays.setAll(sectionStarts, i -> sections[i].address());
        this.addresses = addresses;
        this.starts = distinctSorted(addresses);
        this.names = new Name[starts.length];
        this.sizes = new long[starts.length];
        this.gaps = new long[starts.length];
        for (int i = 1; i < starts.length; i++) {
            gaps[i - 1] = starts[i] - starts[i - 1];
        }
        file.forEachSymbol(this);
    }

    @Override
    public void visit(long address, long size, Kind kind, Binding binding, Bytes table, long nameOffset) {
        sizesStated |= kind == Kind.FUNCTION && size != 0;
        int function = UnsignedKeys.floor(starts, starts.length, address);
        if (function < 0 || kind == Kind.FILE) {
            return;
        }
        long distance = address - starts[function];
        if (distance == 0) {
            int rank =
                    (kind == Kind.FUNCTION ? 3 : 0) + (binding == Binding.GLOBAL ? 2 : binding == Binding.WEAK ? 1 : 0);
            names[function] = new Name(rank, kind == Kind.FUNCTION && size == 0, table, nameOffset, names[function]);
            sizes[function] = Math.max(sizes[function], size);
        } else if (kind != Kind.LABEL && (gaps[function] == 0 || UnsignedKeys.below(distance, gaps[function]))) {
            gaps[function] = distance;
        }
    }

    /** Returns a function's address as users know it, rather than among the file's placed sections. */
    long statedAddress(int slot) {
        long address = addresses[slot];
        Section section = sectionAt(address);
        return section == null ? UNKNOWN : address - section.address() + section.statedAddress();
    }

    Place place(int slot) {
        long address = addresses[slot];
        Section section = sectionAt(address);
        if (section == null) {
            return new Place(UNKNOWN, null, List.of(), UNKNOWN);
        }
        int function = UnsignedKeys.floor(starts, starts.length, address);
        long size = sizes[function];
        if (size == 0) {
            size = section.address() + section.size() - address;
            size = gaps[function] != 0 && UnsignedKeys.below(gaps[function], size) ? gaps[function] : size;
        }
        return new Place(statedAddress(slot), relocatable ? section.name() : null, spell(names[function]), size);
    }

    private @Nullable Section sectionAt(long address) {
        int index = UnsignedKeys.floor(sectionStarts, sectionStarts.length, address);
        return index >= 0 && sections[index].contains(address) ? sections[index] : null;
    }

    private List<String> spell(@Nullable Name last) {
        if (last != null && last.next() == null && !last.sizeless()) {
            return List.of(last.table().string(last.offset()));
        }
        List<Name> all = new ArrayList<>();
        for (Name name = last; name != null; name = name.next()) {
            if (!(sizesStated && name.sizeless())) {
                all.add(name);
            }
        }
        List<Name> ranked = new ArrayList<>(all.reversed());
        ranked.sort((a, b) -> b.rank() - a.rank());
        // An exported function is in two tables.
        Set<String> spelled = new LinkedHashSet<>();
        for (Name name : ranked) {
            spelled.add(name.table().string(name.offset()));
        }
        return List.copyOf(spelled);
    }

    private static long[] distinctSorted(long[] addresses) {
        long[] sorted = new long[addresses.length];
        int count = 0;
        for (int index : UnsignedKeys.order(addresses, addresses.length)) {
            if (count == 0 || sorted[count - 1] != addresses[index]) {
                sorted[count++] = addresses[index];
            }
        }
        return Arrays.copyOf(sorted, count);
    }
}
