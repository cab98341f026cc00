package dev.objlens.common.demangle;

/** The spelling of integer and Boolean literals, on which GNU and LLVM agree. */
final class Literals {
    private Literals() {}

    /** The letter of a literal's type if that is built in, or 0. */
    static int typeLetter(Node literal) {
        return literal.a.kind == Kind.WORD ? literal.a.x : 0;
    }

    static void integer(Printer printer, Node literal) {
        int letter = typeLetter(literal);
        Node value = literal.b;
        int digit = value.y == 1 && literal.x == 0 ? printer.in.text[value.x] : 0;
        if (letter == 'b' && (digit == '0' || digit == '1')) {
            printer.out.ascii(digit == '1' ? "true" : "false");
            return;
        }
        String suffix = switch (letter) {
            case 'j' -> "u";
            case 'l' -> "l";
            case 'm' -> "ul";
            case 'x' -> "ll";
            case 'y' -> "ull";
            default -> "";
        };
        if (suffix.isEmpty() && letter != 'i') {
            printer.enclose("(", literal.a, ')');
        }
        if (literal.x != 0) {
            printer.out.put('-');
        }
        printer.print(value);
        printer.out.ascii(suffix);
    }
}
