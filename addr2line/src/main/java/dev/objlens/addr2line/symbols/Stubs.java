package dev.objlens.addr2line.symbols;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.macho.LoadCommand;
import dev.objlens.common.macho.MachO;
import dev.objlens.common.macho.MachOFile;
import dev.objlens.common.macho.MachOSection;
import dev.objlens.common.macho.MachOSymbols;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.SymbolVisitor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes up symbols, such as {@code puts@plt}, for the stubs through which a file calls into others. */
public final class Stubs {
    private static final int S_SYMBOL_STUBS = 8;

    /** Where {@code indirectsymoff} lies among the fields of LC_DYSYMTAB. */
    private static final int INDIRECT_TABLE_FIELD = 48;

    private record Named(long address, long size, int nameOffset) {}

    private final List<Named> found = new ArrayList<>();
    private final ByteSink names = new ByteSink();

    private Stubs() {}

    /** Visits a binary's stubs. Its debug file, if any, helps to name those that lead to an indirect function. */
    public static void visit(ObjectFile binary, @Nullable ObjectFile debugFile, SymbolVisitor visitor) {
        Stubs stubs = new Stubs();
        if (binary instanceof ElfFile elf && !elf.isRelocatable()) {
            new PltStubs(elf, stubs).find(debugFile);
        } else if (binary instanceof MachOFile machO) {
            stubs.findIn(machO);
        }
        Bytes table = Bytes.copyOf("the names of stubs", stubs.names.toByteArray());
        for (Named stub : stubs.found) {
            visitor.visit(
                    stub.address(),
                    stub.size(),
                    SymbolVisitor.Kind.FUNCTION,
                    SymbolVisitor.Binding.WEAK,
                    table,
                    stub.nameOffset());
        }
    }

    void add(long address, long size, String target) {
        if (!target.isEmpty()) {
            found.add(new Named(address, size, names.size()));
            names.text(target).ascii("@plt").put(0);
        }
    }

    private void findIn(MachOFile file) {
        LoadCommand command = file.loadCommand(MachO.LC_DYSYMTAB);
        if (command == null) {
            return;
        }
        for (MachOSection section : file.sectionHeaders()) {
            long stubSize = section.reserved2();
            if (section.type() != S_SYMBOL_STUBS || stubSize == 0 || !section.isStored()) {
                continue;
            }
            ByteReader fields = file.fields(command);
            fields.skip(INDIRECT_TABLE_FIELD);
            Bytes table = file.bytes().slice("the indirect symbols", fields.u32(), 4 * fields.u32());
            ByteReader indexes = table.reader(4 * section.reserved1());
            MachOSymbols symbols = file.symbols();
            for (long offset = 0; offset + stubSize <= section.size(); offset += stubSize) {
                long index = indexes.u32();
                // Higher values mark a target whose symbol was stripped.
                if (index < symbols.count()) {
                    add(
                            section.address() + offset,
                            stubSize,
                            symbols.moveTo(index).sourceName());
                }
            }
        }
    }
}
