package dev.objlens.addr2line.table;

import dev.objlens.common.bytes.Resources;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

    /** Like {@link #tableAt}, but the table is never {@linkplain CodeTable#isSparse sparse}. */
    default @Nullable CodeTable wholeTableAt(long address) {
        return tableAt(address);
    }

    /** Receives the addresses of a batch on one thread. */
    interface RunVisitor {
        /** Receives the indexes from {@code from} to before {@code to}. */
        void visit(int from, int to);

        /** Tells whether the tables of the addresses just visited will be needed again. If not, they may be freed. */
        default boolean keepsTables() {
            return true;
        }

        /** Tells whether {@linkplain CodeTable#isSparse sparse} tables will do. They pay if no other addresses follow. */
        default boolean takesSparseTables() {
            return false;
        }
    }

    /**
     * Passes the indexes of sorted link addresses to visitors, one for each thread, in the order that decodes best and
     * on all cores. When an index arrives, {@link #tableAt} has what it needs.
     */
    default void visit(long[] sorted, Resources resources, Supplier<RunVisitor> newVisitor) {
        int run = 256;
        resources.forEach(Math.ceilDiv(sorted.length, run), () -> {
            RunVisitor visitor = newVisitor.get();
            return part -> visitor.visit(part * run, Math.min(sorted.length, (part + 1) * run));
        });
    }

    /** Passes every table to an action, in no order and from several threads at once. */
    void forEachTable(Consumer<CodeTable> action);

    /** Adds an action for when the tables are dropped to free memory. See {@link DecodedMemory#whenDropped}. */
    default void whenDropped(Runnable forget) {}

    /** Returns the variables that the data describes. */
    default Variables variables() {
        return Variables.NONE;
    }
}
