package dev.objlens.common.demangle;

import dev.objlens.common.bytes.ByteSink;

/** Writes the code points that Rust's manglings encode as numbers. */
final class Utf8 {
    private Utf8() {}

    static boolean isScalar(long value) {
        return value >= 0
                && value <= Character.MAX_CODE_POINT
                && (value < Character.MIN_SURROGATE || value > Character.MAX_SURROGATE);
    }

    static void put(ByteSink out, int codePoint) {
        if (codePoint < 0x80) {
            out.put(codePoint);
        } else {
            out.text(Character.toString(codePoint));
        }
    }
}
