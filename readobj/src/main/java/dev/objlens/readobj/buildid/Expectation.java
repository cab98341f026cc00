package dev.objlens.readobj.buildid;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the caller knows about the link. Any of it may be unknown.
 *
 * @param outputName the name under which a Mach-O file was linked, which its UUID depends on
 */
record Expectation(
        @Nullable Linker linker,
        @Nullable Style style,
        @Nullable String outputName) {
    boolean allows(Linker actual, List<Style> styles) {
        return (linker == null || linker == actual) && (style == null || styles.contains(style));
    }
}
