package dev.objlens.profiler.names;

import dev.objlens.addr2line.names.FunctionIdentity;
import org.jspecify.annotations.Nullable;

/** A function that occurs in a profile, with all its inlined copies. The unnamed code of a module counts as one. */
public final class SampledFunction {
    final SampledBuild build;
    final @Nullable FunctionIdentity identity;

    /** As the binary spells it; null for unnamed code. */
    @Nullable
    String name;

    /** The offset in the module's file at which it starts, or -1 if that is unknown. */
    long start = -1;

    /** The function of another build, or with an identity, that this one is the same as. */
    @Nullable
    SampledFunction sameAs;

    /** The name without Rust's hashes, if it has any. It is set only where builds are compared. */
    @Nullable
    String stableRustName;

    /** Whether this stands for Rust functions with different hashes, so that its label must show none. */
    boolean hasSeveralHashes;

    String label = "";
    int number;

    SampledFunction(SampledBuild build, @Nullable String name, @Nullable FunctionIdentity identity) {
        this.build = build;
        this.name = name;
        this.identity = identity;
    }

    /** Returns its index in {@link FunctionTable#all}. */
    public int number() {
        return number;
    }

    /** Returns the name as the binary spells it, or null for unnamed code. */
    public @Nullable String name() {
        return name;
    }

    /** Returns what reports call it. No other function of its module has the same label. */
    public String label() {
        return label;
    }

    /** Returns the base name of its module, or "" if it is in none. */
    public String module() {
        return build.module;
    }

    /** Returns the source file that declares it, or null. */
    public @Nullable String file() {
        return identity == null ? null : identity.file();
    }

    /** Returns the line of its declaration, or 0. */
    public int line() {
        return identity == null ? 0 : identity.line();
    }

    SampledFunction representative() {
        return sameAs == null ? this : sameAs.representative();
    }

    /** Orders functions as they stand in the source or, where that is unknown, in the binary. */
    int compareByPlace(SampledFunction other) {
        if (line() != other.line()) {
            return Integer.compare(line(), other.line());
        }
        return Long.compare(identity == null ? 0 : identity.key(), other.identity == null ? 0 : other.identity.key());
    }
}
