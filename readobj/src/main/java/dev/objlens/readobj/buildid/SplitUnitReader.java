package dev.objlens.readobj.buildid;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.WorkGuard;
import dev.objlens.common.object.ObjectFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ids that tie skeleton units to their split units, in DWARF 5 and in GNU's format for DWARF 4. It reads only
 * unit headers and root DIEs.
 */
final class SplitUnitReader {
    /** The section by which a {@code .dwp} package is known. */
    static final String PACKAGE_INDEX = ".debug_cu_index";

    private static final int DW_UT_skeleton = 4;
    private static final int DW_UT_split_compile = 5;

    private static final long DW_AT_comp_dir = 0x1b;
    private static final long DW_AT_str_offsets_base = 0x72;
    private static final long DW_AT_dwo_name = 0x76;
    private static final long DW_AT_GNU_dwo_name = 0x2130;
    private static final long DW_AT_GNU_dwo_id = 0x2131;

    private static final int DW_FORM_string = 0x08;
    private static final int DW_FORM_strp = 0x0e;
    private static final int DW_FORM_strx = 0x1a;
    private static final int DW_FORM_line_strp = 0x1f;
    private static final int DW_FORM_implicit_const = 0x21;
    private static final int DW_FORM_strx1 = 0x25;
    private static final int DW_FORM_strx4 = 0x28;

    /**
     * A unit whose DIEs lie in another file.
     *
     * @param path where the compiler wrote that file, or "" if the name cannot be read
     */
    record Skeleton(long id, String path) {}

    private record Attribute(long name, int form) {}

    /** An attribute's number. For {@code DW_FORM_string} that is the string's offset among the units. */
    private record Value(int form, long number) {}

    private record Root(long id, int offsetSize, Map<Long, Value> values) {}

    private final ObjectFile file;
    private final Bytes units;
    private final Bytes abbreviations;
    private final WorkGuard guard;
    /** By a table's offset and a code, since units can share a table. */
    private final Map<List<Long>, List<Attribute>> knownAbbreviations = new HashMap<>();

    private SplitUnitReader(ObjectFile file, Bytes units, String abbreviationsName) {
        this.file = file;
        this.units = units;
        this.abbreviations = section(abbreviationsName);
        this.guard = new WorkGuard(units, "the units' abbreviations and names");
        guard.admit(abbreviations.size());
    }

    /** Returns the skeleton units of a binary or a debug file. */
    static List<Skeleton> skeletonsOf(ObjectFile file) {
        List<Skeleton> skeletons = new ArrayList<>();
        // Split units keep their addresses in .debug_addr. Most files have none, and so need not be inflated.
        Bytes units = file.hasDebugSection(".debug_addr") ? file.debugSection(".debug_info") : null;
        if (units != null) {
            SplitUnitReader reader = new SplitUnitReader(file, units, ".debug_abbrev");
            for (Root root : reader.rootsWithIds()) {
                skeletons.add(new Skeleton(root.id(), reader.pathOf(root)));
            }
        }
        return skeletons;
    }

    /** Returns the ids of the split units in a {@code .dwo} file or a {@code .dwp} package. */
    static Set<Long> idsIn(ObjectFile file) {
        Bytes index = file.debugSection(PACKAGE_INDEX);
        if (index != null) {
            return idsInIndex(index);
        }
        Set<Long> ids = new HashSet<>();
        // GCC gives each type unit a section of its own, all of one name, and the compilation unit the last.
        for (Bytes units : file.debugSections(".debug_info.dwo").reversed()) {
            if (ids.isEmpty()) {
                for (Root root : new SplitUnitReader(file, units, ".debug_abbrev.dwo").rootsWithIds()) {
                    ids.add(root.id());
                }
            }
        }
        return ids;
    }

    /** After its header, the index has a hash table: an id for each slot, then a row for each, which is 0 if unused. */
    private static Set<Long> idsInIndex(Bytes index) {
        ByteReader in = index.reader(12);
        long slots = in.u32();
        ByteReader rows = index.reader(in.position() + slots * Long.BYTES);
        Set<Long> ids = new HashSet<>();
        for (long slot = 0; slot < slots; slot++) {
            long id = in.u64();
            if (rows.u32() != 0) {
                ids.add(id);
            }
        }
        return ids;
    }

    private List<Root> rootsWithIds() {
        List<Root> roots = new ArrayList<>();
        for (ByteReader in = units.reader(0); in.hasRemaining(); ) {
            long length = in.u32();
            int offsetSize = length == 0xffff_ffffL ? Long.BYTES : Integer.BYTES;
            length = offsetSize == Long.BYTES ? in.u64() : length;
            long start = in.position();
            if (!units.contains(start, length)) {
                throw in.error("a unit runs past the end of the section");
            }
            Root root = length == 0 ? null : readRoot(in.limit(start + length), offsetSize);
            if (root != null) {
                units.requireMemory("the split units", 1024L * roots.size());
                roots.add(root);
            }
            in.limit(units.size()).seek(start + length);
        }
        return roots;
    }

