package dev.objlens.codeview;

import static dev.objlens.codeview.Records.afterNumeric;
import static dev.objlens.codeview.Records.s32;
import static dev.objlens.codeview.Records.stringEnd;
import static dev.objlens.codeview.Records.u16;

/** Finds the fields by which a record names other records. One instance serves one thread, a record at a time. */
final class IndexFields {
    private static final int INDEX = Integer.BYTES;
    private static final int LF_PAD0 = 0xf0;
    private static final int LAYOUT_WORDS = 5;
    private static final int ID_SHIFT = 8;
    private static final int KNOWN = 1 << 15;
    /** By kind, for the records whose indexes lie at fixed places. */
    private static final char[] LAYOUTS = layouts();

    /** Each field's place in the array, shifted left, with 1 in the low bit if it names an id. */
    private final int[] fields = new int[Records.LARGEST / INDEX + Records.SLACK];

    private int count;
    private long highestIndex;
    private boolean understood;
    /** The end of the last field, whether or not it names a built-in type. */
    private int reach;

    /** Lists the fields that name no built-in type, and tells whether the record is long enough to hold them. */
    boolean find(byte[] data, int record) {
        int payload = record + Records.HEADER;
        int end = record + Records.size(data, record);
        count = 0;
        highestIndex = 0;
        reach = payload;
        understood = true;
        int kind = Records.kind(data, record);
        if (kind == Leaf.LF_FIELDLIST) {
            findInMembers(data, payload, end);
        } else if (kind == Leaf.LF_METHODLIST) {
            for (int at = payload; at < end; at += introducesVirtual(data, at) ? 12 : 8) {
                add(data, at + 4, 0);
            }
        } else if (kind == Leaf.LF_ARGLIST || kind == Leaf.LF_SUBSTR_LIST || kind == Leaf.LF_BUILDINFO) {
            findInList(data, kind, payload, end);
        } else {
            findInFixedLayout(data, kind, payload);
        }
        return reach <= end;
    }

    int count() {
        return count;
    }

    long highestIndex() {
        return highestIndex;
    }

    /** Returns where a field lies in the array. */
    int place(int field) {
        return fields[field] >>> 1;
    }

    /** Tells whether a field counts in the IPI stream, if the record comes from a PDB. */
    boolean namesId(int field) {
        return (fields[field] & 1) != 0;
    }

    /** Tells whether the record and all its members are of known kinds. Like LLVM, we see no index in any other. */
    boolean isUnderstood() {
        return understood;
    }

    /** Kinds follow each other at random, so this goes by a table and takes no branch that depends on the kind. */
    private void findInFixedLayout(byte[] data, int kind, int payload) {
        int layout = LAYOUTS[Math.min(kind, LAYOUTS.length - 1)];
        // Bits 5 to 7 of a pointer's attributes are 2 or 3 if it points to a member, whose class then follows.
        int unlikeMemberPointer = (kind ^ Leaf.LF_POINTER) | ((data[payload + 4] >> 6 & 3) ^ 1);
        layout |= ((unlikeMemberPointer - 1) >>> 31) << 2;
        understood = layout != 0;
        for (int word = 0; word < LAYOUT_WORDS; word++) {
            int index = s32(data, payload + word * INDEX) & -(layout >> word & 1);
            note(payload + word * INDEX, layout >> (word + ID_SHIFT) & 1, index);
        }
        reach = payload + INDEX * (Integer.SIZE - Integer.numberOfLeadingZeros(layout & ((1 << LAYOUT_WORDS) - 1)));
    }

