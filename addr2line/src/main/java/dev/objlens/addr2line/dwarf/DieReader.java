package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.names.Name;
import dev.objlens.common.bytes.ByteReader;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the debugging information entries (DIEs) of one unit. After {@link #next} has found an entry, exactly
 * one of {@link #readAttributes}, {@link #skipAttributes}, {@link #skipOrEnter} and {@link #skipSubtree} must follow.
 */
final class DieReader {
    /** What {@link #reference} returns for a reference that we cannot follow. */
    static final long NO_REFERENCE = -1;

    private final Unit unit;
    private final ByteReader in;
    private final int[] code;
    private final int[] heads;
    private final int[] hops;
    private final long[] values = new long[Slot.COUNT];
    private final byte[] forms = new byte[Slot.COUNT];
    private final boolean littleEndian;
    private long offset;
    private int head;

    DieReader(Unit unit, Abbreviations abbreviations, long offset, long end) {
        this.unit = unit;
        this.in = unit.file().info().reader(offset).limit(end);
        this.littleEndian = in.bytes().order() == ByteOrder.LITTLE_ENDIAN;
        this.code = abbreviations.code;
        this.heads = abbreviations.heads;
        this.hops = abbreviations.hops;
    }

    Unit unit() {
        return unit;
    }

    boolean hasRemaining() {
        return in.hasRemaining();
    }

    long position() {
        return in.position();
    }

    /** Moves to the next DIE, and returns false if it is the null DIE that ends a list of children. */
    boolean next() {
        offset = in.position();
        long number = in.uleb();
        if (number == 0) {
            return false;
        }
        head = number > 0 && number < heads.length ? heads[(int) number] : 0;
        if (head == 0) {
            throw in.bytes().error(offset, "an entry has the unknown abbreviation " + number);
        }
        return true;
    }

    /**
     * Skips DIEs that have no code and start before {@code stop}. Most of a unit goes through this loop, so it reads
     * the reader's window directly. It may stop early, and leaves whatever is unusual to {@link #next}.
     *
     * @param jumps whether to also skip types and declarations that have children, by their DW_AT_sibling
     * @return whether the unit has more DIEs
     */
    boolean skipPlainDies(long stop, boolean jumps) {
        byte[] window = in.window();
        int[] table = hops;
        int at = in.windowIndex();
        long windowStart = in.position() - at;
        int filled = in.windowEnd();
        int last = (int) Math.max(0, Math.min(filled - 2, stop - windowStart));
        int lastSibling = jumps && littleEndian ? filled - 4 : -1;
        int unitStart = (int) (unit.offset() - windowStart);
        while (at < last) {
            int number = window[at];
            int next = at + 1;
            if (number < 0) {
                // A ULEB128 of two bytes. A longer one comes out negative, and ends the loop.
                number = (number & 0x7f) | window[next++] << 7;
            }
            int hop = number >= 0 && number < table.length ? table[number] : 0;
            if (hop > 0) {
                at = next + hop - 1;
                continue;
            }
            int field = next + ~hop;
            if (hop == 0 || field > lastSibling) {
                break;
            }
            int sibling = unitStart
                    + ((window[field] & 0xff)
                            | (window[field + 1] & 0xff) << 8
                            | (window[field + 2] & 0xff) << 16
                            | window[field + 3] << 24);
            if (sibling <= field) {
                break;
            }
            at = sibling;
        }
        in.seek(windowStart + at);
        return in.hasRemaining();
    }

    /** Moves to the DIE at an offset and reads its attributes. */
    DieReader readAt(long entry) {
        in.seek(entry);
        if (!next()) {
            throw in.bytes().error(entry, "a reference leads to a null entry");
        }
        readAttributes();
        return this;
    }

    long offset() {
        return offset;
    }

    int tag() {
        return code[head + Abbreviations.TAG_AND_CHILDREN] >>> 1;
    }

    boolean hasChildren() {
        return (code[head + Abbreviations.TAG_AND_CHILDREN] & 1) != 0;
    }

    /** Tells whether the DIE has an attribute, which is known before any is read. */
    boolean has(int slot) {
        return (code[head + Abbreviations.SLOTS] & 1 << slot) != 0;
    }

    boolean hasCode() {
        return (code[head + Abbreviations.SLOTS] & Slot.CODE) != 0;
    }

    void readAttributes() {
        int size = code[head + Abbreviations.FIXED_SIZE];
        if (size >= 0 && littleEndian && size <= in.windowEnd() - in.windowIndex()) {
            readFixedAttributes();
            in.skip(size);
        } else {
            readAnyAttributes();
        }
    }

    /** Reads straight from the reader's window, which holds the whole DIE. Most inlined calls take this way. */
    private void readFixedAttributes() {
        byte[] window = in.window();
        int[] steps = code;
        int field = in.windowIndex();
        for (int at = head + Abbreviations.HEAD, step; ((step = steps[at++]) & 0xff) != 0; ) {
            field += step >>> Abbreviations.SKIP_SHIFT;
            int size = step >>> Abbreviations.SIZE_SHIFT & 31;
            long value = (step & 0xff) == Form.DW_FORM_implicit_const ? steps[at++] : 0;
            if (size > Long.BYTES) {
                value = in.position() + field - in.windowIndex();
            } else {
                for (int next = field + size - 1; next >= field; next--) {
                    value = value << Byte.SIZE | (window[next] & 0xff);
                }
            }
            int slot = step >>> Abbreviations.SLOT_SHIFT & 31;
            forms[slot] = (byte) step;
            values[slot] = value;
            field += size;
        }
    }

    private void readAnyAttributes() {
        int[] steps = code;
        for (int at = head + Abbreviations.HEAD; ; ) {
            int step = steps[at++];
            if (step >>> Abbreviations.SKIP_SHIFT != 0) {
                in.skip(step >>> Abbreviations.SKIP_SHIFT);
            }
            int form = step & 0xff;
            if (form == 0) {
                return;
            }
            int slot = step >>> Abbreviations.SLOT_SHIFT & 31;
            forms[slot] = (byte) form;
            if (form == Form.DW_FORM_implicit_const) {
                values[slot] = steps[at++];
            } else if (form == Form.DW_FORM_indirect) {
                readIndirect(slot);
            } else {
                values[slot] = Form.read(in, form, step >>> Abbreviations.SIZE_SHIFT & 31);
            }
        }
    }

    void skipAttributes() {
        int size = code[head + Abbreviations.FIXED_SIZE];
        if (size >= 0) {
            in.skip(size);
        } else {
            readAttributes();
        }
    }

    /** Skips the DIE, and its children too if it says where they end. Returns true if its first child comes next. */
    boolean skipOrEnter() {
        int siblingAt = code[head + Abbreviations.SIBLING_AT];
        if (siblingAt >= 0) {
            in.skip(siblingAt);
            jumpTo(unit.offset() + in.u32());
            return false;
        }
        skipAttributes();
        return hasChildren() && (code[head + Abbreviations.FIXED_SIZE] >= 0 || !jumpToSibling());
    }

    /** Skips the children of a DIE whose attributes were read, if it says where they end. */
    boolean jumpToSibling() {
        long sibling = sibling();
        if (sibling >= 0) {
            jumpTo(sibling);
        }
        return sibling >= 0;
    }

    /** Returns where the children of a DIE whose attributes were read end, or -1 if it does not say. */
    long sibling() {
        return has(Slot.SIBLING) && Form.isReferenceInUnit(forms[Slot.SIBLING])
                ? unit.offset() + values[Slot.SIBLING]
                : -1;
    }

    void skipSubtree() {
        for (int depth = skipOrEnter() ? 1 : 0; depth > 0 && hasRemaining(); ) {
            depth += !next() ? -1 : skipOrEnter() ? 1 : 0;
        }
    }

    int form(int slot) {
        return forms[slot];
    }

    /** Returns an attribute's value as stored, or 0 if the DIE has none. */
    long value(int slot) {
        return has(slot) ? values[slot] : 0;
    }

    long address(int slot) {
        return unit.address(forms[slot], values[slot]);
    }

    @Nullable
    Name string(int slot) {
        return has(slot) ? unit.string(forms[slot], values[slot], DwarfSection.INFO) : null;
    }

    /** Returns a key for {@link Unit#unitOf}: twice the DIE's offset, plus one if it is in the supplement. */
    long reference(int slot) {
        if (!has(slot)) {
            return NO_REFERENCE;
        }
        int form = forms[slot];
        long target = values[slot] + (Form.isReferenceInUnit(form) ? unit.offset() : 0);
        if (target >>> 48 != 0) {
            return NO_REFERENCE;
        }
        if (Form.isReferenceInUnit(form) || form == Form.DW_FORM_ref_addr) {
            return target << 1;
        }
        return form == Form.DW_FORM_ref_sup4 || form == Form.DW_FORM_ref_sup8 ? target << 1 | 1 : NO_REFERENCE;
    }

    /** Returns a reference to the DIE that this one completes: its abstract origin, or else its specification. */
    long origin() {
        return reference(has(Slot.ABSTRACT_ORIGIN) ? Slot.ABSTRACT_ORIGIN : Slot.SPECIFICATION);
    }

    /** Returns a reader that has read the referenced DIE, which may be this one, or null if it is out of reach. */
    @Nullable
    DieReader follow(long reference) {
        if (reference == NO_REFERENCE) {
            return null;
        }
        Unit target = unit.unitOf(reference);
        return target == null ? null : (target == unit ? this : target.entries()).readAt(reference >>> 1);
    }

    /** Returns a reader at the end of the chain of abstract origins and specifications that starts at this DIE. */
    DieReader followOrigins() {
        DieReader entry = this;
        for (int links = 0; links < DwarfFunction.CHAIN_LIMIT; links++) {
            DieReader origin = entry.follow(entry.origin());
            if (origin == null) {
                break;
            }
            entry = origin;
        }
        return entry;
    }

    private void readIndirect(int slot) {
        int form = Form.standard(in.uleb(), unit.encoding().offsetSize());
        forms[slot] = (byte) form;
        values[slot] = Form.read(in, form, Form.size(form, unit.encoding()));
    }

    private void jumpTo(long sibling) {
        if (sibling < in.position()) {
            throw in.bytes().error(offset, "an entry's sibling lies before it");
        }
        in.seek(sibling);
    }
}
