package dev.objlens.addr2line;

import dev.objlens.addr2line.names.FunctionIdentity;
import dev.objlens.addr2line.names.Name;
import dev.objlens.addr2line.names.SourceFile;
import dev.objlens.addr2line.program.Layout;
import dev.objlens.addr2line.program.Program;
import dev.objlens.addr2line.symbols.SymbolTable;
import dev.objlens.addr2line.table.CodeTable;
import dev.objlens.addr2line.table.Function;
import dev.objlens.addr2line.table.TableDirectory;
import dev.objlens.addr2line.variables.Global;
import dev.objlens.addr2line.variables.Local;
import dev.objlens.common.object.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Walks the frames of one address after another. Once the code and names have been decoded, moving and reading
 * functions, files and lines allocate nothing. It belongs to one thread.
 *
 * {@snippet :
 * if (cursor.moveTo(address)) {
 *     do {
 *         count(cursor.function(), cursor.file(), cursor.line());
 *     } while (cursor.moveToCaller());
 * }
 * }
 */
public final class FrameCursor {
    private final Program program;
    private final Layout layout;
    private final TableDirectory tables;

    private @Nullable Section section;
    private long address;
    // The current frame. CodeTable defines a place, a scope and their heads.
    private @Nullable CodeTable table;
    private int place;
    private long placeHead;
    private int scope;
    private long scopeHead;
    private int callerScope;
    /** How many frames lie inside the current one. */
    private int depth;
    /** The symbol that covers the address, where debug data names no function. */
    private int symbol = SymbolTable.NONE;

    FrameCursor(Program program, TableDirectory tables) {
        this.program = program;
        this.layout = program.layout();
        this.tables = tables;
    }

    /**
     * Moves to the innermost frame of an address, and returns false if nothing is known of it. In a file that is not
     * yet linked, the address is an offset into the first section that is long enough, code before data.
     */
    public boolean moveTo(long linkAddress) {
        Section found = layout.sectionOfStated(linkAddress);
        return found == null ? moveOutside() : moveInto(found, linkAddress - found.statedAddress());
    }

    /** Moves to an offset in one of {@link Symbolizer#sections}. */
    public boolean moveTo(Section within, long offset) {
        boolean inside = within.kind() != Section.Kind.UNLOADED && Long.compareUnsigned(offset, within.size()) < 0;
        return inside ? moveInto(within, offset) : moveOutside();
    }

    /** Moves to the function into which this one was inlined, and returns false if there is none. */
    public boolean moveToCaller() {
        if (callerScope == 0 || table == null) {
            return false;
        }
        depth++;
        place = ~scope;
        placeHead = scopeHead;
        enter(table, callerScope);
        return true;
    }

    /** Moves to an address and returns all its frames. */
    public Lookup lookup(long linkAddress) {
        if (!moveTo(linkAddress)) {
            return new Lookup.Missing(reason());
        }
        List<Frame> frames = new ArrayList<>();
        do {
            frames.add(frame());
        } while (moveToCaller());
        return new Lookup.Found(List.copyOf(frames));
    }

    /** Tells why the last move found nothing. */
    public Lookup.Reason reason() {
        if (section == null) {
            return Lookup.Reason.OUTSIDE_FILE;
        }
        if (program.isDamaged()) {
            return Lookup.Reason.DAMAGED;
        }
        return program.hasDebugData() ? Lookup.Reason.NOT_COVERED : Lookup.Reason.NO_DEBUG_DATA;
    }

    /** Returns the current frame as an object that outlives the symbolizer. */
    public Frame frame() {
        return frame(null);
    }

    /** Returns the current frame together with its {@link #identity}. */
    public Frame identifiedFrame() {
        return frame(identity());
    }

    private Frame frame(@Nullable FunctionIdentity identity) {
        return new Frame(
                Objects.toString(function(), null),
                Objects.toString(file(), null),
                line(),
                column(),
                discriminator(),
                isInlined(),
                identity);
    }

    /** Returns which function of the binary the current frame belongs to, or null if only its line is known. */
    public @Nullable FunctionIdentity identity() {
        if (table != null && table.isSparse()) {
            // An identity may come from lines at other addresses.
            int callers = depth;
            enterInnermost(program.source().wholeTableAt(address));
            for (int i = 0; i < callers; i++) {
                moveToCaller();
            }
        }
        if (table != null && scope != 0) {
            return FunctionIdentities.ofScope(table, scope);
        }
        return symbol == SymbolTable.NONE ? null : FunctionIdentities.ofSymbol(program.symbols(), symbol);
    }

    /** Tells whether the current frame's function was inlined into that of the next frame. */
    public boolean isInlined() {
        return callerScope != 0;
    }

