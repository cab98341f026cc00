package dev.objlens.addr2line;

import dev.objlens.common.demangle.Demangler;
import org.jspecify.annotations.Nullable;

/**
 * A function, and the place in it: of the address itself in the innermost frame, and of the call in the others.
 *
 * @param function the name as the binary spells it, or null if only the line is known
 * @param line 0 if unknown; so are the column and the discriminator
 * @param inlined whether this function was inlined into the next frame's
 */
public record Frame(
        @Nullable String function, @Nullable String file, int line, int column, int discriminator, boolean inlined) {

    public @Nullable String demangledFunction() {
        return function == null ? null : Demangler.demangle(function);
    }
}
