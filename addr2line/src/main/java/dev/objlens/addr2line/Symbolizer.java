package dev.objlens.addr2line;

import dev.objlens.addr2line.program.Program;
import dev.objlens.addr2line.symbols.SymbolTable;
import dev.objlens.addr2line.table.TableDirectory;
import dev.objlens.common.binary.Binary;
import dev.objlens.common.binary.BinaryCache;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.Section;
import dev.objlens.common.object.Segment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers for the addresses of one binary, from its debug data and symbols. Threads may share it. */
public final class Symbolizer implements AutoCloseable {
    private final Binary binary;
    private final AtomicBoolean ownsBinary = new AtomicBoolean();
    private final Program program;
    private final TableDirectory tables;

    private Symbolizer(Binary binary, SymbolizerOptions options) {
        this.binary = binary;
        this.program = new Programs(options).open(binary);
        this.tables = new TableDirectory(program.source(), program.layout().codeSize());
    }

    /**
     * Returns the symbolizer of an opened binary, which is the same one for the same options object. It serves as long
     * as the binary is open, and closing it does nothing. The binary's own options tell where its debug files are.
     *
     * @throws InputException if the file is in no known format
     */
    public static Symbolizer of(Binary binary, SymbolizerOptions options) {
        return binary.derived(options, Symbolizer.class, _ -> new Symbolizer(binary, options));
    }

    /** Opens a binary with the {@linkplain SymbolizerOptions#standard standard} options. */
    public static Symbolizer open(Path binary) {
        return open(binary, SymbolizerOptions.standard());
    }

    /**
     * Opens a binary, debug file, dSYM bundle or index, and finds its debug data or an index of it. Nothing is decoded
     * yet.
     *
     * @throws InputException if the file cannot be read or is in no known format
     */
    public static Symbolizer open(Path binary, SymbolizerOptions options) {
        return owning(Binary.open(binary, options.binaryOptions()), options);
    }

    /**
     * Opens the debug file or index that has a build id.
     *
     * @throws InputException if none is found
     */
    public static Symbolizer open(BuildId id, SymbolizerOptions options) {
        return owning(find(id, options), options);
    }

    /**
     * Opens a binary that is held in memory, such as the vDSO. The bytes must outlive the symbolizer.
     *
     * @throws InputException if they are in no known format
     */
    public static Symbolizer open(Bytes image, SymbolizerOptions options) {
        return owning(Binary.of(image, options.binaryOptions()), options.withoutIndex());
    }

    /**
     * Opens the debug file or index that has a build id, for {@link #of} or a {@link BinaryCache}.
     *
     * @throws InputException if none is found
     */
    public static Binary find(BuildId id, SymbolizerOptions options) {
        return new Programs(options).find(id);
    }

    private static Symbolizer owning(Binary binary, SymbolizerOptions options) {
        try {
            Symbolizer symbolizer = new Symbolizer(binary, options);
            symbolizer.ownsBinary.set(true);
            return symbolizer;
        } catch (RuntimeException | Error e) {
            binary.close();
            throw e;
        }
    }

    /** Returns the binary that it answers for. */
    public Binary binary() {
        return binary;
    }

    /** Returns a new cursor, for one thread. */
    public FrameCursor cursor() {
        return new FrameCursor(program, tables);
    }

    /** Returns the frames of a link address, or the reason why it has none. */
    public Lookup lookup(long address) {
        return cursor().lookup(address);
    }

    /** Returns the answers in the order of the addresses, having decoded what they need on all cores. */
    public List<Lookup> lookup(long[] addresses) {
        Lookup[] answers = new Lookup[addresses.length];
        forEach(addresses, addresses.length, () -> {
            FrameCursor cursor = cursor();
            return index -> answers[index] = cursor.lookup(addresses[index]);
        });
        return List.of(answers);
    }

    /** Decodes, on all cores, what the first {@code count} addresses need, so that a cursor finds them at once. */
    public void prepare(long[] addresses, int count) {
        forEach(addresses, count, () -> _ -> {});
    }

