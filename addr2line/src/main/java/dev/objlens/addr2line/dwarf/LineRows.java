package dev.objlens.addr2line.dwarf;

import dev.objlens.addr2line.table.CodeTableBuilder;
import dev.objlens.addr2line.table.Ranges;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.util.UnsignedKeys;
import java.util.Arrays;

/**
 * The rows of one line program, in arrays that a thread reuses from unit to unit. Of the rows at one address only the
 * last is kept, except that a sequence keeps its opening row, which tells apart the sequences of functions merged by
 * identical code folding.
 */
final class LineRows {
    /** Stands for code that no sequence covers. */
    static final int NO_ROW = -1;

    private static final int DW_LNS_copy = 1;
    private static final int DW_LNS_advance_pc = 2;
    private static final int DW_LNS_advance_line = 3;
    private static final int DW_LNS_set_file = 4;
    private static final int DW_LNS_set_column = 5;
    private static final int DW_LNS_negate_stmt = 6;
    private static final int DW_LNS_const_add_pc = 8;
    static final int DW_LNS_fixed_advance_pc = 9;
    private static final int DW_LNE_end_sequence = 1;
    private static final int DW_LNE_set_address = 2;
    private static final int DW_LNE_set_discriminator = 4;

    private static final int STRIDE = 4;
    private static final int PADDING = 8;
    private static final String ROWS = "rows in a line program";
    /** Real programs have a row for every three to eight bytes. */
    private static final int BYTES_PER_ROW = 16;

    private final Ranges sequences = new Ranges();
    private int[] firstRows = new int[64];
    private long[] addresses = new long[4096];
    private int[] positions = new int[4096 * STRIDE];
    private int count;
    private boolean goesBack;

    /** For each special opcode: its address advance in the high 16 bits, and its line advance in the low 16. */
    private final int[] advances = new int[256];

    private int advancesFor = -1;

    /** A copy of the program, followed by zeros so that only whole instructions need a check of their bounds. */
    private byte[] program = new byte[0];

