package dev.objlens.addr2line.table;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Debug data of any kind, as tables that do not overlap. Threads share it. It reports damage and carries on. */
public interface DebugSource {
    /** That of a file with no debug data. */
    DebugSource NONE = new DebugSource() {
        @Override
        public @Nullable CodeTable tableAt(long address) {
            return null;
        }

        @Override
        public void forEachTable(Consumer<CodeTable> action) {}
    };
    /** Returns the table that covers a link address, or null if the data says nothing about it. */
    @Nullable
    CodeTable tableAt(long address);

    /** Decodes, on all cores, what {@link #tableAt} will need for these link addresses. */
    default void prepare(long[] addresses, int count) {}

    /** Passes every table to an action, in no order and from several threads at once. */
    void forEachTable(Consumer<CodeTable> action);
}
