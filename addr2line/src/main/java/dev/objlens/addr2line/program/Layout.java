package dev.objlens.addr2line.program;

import dev.objlens.addr2line.table.RangeMap;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.Section;
import dev.objlens.common.object.Segment;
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
    }

    public List<Section> sections() {
        return sections;
    }

    public List<Segment> segments() {
        return segments;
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
        int index = byAddress.valueAt(address);
        return index == RangeMap.NONE ? null : loaded[index];
    }

    /** Returns the section at an address as users give it, which differs only in a file that is not yet linked. */
    public @Nullable Section sectionOfStated(long address) {
        int index = byStatedAddress.valueAt(address);
        return index == RangeMap.NONE ? null : loaded[index];
    }
}
