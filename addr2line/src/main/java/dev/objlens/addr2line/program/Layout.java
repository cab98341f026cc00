package dev.objlens.addr2line.program;

import dev.objlens.addr2line.table.RangeMap;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.Section;
import dev.objlens.common.object.Segment;
import dev.objlens.common.util.UnsignedKeys;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which addresses a binary has, and what identifies it. */
public final class Layout {
    private final List<Section> sections;
    private final List<Segment> segments;
    private final int addressSize;
    private final long imageBase;
    private final @Nullable BuildId buildId;

    /** Code before data, each in the file's order, which decides where sections overlap. */
    private final Section[] loaded;

    private final RangeMap byAddress;
    private final RangeMap byStatedAddress;

    // The largest run of linked code, in which nearly every address lies.
    private @Nullable Section main;
    private long mainStart;
    private long mainSize;

    public Layout(
            List<Section> sections,
            List<Segment> segments,
            int addressSize,
            long imageBase,
            @Nullable BuildId buildId) {
        this.sections = sections;
        this.segments = segments;
        this.addressSize = addressSize;
        this.imageBase = imageBase;
        this.buildId = buildId;
        List<Section> ranked = new ArrayList<>();
        Ranges placed = new Ranges();
        Ranges stated = new Ranges();
        for (Section.Kind kind : List.of(Section.Kind.CODE, Section.Kind.DATA)) {
            for (Section section : sections) {
                if (section.kind() == kind) {
                    placed.add(section.address(), section.address() + section.size(), ranked.size());
                    stated.add(section.statedAddress(), section.statedAddress() + section.size(), ranked.size());
                    ranked.add(section);
                }
            }
        }
        loaded = ranked.toArray(new Section[0]);
        byAddress = RangeMap.of(placed);
        byStatedAddress = RangeMap.of(stated);
        for (int i = 0; i < byStatedAddress.size(); i++) {
            Section section = loaded[byStatedAddress.value(i)];
            long size = byStatedAddress.end(i) - byStatedAddress.start(i);
            if (section.kind() == Section.Kind.CODE
                    && section.address() == section.statedAddress()
                    && size > mainSize) {
                main = section;
                mainStart = byStatedAddress.start(i);
                mainSize = size;
            }
        }
    }

    public List<Section> sections() {
        return sections;
    }

    public List<Segment> segments() {
        return segments;
    }

    /** Returns the size of all code sections. */
    public long codeSize() {
        long size = 0;
        for (Section section : loaded) {
            size += section.kind() == Section.Kind.CODE ? section.size() : 0;
        }
        return size;
    }

    public int addressSize() {
        return addressSize;
    }

    public long imageBase() {
        return imageBase;
    }

    public @Nullable BuildId buildId() {
        return buildId;
    }

    /** Returns the section at an address as symbols and debug data give it. */
    public @Nullable Section sectionAt(long address) {
        return UnsignedKeys.below(address - mainStart, mainSize) ? main : find(byAddress, address);
    }

    /** Returns the section at an address as users give it, which differs only in a file that is not yet linked. */
    public @Nullable Section sectionOfStated(long address) {
        return UnsignedKeys.below(address - mainStart, mainSize) ? main : find(byStatedAddress, address);
    }

    private @Nullable Section find(RangeMap map, long address) {
        int index = map.valueAt(address);
        return index == RangeMap.NONE ? null : loaded[index];
    }
}
