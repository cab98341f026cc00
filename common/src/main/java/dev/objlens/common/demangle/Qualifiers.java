package dev.objlens.common.demangle;

/** Bits for the qualifiers of a type or member function. */
final class Qualifiers {
    static final int CONST = 1;
    static final int VOLATILE = 2;
    static final int RESTRICT = 4;
    static final int LVALUE = 8;
    static final int RVALUE = 16;

    /** The first parameter is C++23's {@code this}. */
    static final int EXPLICIT_OBJECT = 32;

    private Qualifiers() {}

    /** {@code [r] [V] [K]}. */
    static int read(Cursor in) {
        int bits = in.take('r') ? RESTRICT : 0;
        bits |= in.take('V') ? VOLATILE : 0;
        return bits | (in.take('K') ? CONST : 0);
    }
}
