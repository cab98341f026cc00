package dev.objlens.addr2line.go;

import dev.objlens.addr2line.names.SourceFile;
import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.DebugSource;
import dev.objlens.addr2line.table.DecodedMemory;
import dev.objlens.addr2line.table.LazyTables;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.ObjectFile;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A Go program's own table as code tables, one for each function. */
public final class GoSource implements DebugSource {
    private final Pclntab table;
    private final GoCatalog catalog;
    private final Consumer<InputException> damage;
    private final DecodedMemory memory;
    private final LazyTables built;
    private final Queue<GoDecoder> idleDecoders = new ConcurrentLinkedQueue<>();

    private GoSource(Pclntab table, GoCatalog catalog, Consumer<InputException> damage) {
        this.table = table;
        this.catalog = catalog;
        this.damage = damage;
        this.memory = new DecodedMemory(table.bytes.lifetime());
        this.built = new LazyTables(table.entries.length - 1, memory, this::build);
        memory.whenDropped(() -> table.guard.admit(table.bytes.size()));
    }

    /**
     * Returns null unless the file is a program of Go 1.16 or later.
     *
     * @param newFile makes a source file of a path, and the offset at which its relative part starts
     * @throws InputException if the table's header is damaged
     */
    public static @Nullable GoSource of(
            ObjectFile file, BiFunction<ByteSink, Integer, SourceFile> newFile, Consumer<InputException> damage) {
        Pclntab table = Pclntab.of(file);
        return table == null ? null : new GoSource(table, new GoCatalog(table, newFile), damage);
    }

    @Override
    public @Nullable CodeTable tableAt(long address) {
        int index = table.functionAt(address);
        CodeTable found = index < 0 ? null : built.get(index);
        return found != null && found.covers(address) ? found : null;
    }

    @Override
    public void forEachTable(Consumer<CodeTable> action) {
        table.bytes.lifetime().resources().forEach(built.count(), () -> {
            GoDecoder decoder = new GoDecoder(table, catalog);
            return index -> {
                CodeTable found = build(index, decoder);
                if (found != null) {
                    action.accept(found);
                }
            };
        });
    }

    @Override
    public void whenDropped(Runnable forget) {
        memory.whenDropped(forget);
    }

    private @Nullable CodeTable build(int index) {
        GoDecoder idle = idleDecoders.poll();
        GoDecoder decoder = idle != null ? idle : new GoDecoder(table, catalog);
        CodeTable found = build(index, decoder);
        idleDecoders.add(decoder);
        return found;
    }

    private @Nullable CodeTable build(int index, GoDecoder decoder) {
        try {
            return decoder.build(index);
        } catch (InputException e) {
            damage.accept(e);
            return null;
        }
    }
}
