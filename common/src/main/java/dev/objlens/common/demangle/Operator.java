package dev.objlens.common.demangle;

import org.jspecify.annotations.Nullable;

/**
 * An entry of the ABI's table of two-letter operator codes.
 *
 * @param kind the {@link Kind} of an expression that applies it
 */
record Operator(String symbol, int kind, int precedence) {
    private static final int SECOND_LETTERS = 'z' - 'A' + 1;
    private static final @Nullable Operator[] BY_CODE = new Operator[26 * SECOND_LETTERS];

    static {
        define("ps", "+", Kind.PREFIX, Precedence.UNARY);
        define("ng", "-", Kind.PREFIX, Precedence.UNARY);
        define("ad", "&", Kind.PREFIX, Precedence.UNARY);
        define("de", "*", Kind.PREFIX, Precedence.UNARY);
        define("co", "~", Kind.PREFIX, Precedence.UNARY);
        define("nt", "!", Kind.PREFIX, Precedence.UNARY);
        define("aw", "co_await", Kind.PREFIX, Precedence.UNARY);
        define("dl", "delete", Kind.PREFIX, Precedence.UNARY);
        define("da", "delete[]", Kind.PREFIX, Precedence.UNARY);
        define("pp", "++", Kind.POSTFIX, Precedence.POSTFIX);
        define("mm", "--", Kind.POSTFIX, Precedence.POSTFIX);
        define("dt", ".", Kind.BINARY, Precedence.POSTFIX);
        define("pt", "->", Kind.BINARY, Precedence.POSTFIX);
        define("ds", ".*", Kind.BINARY, Precedence.MEMBER_POINTER);
        define("pm", "->*", Kind.BINARY, Precedence.MEMBER_POINTER);
        define("ml", "*", Kind.BINARY, Precedence.MULTIPLICATIVE);
        define("dv", "/", Kind.BINARY, Precedence.MULTIPLICATIVE);
        define("rm", "%", Kind.BINARY, Precedence.MULTIPLICATIVE);
        define("pl", "+", Kind.BINARY, Precedence.ADDITIVE);
        define("mi", "-", Kind.BINARY, Precedence.ADDITIVE);
        define("ls", "<<", Kind.BINARY, Precedence.SHIFT);
        define("rs", ">>", Kind.BINARY, Precedence.SHIFT);
        define("ss", "<=>", Kind.BINARY, Precedence.THREE_WAY);
        define("lt", "<", Kind.BINARY, Precedence.RELATIONAL);
        define("gt", ">", Kind.BINARY, Precedence.RELATIONAL);
        define("le", "<=", Kind.BINARY, Precedence.RELATIONAL);
        define("ge", ">=", Kind.BINARY, Precedence.RELATIONAL);
        define("eq", "==", Kind.BINARY, Precedence.EQUALITY);
        define("ne", "!=", Kind.BINARY, Precedence.EQUALITY);
        define("an", "&", Kind.BINARY, Precedence.BIT_AND);
        define("eo", "^", Kind.BINARY, Precedence.BIT_XOR);
        define("or", "|", Kind.BINARY, Precedence.BIT_OR);
        define("aa", "&&", Kind.BINARY, Precedence.AND);
        define("oo", "||", Kind.BINARY, Precedence.OR);
        define("aS", "=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("pL", "+=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("mI", "-=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("mL", "*=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("dV", "/=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("rM", "%=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("aN", "&=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("oR", "|=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("eO", "^=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("lS", "<<=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("rS", ">>=", Kind.BINARY, Precedence.ASSIGNMENT);
        define("cm", ",", Kind.BINARY, Precedence.COMMA);
        define("ix", "[]", Kind.SUBSCRIPT, Precedence.POSTFIX);
        define("cl", "()", Kind.CALL, Precedence.POSTFIX);
        define("qu", "?", Kind.CONDITIONAL, Precedence.CONDITIONAL);
        define("nw", "new", Kind.NEW, Precedence.UNARY);
        define("na", "new[]", Kind.NEW, Precedence.UNARY);
        define("sc", "static_cast", Kind.NAMED_CAST, Precedence.POSTFIX);
        define("dc", "dynamic_cast", Kind.NAMED_CAST, Precedence.POSTFIX);
        define("cc", "const_cast", Kind.NAMED_CAST, Precedence.POSTFIX);
        define("rc", "reinterpret_cast", Kind.NAMED_CAST, Precedence.POSTFIX);
    }

    private static void define(String code, String symbol, int kind, int precedence) {
        BY_CODE[slot(code.charAt(0), code.charAt(1))] = new Operator(symbol, kind, precedence);
    }

    private static int slot(int first, int second) {
        return (first - 'a') * SECOND_LETTERS + second - 'A';
    }

    static Operator read(Cursor in) {
        int first = in.next();
        int second = in.next();
        Operator found = Cursor.isLower(first) && second >= 'A' && second <= 'z' ? BY_CODE[slot(first, second)] : null;
        if (found == null) {
            throw Refusal.INSTANCE;
        }
        return found;
    }
}