    /**
     * Returns the function's linkage name. If debug data has none, it is the name of a symbol that starts where the
     * function does, or else the name qualified by its namespaces and classes. Null if only the line is known.
     */
    public @Nullable Name function() {
        CodeTable in = table;
        if (in == null || scope == 0) {
            return symbol == SymbolTable.NONE ? null : program.symbols().name(symbol);
        }
        Name known = in.knownName(scope);
        return known != null ? known : chooseName(in);
    }

    private @Nullable Name chooseName(CodeTable in) {
        Function described = in.function(scope);
        int spelling = described.hasLinkageName() ? SymbolTable.NONE : ownSymbol();
        Name name = spelling == SymbolTable.NONE
                ? described.name()
                : program.symbols().name(spelling);
        in.rememberName(scope, name);
        return name;
    }

    /**
     * Returns the symbol of a frame that is not inlined, which may name a clone or part, such as {@code parse.cold}.
     */
    public @Nullable Symbol symbol() {
        return Symbolizer.symbol(program, ownSymbol());
    }

    /** Returns the function's name as in the source, if debug data has it. */
    public @Nullable Name shortName() {
        Function described = described();
        return described == null ? null : described.shortName();
    }

    /** Returns the source file: of the address in the innermost frame, and of the call in the others. */
    public @Nullable SourceFile file() {
        if (table != null && table.hasPosition(place, placeHead)) {
            return table.file(place, placeHead);
        }
        return symbol == SymbolTable.NONE ? null : program.symbols().file(symbol);
    }

    /** Returns the line in {@link #file}, or 0 if it is unknown. */
    public int line() {
        return table == null ? 0 : table.line(place, placeHead);
    }

    /** Returns the column, or 0 if it is unknown. */
    public int column() {
        return table == null ? 0 : table.column(place, placeHead);
    }

    /** Returns the number that tells apart basic blocks on one line, or 0 if there is none. */
    public int discriminator() {
        return table == null ? 0 : table.discriminator(place, placeHead);
    }

    /** Returns the file in which the function is declared, if debug data says. */
    public @Nullable SourceFile declarationFile() {
        Function described = described();
        return described == null ? null : described.declarationFile();
    }

    /** Returns the line on which the function is declared, or 0 if it is unknown. */
    public int declarationLine() {
        Function described = described();
        return described == null ? 0 : described.declarationLine();
    }

    /** Returns where the code of this function, part of a function or inlined call starts, if it has one start. */
    public OptionalLong startAddress() {
        if (section == null) {
            return OptionalLong.empty();
        }
        long toStated = section.statedAddress() - section.address();
        if (table == null || scope == 0) {
            return symbol == SymbolTable.NONE
                    ? OptionalLong.empty()
                    : OptionalLong.of(program.symbols().address(symbol) + toStated);
        }
        int offset = isInlined() ? table.scopeOffset(scope) : table.startsFunction() ? 0 : -1;
        return offset < 0 ? OptionalLong.empty() : OptionalLong.of(table.start() + offset + toStated);
    }

    /** Returns the variable at the address of the last move. The first call reads all the debug data. */
    public @Nullable Global global() {
        return section == null || program.isCode(section, address)
                ? null
                : program.variables().globalAt(address, section.address());
    }

    /**
     * Returns the variables of the innermost function at the address of the last move, and of the calls inlined there.
     */
    public List<Local> locals() {
        return table == null ? List.of() : program.variables().localsAt(address);
    }

    private boolean moveInto(Section within, long offset) {
        section = within;
        long previous = address;
        address = within.address() + offset;
        CodeTable found = null;
        if (within.kind() == Section.Kind.CODE || program.isCode(within, address)) {
            found = table != null && table.covers(address)
                    ? table
                    : tables.tableAt(address, address <= previous || previous == 0);
        }
        symbol = SymbolTable.NONE;
        enterInnermost(found);
        if (scope == 0) {
            symbol = program.symbols().covering(address, within.address());
        }
        return scope != 0 || symbol != SymbolTable.NONE || (found != null && found.hasPosition(place, placeHead));
    }

    private boolean moveOutside() {
        section = null;
        symbol = SymbolTable.NONE;
        enterInnermost(null);
        return false;
    }

    private void enterInnermost(@Nullable CodeTable found) {
        table = found;
        scope = 0;
        callerScope = 0;
        depth = 0;
        if (found != null) {
            place = found.rowAt(address);
            placeHead = found.head(place);
            enter(found, found.scope(place, placeHead));
        }
    }

    private void enter(CodeTable in, int newScope) {
        scope = newScope;
        callerScope = 0;
        if (newScope != 0) {
            scopeHead = in.head(~newScope);
            callerScope = in.scope(~newScope, scopeHead);
        }
    }

    private @Nullable Function described() {
        return table == null || scope == 0 ? null : table.function(scope);
    }

    private int ownSymbol() {
        if (table == null || scope == 0) {
            return symbol;
        }
        return isInlined() || !table.startsFunction()
                ? SymbolTable.NONE
                : program.symbols().spelling(table.start(), table.function(scope));
    }
}