    private static char[] layouts() {
        char[] layouts = new char[Leaf.LF_UDT_MOD_SRC_LINE + 2];
        describe(layouts, 0, 0, Leaf.LF_VTSHAPE, Leaf.LF_LABEL);
        describe(layouts, 0b1, 0, Leaf.LF_POINTER, Leaf.LF_MODIFIER, Leaf.LF_BITFIELD, Leaf.LF_UDT_MOD_SRC_LINE);
        describe(layouts, 0b101, 0, Leaf.LF_PROCEDURE);
        describe(layouts, 0b10111, 0, Leaf.LF_MFUNCTION);
        describe(layouts, 0b11, 0, Leaf.LF_ARRAY, Leaf.LF_VFTABLE, Leaf.LF_MFUNC_ID);
        describe(layouts, 0b1110, 0, Leaf.LF_CLASS, Leaf.LF_STRUCTURE, Leaf.LF_INTERFACE);
        describe(layouts, 0b10, 0, Leaf.LF_UNION);
        describe(layouts, 0b110, 0, Leaf.LF_ENUM);
        describe(layouts, 0b1, 0b1, Leaf.LF_STRING_ID);
        describe(layouts, 0b11, 0b1, Leaf.LF_FUNC_ID);
        describe(layouts, 0b11, 0b10, Leaf.LF_UDT_SRC_LINE);
        return layouts;
    }

    /** Bit n of {@code indexes} says that the payload's nth word is an index, and of {@code ids} that it names an id. */
    private static void describe(char[] layouts, int indexes, int ids, int... kinds) {
        for (int kind : kinds) {
            layouts[kind] = (char) (KNOWN | ids << ID_SHIFT | indexes);
        }
    }

    private void findInList(byte[] data, int kind, int payload, int end) {
        boolean narrow = kind == Leaf.LF_BUILDINFO;
        long left = narrow ? u16(data, payload) : Integer.toUnsignedLong(s32(data, payload));
        reach = payload + (narrow ? 2 : 4);
        for (; left > 0 && reach <= end; left--) {
            add(data, reach, kind == Leaf.LF_ARGLIST ? 0 : 1);
        }
    }

    private void findInMembers(byte[] data, int payload, int end) {
        int at = payload;
        while (at < end) {
            int kind = u16(data, at);
            int next = at + 8;
            boolean named = true;
            switch (kind) {
                case Leaf.LF_ENUMERATE -> next = afterNumeric(data, at + 4);
                case Leaf.LF_MEMBER -> next = afterNumeric(data, next);
                case Leaf.LF_ONEMETHOD -> next += introducesVirtual(data, at + 2) ? 4 : 0;
                case Leaf.LF_STMEMBER, Leaf.LF_METHOD, Leaf.LF_NESTTYPE -> {}
                case Leaf.LF_INDEX, Leaf.LF_VFUNCTAB -> named = false;
                case Leaf.LF_BCLASS, Leaf.LF_VBCLASS, Leaf.LF_IVBCLASS -> {
                    next = afterNumeric(data, kind == Leaf.LF_BCLASS ? next : afterNumeric(data, next + INDEX));
                    named = false;
                }
                default -> {
                    understood = false;
                    return;
                }
            }
            if (kind != Leaf.LF_ENUMERATE) {
                add(data, at + 4, 0);
            }
            if (kind == Leaf.LF_VBCLASS || kind == Leaf.LF_IVBCLASS) {
                add(data, at + 8, 0);
            }
            at = named ? stringEnd(data, next, end) + 1 : next;
            reach = at;
            int padding = (data[at] & 0xff) - LF_PAD0;
            at += Math.max(padding, 0);
        }
    }

    private static boolean introducesVirtual(byte[] data, int attributes) {
        int method = data[attributes] >> 2 & 7;
        return method == 4 || method == 6;
    }

    private void add(byte[] data, int at, int id) {
        reach = at + INDEX;
        note(at, id, s32(data, at));
    }

    private void note(int at, int id, int index) {
        long unsigned = Integer.toUnsignedLong(index);
        fields[count] = at << 1 | id;
        count += (int) ((Leaf.FIRST_INDEX - 1 - unsigned) >>> 63);
        highestIndex = Math.max(highestIndex, unsigned);
    }
}
