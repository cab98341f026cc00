package dev.objlens.addr2line.names;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which function of a binary a frame belongs to. It is equal for all inlined copies, clones and parts of one function,
 * and differs between two lambdas or two static functions of one name. Compare it only within one binary.
 *
 * @param name the name in the debug data, or else the symbol's; it may be mangled
 * @param file the source file that declares the function, without {@code .} and {@code ..} parts; null if unknown
 * @param line the line of the declaration, or of a lambda's expression; 0 if unknown
 * @param key tells apart functions that agree in the rest, and is otherwise 0. For a function that has only a symbol,
 *     it is the symbol's address.
 */
public record FunctionIdentity(String name, @Nullable String file, int line, long key) {
    // The generated methods would cost a run milliseconds to link, which no start-up cache can hold.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionIdentity that
                && name.equals(that.name)
                && Objects.equals(file, that.file)
                && line == that.line
                && key == that.key;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, file, line, key);
    }
}
