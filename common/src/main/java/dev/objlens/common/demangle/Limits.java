package dev.objlens.common.demangle;

/** Bounds on the work for one name. Back references let a short name expand exponentially. */
final class Limits {
    static final int NAME_BYTES = 1 << 18;
    static final int OUTPUT_BYTES = 1 << 20;

    /** Nesting of types, expressions and paths as they are written. */
    static final int PARSE_DEPTH = 256;

    /** Nesting while printing, where back references add to it. */
    static final int PRINT_DEPTH = 512;

    /** Visits while printing. The output limit alone is not enough: empty packs print nothing. */
    static final int PRINT_STEPS = 1 << 21;

    private Limits() {}
}
