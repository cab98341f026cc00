package dev.objlens.profiler.names;

import dev.objlens.addr2line.Frame;
import dev.objlens.addr2line.names.FunctionIdentity;
import dev.objlens.common.object.BuildId;
import dev.objlens.profiler.samples.FrameStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions of one image in one input. Only within a build do their identities compare. */
final class SampledBuild {
    /** Compares as the identity does. A record's generated methods run through method handles, which C1 leaves slow. */
    private record IdentityKey(FunctionIdentity identity) {
        @Override
        public boolean equals(Object other) {
            return other instanceof IdentityKey(FunctionIdentity that)
                    && identity.line() == that.line()
                    && identity.key() == that.key()
                    && identity.name().equals(that.name())
                    && Objects.equals(identity.file(), that.file());
        }

        @Override
        public int hashCode() {
            return 31 * (31 * identity.name().hashCode() + identity.line()) + Long.hashCode(identity.key());
        }
    }

    final @Nullable BuildId id;
    final boolean isOfBase;
    final List<SampledFunction> functions = new ArrayList<>();

    /** The image's base name, or that of the image which it is compared with. */
    String module;

    private final Map<IdentityKey, SampledFunction> byIdentity = new HashMap<>();

    /** The functions that have no identity, as in a perf map or in stacks that are given by name. */
    private final Map<@Nullable String, SampledFunction> byName = new HashMap<>();

    SampledBuild(String module, @Nullable BuildId id, boolean isOfBase) {
        this.module = module;
        this.id = id;
        this.isOfBase = isOfBase;
    }

    /** Tells whether both are known to be one build. */
    boolean isSameBuild(SampledBuild other) {
        return id != null && other.id != null && id.hex().equals(other.id.hex());
    }

    /** Returns the function of a frame, or the module's unnamed code if there is no frame. */
    SampledFunction functionOf(@Nullable Frame frame) {
        String name = frame == null ? null : frame.function();
        FunctionIdentity identity = frame == null || name == null ? null : frame.identity();
        SampledFunction function = identity == null ? byName.get(name) : byIdentity.get(new IdentityKey(identity));
        if (function == null) {
            function = new SampledFunction(this, name, identity);
            functions.add(function);
            if (identity == null) {
                byName.put(name, function);
            } else {
                byIdentity.put(new IdentityKey(identity), function);
            }
        } else if (name != null && FrameStyle.mayBeMangled(name)) {
            // GCC gives a static function no linkage name, so only its copy with a symbol is spelled in full.
            // Of several symbols, the shortest is the one that is no clone.
            String known = function.name;
            if (known == null || !FrameStyle.mayBeMangled(known) || name.length() < known.length()) {
                function.name = name;
            }
        }
        return function;
    }

    /** Joins each function that has no identity to the one of its name that has, if there is just one. */
    void joinUnidentified() {
        if (byName.isEmpty() || byIdentity.isEmpty()) {
            return;
        }
        Map<SampledFunction, @Nullable SampledFunction> candidates = new HashMap<>();
        for (SampledFunction identified : byIdentity.values()) {
            SampledFunction unidentified = byName.get(identified.name);
            if (unidentified != null) {
                candidates.put(unidentified, candidates.containsKey(unidentified) ? null : identified);
            }
        }
        candidates.forEach((unidentified, identified) -> unidentified.sameAs = identified);
    }
}
