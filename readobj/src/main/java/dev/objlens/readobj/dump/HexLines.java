package dev.objlens.readobj.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import java.util.Arrays;

/** Prints data as lines of 16 bytes, in hex and as characters. */
final class HexLines implements Printer.RangePrinter {
    private static final int LINE_BYTES = 16;
    /** Two digits a byte and a space after each four. */
    private static final int HEX_WIDTH = 36;

    private final Bytes data;
    private final long address;
    private final int addressDigits;
    private final boolean blockStyle;
    private final byte[] digits;
    private final byte[] hex = new byte[HEX_WIDTH];
    private final byte[] characters = new byte[LINE_BYTES];
    private final ByteSink line = new ByteSink();

    private HexLines(Bytes data, long address, int addressDigits, boolean blockStyle) {
        this.data = data;
        this.address = address;
        this.addressDigits = addressDigits;
        this.blockStyle = blockStyle;
        this.digits = (blockStyle ? "0123456789ABCDEF" : "0123456789abcdef").getBytes(UTF_8);
    }

    /** Prints lines such as {@code 0010: 61620000 |ab..|}. */
    static void printBlock(Printer out, Bytes data) {
        long lastOffset = data.size() & -LINE_BYTES;
        int bits = lastOffset == 0 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(lastOffset - 1);
        int digits = Math.max(4, Math.ceilDiv(bits, 4));
        out.inRanges(Math.ceilDiv(data.size(), LINE_BYTES), () -> new HexLines(data, 0, digits, true));
    }

    /** Prints lines such as {@code 0x00401010 61620000 ab..}. */
    static void printDump(Printer out, Bytes data, long address) {
        out.inRanges(Math.ceilDiv(data.size(), LINE_BYTES), () -> new HexLines(data, address, 8, false));
    }

    static byte printable(byte character) {
        return character >= ' ' && character <= '~' ? character : (byte) '.';
    }

    @Override
    public void print(Printer out, long first, long count) {
        long start = first * LINE_BYTES;
        long end = Math.min(start + count * LINE_BYTES, data.size());
        for (long offset = start; offset < end; offset += LINE_BYTES) {
            formatLine(offset, (int) Math.min(LINE_BYTES, end - offset));
            out.item(line);
        }
        Pages.releaseBehind(data, start, end);
    }

    private void formatLine(long offset, int length) {
        data.copyTo(offset, characters, 0, length);
        Arrays.fill(hex, (byte) ' ');
        for (int i = 0; i < length; i++) {
            byte value = characters[i];
            int column = 2 * i + (i >> 2);
            hex[column] = digits[(value >> 4) & 0xf];
            hex[column + 1] = digits[value & 0xf];
            characters[i] = printable(value);
        }
        line.truncate(0);
        if (blockStyle) {
            line.upperHex(offset, addressDigits)
                    .ascii(": ")
                    .put(hex)
                    .ascii(" |")
                    .put(characters, 0, length)
                    .put('|');
        } else {
            line.put('0')
                    .put('x')
                    .hex(address + offset, addressDigits)
                    .put(' ')
                    .put(hex)
                    .put(characters, 0, length);
        }
    }
}
