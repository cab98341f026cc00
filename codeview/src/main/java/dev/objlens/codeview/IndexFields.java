package dev.objlens.codeview;

import static dev.objlens.codeview.Records.afterNumeric;
import static dev.objlens.codeview.Records.s32;
import static dev.objlens.codeview.Records.stringEnd;
import static dev.objlens.codeview.Records.u16;

/** Finds the fields by which a record names other records. One instance serves one thread, a record at a time. */
final class IndexFields {
    private static final int INDEX = Integer.BYTES;
    private static final int LF_PAD0 = 0xf0;

    /** Each field's place in the array, shifted left, with 1 in the low bit if it names an id. */
    private final int[] fields = new int[Records.LARGEST / INDEX + Records.SLACK];

    private int count;
    private boolean understood;
    /** The end of the last field, whether or not it names a built-in type. */
    private int reach;

    /** Lists the fields that name no built-in type, and tells whether the record is long enough to hold them. */
    boolean find(byte[] data, int record) {
        int payload = record + Records.HEADER;
        int end = record + Records.size(data, record);
        count = 0;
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

    private void findInFixedLayout(byte[] data, int kind, int payload) {
        // Bit n stands for the payload's nth word.
        int words = switch (kind) {
            case Leaf.LF_MODIFIER, Leaf.LF_BITFIELD, Leaf.LF_STRING_ID, Leaf.LF_UDT_MOD_SRC_LINE -> 0b1;
            case Leaf.LF_POINTER -> (data[payload + 4] >> 6 & 3) == 1 ? 0b101 : 0b1; // To a member, of a class.
            case Leaf.LF_PROCEDURE -> 0b101;
            case Leaf.LF_MFUNCTION -> 0b10111;
            case Leaf.LF_ARRAY, Leaf.LF_VFTABLE, Leaf.LF_FUNC_ID, Leaf.LF_MFUNC_ID, Leaf.LF_UDT_SRC_LINE -> 0b11;
            case Leaf.LF_CLASS, Leaf.LF_STRUCTURE, Leaf.LF_INTERFACE -> 0b1110;
            case Leaf.LF_UNION -> 0b10;
            case Leaf.LF_ENUM -> 0b110;
            default -> 0;
        };
        int ids = kind == Leaf.LF_FUNC_ID || kind == Leaf.LF_STRING_ID ? 0b1 : kind == Leaf.LF_UDT_SRC_LINE ? 0b10 : 0;
        understood = words != 0 || kind == Leaf.LF_VTSHAPE || kind == Leaf.LF_LABEL;
        for (; words != 0; words &= words - 1) {
            int word = Integer.numberOfTrailingZeros(words);
            add(data, payload + word * INDEX, ids >> word & 1);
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
        fields[count] = at << 1 | id;
        count += s32(data, at) >>> 12 != 0 ? 1 : 0;
    }
}
