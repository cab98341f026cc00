package dev.objlens.addr2line.dwarf;

import dev.objlens.common.bytes.ByteReader;

/** The part of a line program's header that comes before its directories and files. */
final class LineHeader {
    /** Limited to the line program, and left at the directories. */
    final ByteReader in;

    final Encoding encoding;
    final long programOffset;
    final int instructionLength;
    final int lineBase;
    final int lineRange;
    final int opcodeBase;
    final byte[] operandCounts;

    LineHeader(Unit unit) {
        in = unit.file().section(DwarfSection.LINE).reader(unit.linesOffset());
        int offsetSize = Encoding.enter(in);
        int version = Encoding.readVersion(in);
        int addressSize = unit.encoding().addressSize();
        if (version >= 5) {
            addressSize = Encoding.readAddressSize(in);
            in.skip(1); // segment_selector_size
        }
        encoding = new Encoding(version, addressSize, offsetSize);
        long headerLength = in.unsigned(offsetSize);
        programOffset = in.position() + headerLength;
        instructionLength = in.u8();
        if (version >= 4 && in.u8() > 1) {
            throw in.error("line programs with several operations in an instruction (VLIW) are not supported");
        }
        in.skip(1); // default_is_stmt
        lineBase = (byte) in.u8();
        lineRange = in.u8();
        opcodeBase = in.u8();
        if (lineRange == 0 || opcodeBase == 0) {
            throw in.error("a line program's line range or opcode base is 0");
        }
        operandCounts = in.array(opcodeBase - 1);
    }

    /**
     * Moves {@link #in} on through the program to the operands of the next extended instruction with an opcode. Returns
     * where that instruction ends, or -1 if there is none.
     */
    long findExtendedInstruction(int wanted) {
        while (in.hasRemaining()) {
            int opcode = in.u8();
            if (opcode == 0) {
                long length = in.uleb();
                long start = in.position();
                in.skip(length);
                long end = in.position();
                in.seek(start);
                if (length > 0 && in.u8() == wanted) {
                    return end;
                }
                in.seek(end);
            } else if (opcode < opcodeBase && opcode == LineRows.DW_LNS_fixed_advance_pc) {
                in.skip(2);
            } else if (opcode < opcodeBase) {
                for (int left = operandCounts[opcode - 1] & 0xff; left > 0; left--) {
                    in.uleb();
                }
            }
        }
        return -1;
    }
}