    /**
     * Passes each index below {@code count} to an action, on all cores, as soon as what its address needs is decoded.
     * Neighbouring addresses come together, which makes this the fastest way through a batch.
     *
     * @param newAction makes an action for one thread, typically with a cursor of its own
     */
    public void forEach(long[] addresses, int count, Supplier<? extends IntConsumer> newAction) {
        AddressBatch.visit(program, binary.lifetime().resources(), addresses, count, newAction, null);
    }

    /**
     * Like {@link #forEach(long[], int, Supplier)}, for a caller that may not come back with other addresses. It decodes
     * only what these need, and while {@code keepsTables} is false it frees that as soon as the action has had them.
     * Both save time and memory; any later lookup still works, but decodes again.
     */
    public void forEach(
            long[] addresses, int count, Supplier<? extends IntConsumer> newAction, BooleanSupplier keepsTables) {
        AddressBatch.visit(program, binary.lifetime().resources(), addresses, count, newAction, keepsTables);
    }

    /**
     * Passes each of the first {@code count} addresses that has frames to a visitor, with a cursor at its innermost
     * frame. It works like {@link #forEach(long[], int, Supplier)}: on all cores, and in the order that is fastest.
     *
     * @param newVisitor makes a visitor for one thread
     */
    public void forEachFound(long[] addresses, int count, Supplier<? extends FrameVisitor> newVisitor) {
        forEach(addresses, count, () -> {
            FrameCursor cursor = cursor();
            FrameVisitor visitor = newVisitor.get();
            return index -> {
                if (cursor.moveTo(addresses[index])) {
                    visitor.visit(index, cursor);
                }
            };
        });
    }

    /** Returns the symbols with a name, mangled or demangled, one for each address, the most visible first. */
    public List<Symbol> symbolsNamed(String name) {
        return symbolsNamed(name, OptionalLong.empty());
    }

    /**
     * Returns those of the symbols with a name that fit the size in a kernel's {@code NAME+OFFSET/SIZE}. That is the
     * symbol's own size, or the distance to the next symbol. If none fits, the text is from another build.
     */
    public List<Symbol> symbolsNamed(String name, long size) {
        return symbolsNamed(name, OptionalLong.of(size));
    }

    private List<Symbol> symbolsNamed(String name, OptionalLong size) {
        SymbolTable table = program.symbols();
        // Only a linked file has segments.
        boolean linked = !segments().isEmpty();
        List<Symbol> symbols = new ArrayList<>();
        for (int index : table.named(name)) {
            Symbol symbol = symbol(program, index);
            if (symbol != null
                    && (size.isEmpty()
                            || table.hasKernelSize(
                                    index,
                                    size.getAsLong(),
                                    symbol.section().address()
                                            + symbol.section().size(),
                                    linked))) {
                symbols.add(symbol);
            }
        }
        return symbols;
    }

    /** Returns the binary's sections, in the file's order. */
    public List<Section> sections() {
        return program.layout().sections();
    }

    /** Returns the parts of the binary that a loader maps. */
    public List<Segment> segments() {
        return program.layout().segments();
    }

    /** Returns the link address that a load address corresponds to: that of the file's first loaded byte. */
    public long imageBase() {
        return program.layout().imageBase();
    }

    /** Returns the size of an address in bytes. */
    public int addressSize() {
        return program.layout().addressSize();
    }

    /** Returns the binary's build id, or null if it has none. */
    public @Nullable BuildId buildId() {
        return program.layout().buildId();
    }

    /** Tells whether debug data was found. Without it, answers come from symbols and have no lines. */
    public boolean hasDebugData() {
        return program.hasDebugData();
    }

    /**
     * Returns one of its files that has been written to since it was opened, after which answers may be wrong; or null.
     */
    public @Nullable Path changedFile() {
        return binary.lifetime().changedFile();
    }

    /** Unmaps the files. No thread may still be using the symbolizer or its cursors. */
    @Override
    public void close() {
        if (ownsBinary.getAndSet(false)) {
            binary.close();
        }
    }

    static @Nullable Symbol symbol(Program program, int index) {
        SymbolTable table = program.symbols();
        Section section = index == SymbolTable.NONE ? null : program.layout().sectionAt(table.address(index));
        return section == null
                ? null
                : new Symbol(table.name(index), section, table.address(index) - section.address(), table.size(index));
    }
}
