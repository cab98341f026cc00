package dev.objlens.addr2line.variables;

import dev.objlens.addr2line.names.Name;
import dev.objlens.addr2line.names.SourceFile;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A local variable or parameter, and where it is declared.
 *
 * @param function the name in the source of the function, perhaps an inlined one, that declares it
 * @param line 0 if unknown
 * @param frameOffset its distance from the function's frame base, if it is ever on the stack
 * @param tagOffset how its memory tag differs from the frame's, under HWAddressSanitizer or MTE
 */
public record Local(
        @Nullable Name function,
        @Nullable Name name,
        @Nullable SourceFile file,
        int line,
        OptionalLong frameOffset,
        OptionalLong size,
        OptionalLong tagOffset) {}
