package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/** Literals in LLVM's spelling, which decodes floating-point numbers and character arrays. */
final class LlvmLiterals {
    private static final String ESCAPED = "\007\b\f\n\r\t\013\"\\";
    private static final String ESCAPE_LETTERS = "abfnrtv\"\\";

    private LlvmLiterals() {}

    static void print(Printer printer, LlvmExpressions expressions, Node literal) {
        int letter = Literals.typeLetter(literal);
        if (letter == TypeParser.NULLPTR) {
            printer.out.ascii("nullptr");
        } else if (literal.a.kind == Kind.ARRAY) {
            printer.enclose("\"<", literal.a, '>');
            printer.out.put('"');
        } else if (literal.a.kind == Kind.LAMBDA) {
            printer.out.ascii("[]");
            expressions.lambdaSignature(literal.a);
            printer.out.ascii("{...}");
        } else if (letter == 'f' && literal.b.y == 8) {
            hexadecimal(printer.out, Float.intBitsToFloat((int) bits(printer, literal.b.x, 8)));
            printer.out.put('f');
        } else if (letter == 'd' && literal.b.y == 16) {
            hexadecimal(printer.out, Double.longBitsToDouble(bits(printer, literal.b.x, 16)));
        } else if (letter == 'e' && literal.b.y == 20) {
            extended(printer.out, (int) bits(printer, literal.b.x, 4), bits(printer, literal.b.x + 4, 16));
        } else if (literal.b.y == 0) {
            throw Refusal.INSTANCE;
        } else {
            Literals.integer(printer, literal);
        }
    }

    private static long bits(Printer printer, int start, int digits) {
        long bits = 0;
        for (int i = 0; i < digits; i++) {
            bits = bits << 4 | Cursor.hexValue(printer.in.text[start + i]);
        }
        return bits;
    }

    /** As C's {@code %a}. */
    private static void hexadecimal(ByteSink out, double value) {
        out.ascii(Double.toHexString(value)
                .replace(".0p", "p")
                .replace("p", "p+")
                .replace("+-", "-")
                .replace("Infinity", "inf")
                .replace("NaN", "nan"));
    }

    /** An x87 number as glibc's {@code %La} has it, with the first four bits before the point. */
    private static void extended(ByteSink out, int signAndExponent, long significand) {
        int exponent = signAndExponent & 0x7fff;
        out.ascii(exponent == signAndExponent ? "" : "-");
        if (exponent == 0x7fff) {
            out.ascii(significand << 1 == 0 ? "infL" : "nanL");
            return;
        }
        long fraction = significand << 4;
        out.ascii("0x").hex(significand >>> 60, 1).ascii(fraction == 0 ? "" : ".");
        for (; fraction != 0; fraction <<= 4) {
            out.hex(fraction >>> 60, 1);
        }
        int power = significand == 0 ? 0 : Math.max(exponent, 1) - 0x3fff - 3;
        out.ascii(power < 0 ? "p" : "p+").decimal(power).put('L');
    }

    /** Prints a braced array of {@code char} as a string; false if it is anything else. */
    static boolean printAsString(Printer printer, Node braced) {
        Node element = braced.a.a;
        if (braced.a.kind != Kind.ARRAY || element.kind != Kind.WORD || element.x != 'c') {
            return false;
        }
        ByteSink out = printer.out;
        int start = out.size();
        out.put('"');
        boolean afterNumericEscape = false;
        for (int i = 0; i < braced.b.y; i++) {
            int c = character(printer, printer.tree.item(braced.b, i));
            if (c < 0) {
                out.truncate(start);
                return false;
            }
            if (afterNumericEscape && Character.digit(c, 16) >= 0) {
                out.ascii("\"\"");
            }
            afterNumericEscape = escape(out, c);
        }
        out.put('"');
        return true;
    }

    /** The value of a literal from 0 to 255, or -1. */
    private static int character(Printer printer, Node literal) {
        printer.step();
        if (literal.kind != Kind.LITERAL || literal.x != 0 || literal.b.y > 3) {
            return -1;
        }
        int value = 0;
        for (int i = 0; i < literal.b.y; i++) {
            value = value * 10 + printer.in.text[literal.b.x + i] - '0';
        }
        return value < 256 ? value : -1;
    }

    /** Returns whether the escape ends in a digit, which a following digit would seem to continue. */
    private static boolean escape(ByteSink out, int c) {
        int named = ESCAPED.indexOf(c);
        if (named >= 0) {
            out.put('\\');
            out.put(ESCAPE_LETTERS.charAt(named));
            return false;
        }
        if (c >= ' ' && c != 0x7f) {
            out.put(c);
            return false;
        }
        out.ascii(c > 7 ? "\\x" : "\\");
        out.upperHex(c, 1);
        return true;
    }
}
