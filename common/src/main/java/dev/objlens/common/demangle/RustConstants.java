package dev.objlens.common.demangle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.ByteSink;
import java.util.HexFormat;

/** The constants of Rust's v0 mangling: array lengths, const generic arguments and the patterns of pattern types. */
final class RustConstants {
    private final RustV0 paths;
    private final Cursor in;

    RustConstants(RustV0 paths, Cursor in) {
        this.paths = paths;
        this.in = in;
    }

    /** {@code <const>}. Outside a value, all but literals need braces, as in source code. */
    void print(ByteSink out, boolean inValue) {
        paths.enter();
        int tag = in.next();
        switch (tag) {
            case 'p' -> out.put('_');
            case 'h', 't', 'm', 'y', 'o', 'j' -> integer(out);
            case 'a', 's', 'l', 'x', 'n', 'i' -> {
                if (in.take('n')) {
                    out.put('-');
                }
                integer(out);
            }
            case 'b' -> out.ascii(scalar(1) == 1 ? "true" : "false");
            case 'c' -> {
                out.put('\'');
                escape(out, scalar(Character.MAX_CODE_POINT), '\'');
                out.put('\'');
            }
            case 'B' -> {
                int resume = paths.followBackReference();
                if (resume >= 0) {
                    print(out, inValue);
                    in.position = resume;
                }
            }
            default -> {
                if (tag == 'R' && in.take('e')) {
                    string(out);
                } else {
                    out.ascii(inValue ? "" : "{");
                    composite(out, tag);
                    out.ascii(inValue ? "" : "}");
                }
            }
        }
        in.leave();
    }

    /** {@code R <const> <const> | O <pattern>* E | N}. rustc 1.97 writes the last as the unit type. */
    void pattern(ByteSink out) {
        paths.enter();
        switch (in.next()) {
            case 'R' -> {
                print(out, false);
                out.ascii("..=");
                print(out, false);
            }
            case 'O' -> {
                for (int i = 0; paths.more(i, " | "); i++) {
                    pattern(out);
                }
            }
            case 'N', 'u' -> out.ascii("!null");
            default -> throw Refusal.INSTANCE;
        }
        in.leave();
    }

    private void composite(ByteSink out, int tag) {
        switch (tag) {
            case 'e' -> {
                out.put('*');
                string(out);
            }
            case 'R', 'Q' -> {
                out.ascii(tag == 'R' ? "&" : "&mut ");
                print(out, true);
            }
            case 'A' -> {
                out.put('[');
                values(out);
                out.put(']');
            }
            case 'T' -> {
                out.put('(');
                out.ascii(values(out) == 1 ? ",)" : ")");
            }
            case 'V' -> {
                paths.path(true);
                fields(out);
            }
            default -> throw Refusal.INSTANCE;
        }
    }

    /** {@code U | T <const>* E | S (<identifier> <const>)* E}. */
    private void fields(ByteSink out) {
        if (in.take('T')) {
            out.put('(');
            values(out);
            out.put(')');
        } else if (in.take('S')) {
            out.ascii(" { ");
            for (int i = 0; paths.more(i, ", "); i++) {
                paths.disambiguator();
                paths.identifier();
                out.ascii(": ");
                print(out, true);
            }
            out.ascii(" }");
        } else {
            in.expect('U');
        }
    }

    private int values(ByteSink out) {
        int count = 0;
        for (; paths.more(count, ", "); count++) {
            print(out, true);
        }
        return count;
    }

    /** Steps over {@code <hex-digit>* _} and returns the number of digits. */
    private int digits() {
        int start = in.position;
        while (Cursor.hexValue(in.peek()) >= 0) {
            in.position++;
        }
        in.expect('_');
        return in.position - 1 - start;
    }

    private long value(int start, int digits) {
        long value = 0;
        for (int i = 0; i < digits; i++) {
            value = value << 4 | Cursor.hexValue(in.text[start + i]);
        }
        return value;
    }

    private void integer(ByteSink out) {
        int start = in.position;
        int digits = digits();
        if (digits <= 16) {
            out.unsignedDecimal(value(start, digits));
        } else {
            out.ascii("0x");
            out.put(in.text, start, digits);
        }
    }

    private int scalar(int maximum) {
        int start = in.position;
        int digits = digits();
        long value = value(start, digits);
        if (digits > 8 || value > maximum || !Utf8.isScalar(value)) {
            throw Refusal.INSTANCE;
        }
        return (int) value;
    }

    private void string(ByteSink out) {
        int start = in.position;
        int digits = digits();
        if (digits % 2 != 0) {
            throw Refusal.INSTANCE;
        }
        String text = new String(HexFormat.of().parseHex(new String(in.text, start, digits, ISO_8859_1)), UTF_8);
        out.put('"');
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            escape(out, text.codePointAt(i), '"');
        }
        out.put('"');
    }

    private static void escape(ByteSink out, int codePoint, char quote) {
        int named = "\t\r\n\\".indexOf(codePoint);
        if (named >= 0 || codePoint == quote) {
            out.put('\\');
            out.put(named >= 0 ? "trn\\".charAt(named) : quote);
        } else if (codePoint >= ' ' && codePoint < 0x7f) {
            out.put(codePoint);
        } else {
            out.ascii("\\u{");
            out.hex(codePoint, 1);
            out.put('}');
        }
    }
}