    /** Reads on from a unit's version. Returns null for a unit that is not split. */
    private @Nullable Root readRoot(ByteReader in, int offsetSize) {
        boolean hasIdInHeader = in.u16() >= 5;
        if (hasIdInHeader) {
            int type = in.u8();
            if (type != DW_UT_skeleton && type != DW_UT_split_compile) {
                return null;
            }
        }
        int addressSize = hasIdInHeader ? in.u8() : 0;
        long table = in.unsigned(offsetSize);
        addressSize = hasIdInHeader ? addressSize : in.u8();
        long id = hasIdInHeader ? in.u64() : 0;
        long code = in.hasRemaining() ? in.uleb() : 0;
        List<Attribute> attributes = code == 0 ? List.of() : attributesOf(table, code);
        guard.spend(attributes.size());
        if (!hasIdInHeader && !namesId(attributes)) {
            return null;
        }
        Map<Long, Value> values = new HashMap<>();
        for (Attribute attribute : attributes) {
            long number = readNumber(in, attribute.form(), offsetSize, addressSize);
            values.put(attribute.name(), new Value(attribute.form(), number));
            id = attribute.name() == DW_AT_GNU_dwo_id ? number : id;
        }
        return new Root(id, offsetSize, values);
    }

    private static boolean namesId(List<Attribute> attributes) {
        for (Attribute attribute : attributes) {
            if (attribute.name() == DW_AT_GNU_dwo_id) {
                return true;
            }
        }
        return false;
    }

    private List<Attribute> attributesOf(long table, long code) {
        List<Long> key = List.of(table, code);
        List<Attribute> attributes = knownAbbreviations.get(key);
        if (attributes == null) {
            attributes = findAbbreviation(abbreviations.reader(table), code);
            knownAbbreviations.put(key, attributes);
        }
        return attributes;
    }

    private List<Attribute> findAbbreviation(ByteReader in, long code) {
        for (long current; (current = in.uleb()) != 0; ) {
            // The tag, and whether there are children.
            in.uleb();
            in.skip(1);
            List<Attribute> attributes = new ArrayList<>();
            for (long name = in.uleb(), form = in.uleb(); (name | form) != 0; name = in.uleb(), form = in.uleb()) {
                attributes.add(new Attribute(name, (int) form));
                if (form == DW_FORM_implicit_const) {
                    in.sleb();
                }
            }
            guard.spend(1L + attributes.size());
            if (current == code) {
                return attributes;
            }
        }
        throw in.error("there is no abbreviation " + code);
    }

    /** Knows the forms that a root DIE has, which are no blocks and no references. */
    private static long readNumber(ByteReader in, int form, int offsetSize, int addressSize) {
        return switch (form) {
            // flag_present and implicit_const
            case 0x19, DW_FORM_implicit_const -> 0;
            // data1, flag, strx1 and addrx1
            case 0x0b, 0x0c, DW_FORM_strx1, 0x29 -> in.u8();
            // data2, strx2 and addrx2
            case 0x05, 0x26, 0x2a -> in.u16();
            // strx3 and addrx3
            case 0x27, 0x2b -> in.unsigned(3);
            // data4, strx4 and addrx4
            case 0x06, DW_FORM_strx4, 0x2c -> in.u32();
            // data8
            case 0x07 -> in.u64();
            // addr
            case 0x01 -> in.unsigned(addressSize == Long.BYTES ? Long.BYTES : Integer.BYTES);
            // sec_offset, strp_sup and GNU_strp_alt
            case DW_FORM_strp, DW_FORM_line_strp, 0x17, 0x1d, 0x1f21 -> in.unsigned(offsetSize);
            // udata, addrx, rnglistx, GNU_addr_index and GNU_str_index
            case DW_FORM_strx, 0x0f, 0x1b, 0x23, 0x1f01, 0x1f02 -> in.uleb();
            case DW_FORM_string -> {
                long start = in.position();
                in.skipString();
                yield start;
            }
            default -> throw in.error("a split unit's root DIE has the unexpected form 0x" + Integer.toHexString(form));
        };
    }

    private String pathOf(Root root) {
        String name = string(root, root.values().containsKey(DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
        String folder = string(root, DW_AT_comp_dir);
        return guard.spend(name.isEmpty() || name.startsWith("/") || folder.isEmpty() ? name : folder + "/" + name);
    }

    /** Returns "" for a string that is absent or lies in a supplementary file. */
    private String string(Root root, long attribute) {
        Value value = root.values().get(attribute);
        Value base = root.values().get(DW_AT_str_offsets_base);
        if (value == null) {
            return "";
        }
        int form = value.form();
        if (base != null && (form == DW_FORM_strx || (form >= DW_FORM_strx1 && form <= DW_FORM_strx4))) {
            long entry = base.number() + value.number() * root.offsetSize();
            return section(".debug_str")
                    .string(section(".debug_str_offsets").reader(entry).unsigned(root.offsetSize()));
        }
        return switch (form) {
            case DW_FORM_string -> units.string(value.number());
            case DW_FORM_strp -> section(".debug_str").string(value.number());
            case DW_FORM_line_strp -> section(".debug_line_str").string(value.number());
            default -> "";
        };
    }

    private Bytes section(String name) {
        Bytes section = file.debugSection(name);
        return section != null ? section : file.bytes().slice(name, 0, 0);
    }
}
