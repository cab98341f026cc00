package dev.objlens.common.demangle;

/** How loosely a C++ expression binds; a higher number needs parentheses sooner. */
final class Precedence {
    static final int PRIMARY = 0;
    static final int POSTFIX = 1;
    static final int UNARY = 2;
    static final int CAST = 3;
    static final int MEMBER_POINTER = 4;
    static final int MULTIPLICATIVE = 5;
    static final int ADDITIVE = 6;
    static final int SHIFT = 7;
    static final int THREE_WAY = 8;
    static final int RELATIONAL = 9;
    static final int EQUALITY = 10;
    static final int BIT_AND = 11;
    static final int BIT_XOR = 12;
    static final int BIT_OR = 13;
    static final int AND = 14;
    static final int OR = 15;
    static final int CONDITIONAL = 16;
    static final int ASSIGNMENT = 17;
    static final int COMMA = 18;

    private Precedence() {}

    static int of(Node node) {
        return node.kind >= Kind.PREFIX ? node.y : PRIMARY;
    }
}
