package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/**
 * The rows of one line program, in arrays that a thread reuses from unit to unit. Of the rows at one address only the
 * last is kept, except that a sequence keeps its opening row, which tells the sequences of folded functions apart.
 */
final class LineRows {
    private static final int DW_LNS_copy = 1;
    private static final int DW_LNS_advance_pc = 2;
    private static final int DW_LNS_advance_line = 3;
    private static final int DW_LNS_set_file = 4;
    private static final int DW_LNS_set_column = 5;
    private static final int DW_LNS_negate_stmt = 6;
    private static final int DW_LNS_const_add_pc = 8;
    private static final int DW_LNS_fixed_advance_pc = 9;
    private static final int DW_LNE_end_sequence = 1;
    private static final int DW_LNE_set_address = 2;
    private static final int DW_LNE_set_discriminator = 4;

    private static final int STRIDE = 4;

    private final Ranges sequences = new Ranges();
    private int[] firstRows = new int[64];
    private long[] addresses = new long[4096];
    private int[] positions = new int[4096 * STRIDE];
    private int count;

    /** For each special opcode, its address advance above its line advance in the low 16 bits. */
    private final int[] advances = new int[256];

    private int advancesFor = -1;

    static boolean hasProgram(Unit unit) {
        if (unit.linesOffset() == Unit.NO_LINES) {
            return false;
        }
        LineHeader header = new LineHeader(unit);
        return header.programOffset < header.in.position() + header.in.remaining();
    }

    /** Replaces the rows by those of a unit. Damage is reported, and leaves the sequences that come before it. */
    void decode(Unit unit) {
        sequences.clear();
        count = 0;
        if (unit.linesOffset() == Unit.NO_LINES) {
            return;
        }
        DwarfContext context = unit.file().context();
        try {
            LineHeader header = new LineHeader(unit);
            prepareAdvances(header);
            header.in.seek(header.programOffset);
            while (header.in.hasRemaining()) {
                int first = count;
                long end = decodeSequence(header, header.in);
                endSequence(first, end, context);
            }
        } catch (InputException e) {
            context.damaged(e);
        }
    }

    /** Returns the ranges of the live sequences, numbered from 0. */
    Ranges sequences() {
        return sequences;
    }

    int firstRow(int sequence) {
        return firstRows[sequence];
    }

    int endRow(int sequence) {
        return firstRows[sequence + 1];
    }

    /** Returns the row in force at an address within a sequence. */
    int rowAt(int sequence, long address) {
        int low = firstRow(sequence);
        for (int high = endRow(sequence); high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (UnsignedKeys.below(address, addresses[middle])) {
                high = middle;
            } else {
                low = middle;
            }
        }
        return low;
    }

    long address(int row) {
        return addresses[row];
    }

    int file(int row) {
        return positions[row * STRIDE];
    }

    int line(int row) {
        return positions[row * STRIDE + 1];
    }

    int column(int row) {
        return positions[row * STRIDE + 2];
    }

    int discriminator(int row) {
        return positions[row * STRIDE + 3];
    }

    private void prepareAdvances(LineHeader header) {
        int key = header.opcodeBase << 16 | header.lineRange << 8 | (header.lineBase & 0xff);
        if (key != advancesFor) {
            advancesFor = key;
            for (int special = 0; special + header.opcodeBase < advances.length; special++) {
                int lines = header.lineBase + special % header.lineRange;
                advances[special + header.opcodeBase] = (special / header.lineRange) << 16 | (lines & 0xffff);
            }
        }
    }

    /** Runs the program to the end of a sequence, and returns its end address, or 0 if the program ends first. */
    private long decodeSequence(LineHeader header, ByteReader in) {
        int opcodeBase = header.opcodeBase;
        long unit = header.instructionLength;
        int replaceable = count + 1;
        long address = 0;
        int file = 1;
        int line = 1;
        int column = 0;
        int discriminator = 0;
        while (in.hasRemaining()) {
            int opcode = in.u8();
            if (opcode >= opcodeBase) {
                int advance = advances[opcode];
                address += unit * (advance >>> 16);
                line += (short) advance;
            } else if (opcode != DW_LNS_copy) {
                switch (opcode) {
                    case 0 -> {
                        long length = in.uleb();
                        long next = in.position() + length;
                        int extended = length == 0 ? 0 : in.u8();
                        if (extended == DW_LNE_set_discriminator) {
                            discriminator = (int) in.uleb();
                        } else if (extended == DW_LNE_set_address) {
                            address = in.unsigned(Math.clamp(length - 1, 0, 8));
                        }
                        in.skip(next - in.position());
                        if (extended == DW_LNE_end_sequence) {
                            return address;
                        }
                    }
                    case DW_LNS_advance_pc -> address += unit * in.uleb();
                    case DW_LNS_advance_line -> line += (int) in.sleb();
                    case DW_LNS_set_file -> file = (int) in.uleb();
                    case DW_LNS_set_column -> column = (int) in.uleb();
                    case DW_LNS_negate_stmt -> {}
                    case DW_LNS_const_add_pc -> address += unit * (advances[255] >>> 16);
                    case DW_LNS_fixed_advance_pc -> address += in.u16();
                    default -> skipOperands(in, header.operandCounts[opcode - 1] & 0xff);
                }
                continue;
            }
            int row = count > replaceable && addresses[count - 1] == address ? count - 1 : count;
            store(row, address, file, line, column, discriminator);
            discriminator = 0;
        }
        return 0;
    }

    private static void skipOperands(ByteReader in, int operands) {
        for (int i = 0; i < operands; i++) {
            in.uleb();
        }
    }

    private void store(int row, long address, int file, int line, int column, int discriminator) {
        if (row == addresses.length) {
            grow();
        }
        addresses[row] = address;
        int[] to = positions;
        to[row * STRIDE] = file;
        to[row * STRIDE + 1] = line;
        to[row * STRIDE + 2] = column;
        to[row * STRIDE + 3] = discriminator;
        count = row + 1;
    }

    private void grow() {
        addresses = Arrays.copyOf(addresses, addresses.length * 2);
        positions = Arrays.copyOf(positions, positions.length * 2);
    }

    private void endSequence(int first, long end, DwarfContext context) {
        if (count == first || !context.isLive(addresses[first], end)) {
            count = first;
            return;
        }
        int sequence = sequences.size();
        if (sequence + 1 == firstRows.length) {
            firstRows = Arrays.copyOf(firstRows, firstRows.length * 2);
        }
        firstRows[sequence] = first;
        firstRows[sequence + 1] = count;
        sequences.add(addresses[first], end, sequence);
    }
}
