package dev.objlens.stackmap.cli;

import dev.objlens.common.bytes.FormatException;
import org.jspecify.annotations.Nullable;

/** Keeps the first fault met while printing, which is reported once all that can be read is out. */
final class Faults {
    private @Nullable FormatException first;

    void add(@Nullable FormatException fault) {
        if (first == null) {
            first = fault;
        }
    }

    @Nullable
    FormatException first() {
        return first;
    }

    void throwFirst() {
        if (first != null) {
            throw first;
        }
    }
}
