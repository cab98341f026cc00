package dev.objlens.readobj.relocs;

import dev.objlens.common.demangle.Demangler;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSymbols;
import dev.objlens.readobj.relocs.OverflowReport.Group;
import dev.objlens.readobj.relocs.OverflowReport.Sample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the symbol, and by a map the object, that holds each sample of a linked file, in one pass over either. */
final class SampleOwners {
    private final Map<String, NavigableMap<Long, String>> symbols = new HashMap<>();
    private final Map<String, NavigableMap<Long, String>> objects = new HashMap<>();

    SampleOwners(ElfFile file, Targets targets, @Nullable LinkMap map, List<Group> groups) {
        for (Group group : groups) {
            for (Sample sample : group.samples()) {
                long offset = Objects.requireNonNull(sample.offset());
                symbols.computeIfAbsent(group.source(), _ -> new TreeMap<>()).put(offset, "");
                objects.computeIfAbsent(group.source(), _ -> new TreeMap<>()).put(offset, "");
            }
        }
        for (ElfSymbols cursor = targets.newCursor(); !symbols.isEmpty() && cursor.next(); ) {
            int index = cursor.sectionIndex();
            if (index > 0 && index < file.sectionHeaders().size()) {
                claim(symbols, targets.section(index), cursor.value(), cursor.size(), cursor::name);
            }
        }
        if (map != null) {
            map.forEachSection(place -> claim(
                    objects, place.output(), place.address(), place.size(), () -> TextLines.decode(place.file())));
        }
    }

    Sample complete(Sample sample) {
        String symbol = ownerOf(symbols, sample);
        return new Sample(
                ownerOf(objects, sample),
                sample.section(),
                sample.offset(),
                symbol == null ? null : Demangler.demangle(symbol),
                sample.target() == null ? null : Demangler.demangle(sample.target()),
                sample.value());
    }

    private static void claim(
            Map<String, NavigableMap<Long, String>> owners,
            OutputSection section,
            long address,
            long size,
            Supplier<String> name) {
        NavigableMap<Long, String> offsets = owners.get(section.name());
        long start = address - section.address();
        if (offsets != null && start + size > start) {
            offsets.subMap(start, start + size).replaceAll((_, _) -> name.get());
        }
    }

    private static @Nullable String ownerOf(Map<String, NavigableMap<Long, String>> owners, Sample sample) {
        String owner = Objects.requireNonNull(owners.get(sample.section())).get(sample.offset());
        return owner == null || owner.isEmpty() ? null : owner;
    }
}
