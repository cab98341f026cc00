package dev.objlens.readobj.relocs;

import dev.objlens.common.elf.Elf;
import dev.objlens.readobj.relocs.OverflowReport.Range;

/**
 * How one type of relocation is computed and stored, and which values fit.
 *
 * @param route where a linker may send the reference instead of to its symbol
 */
record Rule(int machine, int type, String name, Base base, Field field, Range range, Route route) {
    /** What {@link Field#decode} gives for an instruction of another kind than the relocation is for. */
    static final long REPLACED = Long.MIN_VALUE;

    private static final long PAGE = 4096;
    /** An x86 addend takes off the rest of the instruction: the field and up to four more bytes. */
    private static final int X86_BIAS = 8;

    /** What the value counts from. */
    enum Base {
        ABSOLUTE,
        PLACE,
        PAGE_OF_PLACE
    }

    /** A detour that a reference may take. */
    enum Route {
        DIRECT,
        PLT,
        GOT
    }

    /** Where the value lies in the place. It keeps the value modulo 2 to the power of {@code bits}. */
    enum Field {
        DATA8(1, 8),
        DATA16(2, 16),
        DATA32(4, 32),
        A64_ADR(4, 21),
        A64_ADRP(4, 33),
        A64_IMM19(4, 21),
        A64_IMM14(4, 16),
        RISCV_LUI(4, 32),
        RISCV_AUIPC(4, 32),
        RISCV_JAL(4, 21),
        RISCV_BRANCH(4, 13),
        RISCV_C_JUMP(2, 12),
        RISCV_C_BRANCH(2, 9);

        final int size;
        final int bits;

        Field(int size, int bits) {
            this.size = size;
            this.bits = bits;
        }

        boolean isData() {
            return this == DATA8 || this == DATA16 || this == DATA32;
        }

        /** Returns the stored value, sign-extended. */
        long decode(long word) {
            long value = switch (this) {
                case DATA8, DATA16, DATA32 -> word;
                case A64_ADR -> bits(word, 29, 2, 0) | bits(word, 5, 19, 2);
                case A64_ADRP ->
                    (word & 0x9f000000L) != 0x90000000L ? REPLACED : bits(word, 29, 2, 12) | bits(word, 5, 19, 14);
                case A64_IMM19 -> bits(word, 5, 19, 2);
                case A64_IMM14 -> bits(word, 5, 14, 2);
                case RISCV_LUI -> (word & 0x7f) != 0x37 ? REPLACED : bits(word, 12, 20, 12);
                case RISCV_AUIPC -> (word & 0x7f) != 0x17 ? REPLACED : bits(word, 12, 20, 12);
                case RISCV_JAL ->
                    bits(word, 21, 10, 1) | bits(word, 20, 1, 11) | bits(word, 12, 8, 12) | bits(word, 31, 1, 20);
                case RISCV_BRANCH ->
                    bits(word, 8, 4, 1) | bits(word, 25, 6, 5) | bits(word, 7, 1, 11) | bits(word, 31, 1, 12);
                case RISCV_C_JUMP ->
                    bits(word, 3, 3, 1)
                            | bits(word, 11, 1, 4)
                            | bits(word, 2, 1, 5)
                            | bits(word, 7, 1, 6)
                            | bits(word, 6, 1, 7)
                            | bits(word, 9, 2, 8)
                            | bits(word, 8, 1, 10)
                            | bits(word, 12, 1, 11);
                case RISCV_C_BRANCH ->
                    bits(word, 3, 2, 1)
                            | bits(word, 10, 2, 3)
                            | bits(word, 2, 1, 5)
                            | bits(word, 5, 2, 6)
                            | bits(word, 12, 1, 8);
            };
            return value == REPLACED ? REPLACED : wrap(value);
        }

        /** Returns what is left of a value that is stored here. */
        long wrap(long value) {
            return value << (Long.SIZE - bits) >> (Long.SIZE - bits);
        }

        private static long bits(long word, int from, int count, int to) {
            return (word >>> from & ((1L << count) - 1)) << to;
        }
    }

    /** Returns the value for a reference at {@code place} to {@code address}, which includes the addend. */
    long value(long address, long place) {
        long value = switch (base) {
            case ABSOLUTE -> address;
            case PLACE -> address - place;
            case PAGE_OF_PLACE -> (address & -PAGE) - (place & -PAGE);
        };
        return isRounded() ? (value + PAGE / 2) & -PAGE : value;
    }

    /** Returns the first of the {@link #targetSpan} addresses that a reference with this value may be to. */
    long firstTarget(long place, long value) {
        long from = switch (base) {
            case ABSOLUTE -> 0;
            case PLACE -> place;
            case PAGE_OF_PLACE -> place & -PAGE;
        };
        return from + value - (isRounded() ? PAGE / 2 : 0);
    }

    long targetSpan() {
        if (isRounded() || base == Base.PAGE_OF_PLACE) {
            return PAGE;
        }
        return machine == Elf.EM_X86_64 && base == Base.PLACE ? X86_BIAS + 1 : 1;
    }

    /** GNU ld wants every distance signed; the other linkers let AArch64's PREL32 and PREL16 be unsigned too. */
    Rule inGnuLd() {
        return base == Base.PLACE && field.isData()
                ? new Rule(machine, type, name, base, field, Range.signed(field.bits), route)
                : this;
    }

    /** Only these limit a program's size. The others are for a place nearby, and a branch that just fits is normal. */
    boolean isLongRange() {
        return field.bits >= Integer.SIZE;
    }

    /** Returns the room beyond the values seen. A growing program's addresses only rise. */
    long headroom(long value) {
        return base == Base.ABSOLUTE || value >= 0 ? range.high() - value : value - range.low();
    }

    /** RISC-V rounds the upper part, because the lower one is signed. */
    private boolean isRounded() {
        return field == Field.RISCV_LUI || field == Field.RISCV_AUIPC;
    }
}
