package dev.objlens.common.demangle;

/**
 * The ways to read the scope after {@code sr}, as in {@code A<T>::value}. Compilers differ, and only
 * whether the rest of the name then parses tells which one wrote it.
 */
enum ScopeReading {
    /** The ABI's: identifiers up to an {@code E}, none of them a candidate for substitution. */
    CLANG,
    /** One type, with the usual candidates. */
    GCC,
    /** What GNU's tools try first: as Clang before an identifier, and otherwise as GCC. */
    MIXED
}
