package dev.objlens.addr2line.program;

import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.addr2line.table.Variables;
import dev.objlens.addr2line.variables.Global;
import dev.objlens.addr2line.variables.Local;
import dev.objlens.common.bytes.Resources;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.util.UnsignedKeys;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The debug data of a binary that was moved to another base, as by prelink, after its debug file was split off. */
final class RebasedSource implements DebugSource, Variables {
    private final DebugSource original;
    private final long shift;

    RebasedSource(DebugSource original, long shift) {
        this.original = original;
        this.shift = shift;
    }

    /** Returns what turns an address of a debug file into one of its binary. As in gdb, {@code .text} decides. */
    static long shiftOf(ObjectFile binary, ObjectFile debugFile) {
        if (binary instanceof ElfFile moved && !moved.isRelocatable() && debugFile instanceof ElfFile split) {
            ElfSection now = moved.section(".text");
            ElfSection before = split.section(".text");
            return now == null || before == null ? 0 : now.address() - before.address();
        }
        return 0;
    }

    @Override
    public @Nullable CodeTable tableAt(long address) {
        return rebased(original.tableAt(address - shift));
    }

    @Override
    public @Nullable CodeTable wholeTableAt(long address) {
        return rebased(original.wholeTableAt(address - shift));
    }

    private @Nullable CodeTable rebased(@Nullable CodeTable table) {
        return table == null ? null : table.rebasedBy(shift);
    }

    @Override
    public void visit(long[] sorted, Resources resources, Supplier<RunVisitor> newVisitor) {
        long[] before = new long[sorted.length];
        for (int i = 0; i < before.length; i++) {
            before[i] = sorted[i] - shift;
        }
        // Only a crafted file has code that wraps around zero, and so would be out of order.
        boolean wraps = before.length > 0 && UnsignedKeys.below(before[before.length - 1], before[0]);
        (wraps ? DebugSource.NONE : original).visit(before, resources, newVisitor);
    }

    @Override
    public void forEachTable(Consumer<CodeTable> action) {
        original.forEachTable(table -> action.accept(table.rebasedBy(shift)));
    }

    @Override
    public void whenDropped(Runnable forget) {
        original.whenDropped(forget);
    }

    @Override
    public Variables variables() {
        return this;
    }

    @Override
    public @Nullable Global globalAt(long address, long sectionStart) {
        return original.variables().globalAt(address - shift, sectionStart - shift);
    }

    @Override
    public List<Local> localsAt(long address) {
        return original.variables().localsAt(address - shift);
    }
}