    private int programSize;
    private int position;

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
        goesBack = false;
        if (unit.linesOffset() == Unit.NO_LINES) {
            return;
        }
        DwarfContext context = unit.file().context();
        try {
            LineHeader header = new LineHeader(unit);
            prepareAdvances(header);
            load(unit, header);
            while (position < programSize) {
                int first = count;
                endSequence(first, decodeSequence(unit, header), context);
            }
        } catch (InputException e) {
            context.damaged(e);
        }
    }

    /** Returns the ranges of the live sequences, numbered from 0. */
    Ranges sequences() {
        return sequences;
    }

    /** Tells whether addresses may descend within a sequence, which DWARF forbids. */
    boolean goesBack() {
        return goesBack;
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

    /** Adds a row to a table, with the position of one of these rows or of {@link #NO_ROW}. */
    void addRow(int row, int offset, int scope, CodeTableBuilder table) {
        if (row == NO_ROW) {
            table.addRow(offset, scope, CodeTableBuilder.NO_FILE, 0, 0, 0);
        } else {
            int at = row * STRIDE;
            table.addRow(offset, scope, positions[at], positions[at + 1], positions[at + 2], positions[at + 3]);
        }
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

    private void load(Unit unit, LineHeader header) {
        ByteReader in = header.in;
        in.seek(header.programOffset);
        unit.checkCount(in.remaining() / BYTES_PER_ROW, ROWS);
        position = 0;
        programSize = (int) in.remaining();
        if (program.length < programSize + PADDING) {
            program = new byte[programSize + programSize / 4 + PADDING];
        }
        in.bytes().copyTo(header.programOffset, program, 0, programSize);
        Arrays.fill(program, programSize, programSize + PADDING, (byte) 0);
    }

    /** Runs the program to the end of a sequence, and returns its end address, or 0 if the program ends first. */
    private long decodeSequence(Unit owner, LineHeader header) {
        byte[] code = program;
        int[] special = advances;
        int opcodeBase = header.opcodeBase;
        long unit = header.instructionLength;
        int at = position;
        int end = programSize;
        int opening = count;
        int row = opening - 1;
        long rowAddress = 0;
        long address = 0;
        int file = 1;
        int line = 1;
        int column = 0;
        int discriminator = 0;
        while (at < end) {
            int opcode = code[at++] & 0xff;
            if (opcode >= opcodeBase) {
                address += unit * (special[opcode] >>> 16);
                line += (short) special[opcode];
            } else if (opcode == DW_LNS_negate_stmt) {
                continue;
            } else if (opcode == DW_LNS_const_add_pc) {
                address += unit * (special[255] >>> 16);
                continue;
            } else if (opcode > DW_LNS_set_column) {
                address += rareInstruction(header, opcode, at);
                at = position;
                continue;
            } else if (opcode != DW_LNS_copy) {
                // One number follows each of the rest: an operand, or the length of an extended instruction.
                long operand = code[at++];
                int bits = 7;
                if (operand < 0) {
                    operand &= 0x7f;
                    for (int next = -1; next < 0; bits += 7) {
                        next = code[at++];
                        operand |= bits < Long.SIZE ? (long) (next & 0x7f) << bits : 0;
                    }
                }
                if (opcode == DW_LNS_set_column) {
                    column = (int) operand;
                } else if (opcode == DW_LNS_advance_line) {
                    // Sign-extends the SLEB128: a shift by -bits is one by 64 - bits.
                    line += (int) (bits < Long.SIZE ? operand << -bits >> -bits : operand);
                } else if (opcode == DW_LNS_set_file) {
                    file = (int) operand;
                } else if (opcode == DW_LNS_advance_pc) {
                    // Only a sum that wraps around needs so many bits.
                    goesBack |= operand >>> 32 != 0;
                    address += unit * operand;
                } else if (operand == 2 && code[at] == DW_LNE_set_discriminator) {
                    discriminator = code[at + 1];
                    at += 2;
                } else {
                    ByteReader in = readerAt(header, at);
                    in.skip(operand);
                    int extended = operand == 0 ? 0 : code[at];
                    if (extended == DW_LNE_end_sequence) {
                        position = at + (int) operand;
                        count = row + 1;
                        return address;
                    } else if (extended == DW_LNE_set_address) {
                        address = readerAt(header, at + 1).unsigned((int) Math.min(operand - 1, 8));
                        goesBack |= UnsignedKeys.below(address, rowAddress);
                    } else if (extended == DW_LNE_set_discriminator) {
                        discriminator = (int) readerAt(header, at + 1).uleb();
                    }
                    at += (int) operand;
                }
                continue;
            }
            if ((address != rowAddress || row <= opening) && ++row == addresses.length) {
                grow(owner);
            }
            rowAddress = address;
            addresses[row] = address;
            int[] to = positions;
            to[row * STRIDE] = file;
            to[row * STRIDE + 1] = line;
            to[row * STRIDE + 2] = column;
            to[row * STRIDE + 3] = discriminator;
            discriminator = 0;
        }
        position = end;
        return 0;
    }

    /** Returns how far the instruction advances the address, and leaves the position after it. */
    private int rareInstruction(LineHeader header, int opcode, int at) {
        int operands = header.operandCounts[opcode - 1] & 0xff;
        position = at;
        if (operands == 0) {
            return 0;
        }
        ByteReader in = readerAt(header, at);
        int advance = opcode == DW_LNS_fixed_advance_pc ? in.u16() : 0;
        for (int i = 0; opcode != DW_LNS_fixed_advance_pc && i < operands; i++) {
            in.uleb();
        }
        position = (int) (in.position() - header.programOffset);
        return advance;
    }

    private static ByteReader readerAt(LineHeader header, int at) {
        header.in.seek(header.programOffset + at);
        return header.in;
    }

    private void grow(Unit unit) {
        unit.checkCount(addresses.length + 1L, ROWS);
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
