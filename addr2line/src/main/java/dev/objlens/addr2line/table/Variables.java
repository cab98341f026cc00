package dev.objlens.addr2line.table;

import dev.objlens.addr2line.variables.Global;
import dev.objlens.addr2line.variables.Local;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The variables in debug data, which no table holds. Threads share it. It reports damage and carries on. */
public interface Variables {
    /** Those of debug data that describes none. */
    Variables NONE = new Variables() {
        @Override
        public @Nullable Global globalAt(long address, long sectionStart) {
            return null;
        }

        @Override
        public List<Local> localsAt(long address) {
            return List.of();
        }
    };

    /** Returns the variable that covers a link address and starts in the same section. */
    @Nullable
    Global globalAt(long address, long sectionStart);

    /** Returns the variables of the innermost function at a link address, and of the calls inlined into it. */
    List<Local> localsAt(long address);
}
