package dev.objlens.readobj.cli.dump.coff;

import com.carrotsearch.hppc.LongArrayList;
import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.coff.Coff;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.CoffHeader;
import dev.objlens.common.coff.CoffSection;
import dev.objlens.common.coff.CoffSymbols;
import dev.objlens.readobj.cli.dump.print.Dump;
import dev.objlens.readobj.cli.dump.print.DumpWriter;
import dev.objlens.readobj.cli.dump.print.RecordLayout;
import dev.objlens.readobj.cli.dump.print.StringDump;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints a COFF symbol table, with the auxiliary records that follow some symbols, and the string table. */
final class CoffSymbolDump {
    private static final int IMAGE_SYM_ABSOLUTE = -1;
    private static final int IMAGE_SYM_CLASS_FILE = 103;
    private static final int IMAGE_SYM_CLASS_CLR_TOKEN = 107;

    private static final int IMAGE_COMDAT_SELECT_ASSOCIATIVE = 5;

    private final Dump dump;
    private final DumpWriter out;
    private final CoffFile file;
    private final int entrySize;
    private @Nullable Map<Integer, LongArrayList> indexesBySection;

    CoffSymbolDump(Dump dump, CoffFile file) {
        this.dump = dump;
        this.out = dump.out;
        this.file = file;
        this.entrySize = file.header().symbolSize();
    }

    /** Returns the string table, with the four bytes of its size. */
    static Bytes stringTable(CoffFile file) {
        long offset = file.header().symbolsOffset()
                + file.header().symbolCount() * file.header().symbolSize();
        if (file.header().symbolsOffset() == 0 || !file.bytes().contains(offset, Integer.BYTES)) {
            return file.bytes().slice("the string table", 0, 0);
        }
        return file.bytes()
                .slice(
                        "the string table",
                        offset,
                        Math.max(file.bytes().reader(offset).u32(), Integer.BYTES));
    }

    void printStringTable() {
        Bytes table = stringTable(file);
        out.open("StringTable");
        out.number("Length", table.size());
        out.openList("Strings", "", "");
        StringDump.print(out, table, Math.min(Integer.BYTES, table.size()));
        out.close();
        out.close();
    }

    void printAll() {
        out.openList("Symbols");
        for (CoffSymbols symbol = file.symbols(); symbol.next(); ) {
            print(symbol);
        }
        out.close();
    }

    void printOf(CoffSection section) {
        CoffSymbols symbol = file.symbols();
        if (indexesBySection == null) {
            indexesBySection = new HashMap<>();
            while (symbol.next()) {
                indexesBySection
                        .computeIfAbsent(symbol.sectionNumber(), _ -> new LongArrayList())
                        .add(symbol.index());
            }
        }
        out.openList("Symbols");
        for (long index : indexesBySection
                .getOrDefault(section.index() + 1, new LongArrayList(0))
                .toArray()) {
            print(symbol.moveTo(index));
        }
        out.close();
    }

    private void print(CoffSymbols symbol) {
        long start = file.header().symbolsOffset() + symbol.index() * entrySize;
        int type = file.bytes().reader(start + entrySize - 4).u16();
        out.open("Symbol");
        out.string("Name", dump.demangled(symbol.name()));
        out.number("Value", symbol.value());
        out.namedSigned("Section", sectionName(symbol.sectionNumber()), symbol.sectionNumber());
        out.code("BaseType", type & 0xf, CoffNames.BASE_TYPES);
        out.code("ComplexType", type >> 4 & 0xf, CoffNames.COMPLEX_TYPES);
        out.code("StorageClass", symbol.storageClass(), CoffNames.STORAGE_CLASSES);
        out.number("AuxSymbolCount", symbol.auxiliaryCount());
        out.openList("AuxRecords", "", "");
        // A file's name runs through all its records.
        int records = symbol.storageClass() == IMAGE_SYM_CLASS_FILE
                ? Math.min(symbol.auxiliaryCount(), 1)
                : symbol.auxiliaryCount();
        for (int i = 1; i <= records; i++) {
            ByteReader in = file.bytes().reader(start + (long) i * entrySize);
            dump.attempt(() -> printAuxiliary(symbol, (type & 0xf) == 0, in));
        }
        out.close();
        out.close();
    }

    private void printAuxiliary(CoffSymbols symbol, boolean hasNoBaseType, ByteReader in) {
        int storage = symbol.storageClass();
        boolean isExternal = storage == Coff.IMAGE_SYM_CLASS_EXTERNAL;
        if (isExternal && hasNoBaseType && symbol.isFunction() && symbol.sectionNumber() > 0) {
            out.open("AuxFunctionDef");
            RecordLayout.print(out, in, "TagIndex:4 TotalSize:4 PointerToLineNumber:x4 PointerToNextFunction:x4");
        } else if (storage == Coff.IMAGE_SYM_CLASS_WEAK_EXTERNAL
                || (isExternal && symbol.sectionNumber() == 0 && symbol.value() == 0)) {
            out.open("AuxWeakExternal");
            printLink("Linked", in.u32());
            out.code("Search", in.u32(), CoffNames.WEAK_SEARCHES);
        } else if (storage == IMAGE_SYM_CLASS_FILE) {
            byte[] name = in.array((long) symbol.auxiliaryCount() * entrySize);
            int length = name.length;
            while (length > 0 && name[length - 1] == 0) {
                length--;
            }
            out.open("AuxFileRecord");
            out.string("FileName", new ByteSink().put(name, 0, length));
        } else if (storage == Coff.IMAGE_SYM_CLASS_STATIC
                || (isExternal && symbol.sectionNumber() == IMAGE_SYM_ABSOLUTE)) {
            out.open("AuxSectionDef");
            printSectionDefinition(symbol.sectionNumber(), in);
        } else if (storage == IMAGE_SYM_CLASS_CLR_TOKEN) {
            out.open("AuxCLRToken");
            RecordLayout.print(out, in, "AuxType:1 Reserved:1");
            printLink("SymbolTableIndex", in.u32());
        } else {
            out.item("<unhandled auxiliary record>");
            return;
        }
        out.close();
    }

    private void printSectionDefinition(int section, ByteReader in) {
        RecordLayout.print(out, in, "Length:4 RelocationCount:2 LineNumberCount:2 Checksum:x4");
        int number = in.u16();
        int selection = in.u8();
        in.skip(1);
        number |= file.header().form() == CoffHeader.Form.BIGOBJ ? in.u16() << 16 : 0;
        out.signed("Number", number);
        out.code("Selection", selection, CoffNames.SELECTIONS);
        if (selection == IMAGE_COMDAT_SELECT_ASSOCIATIVE
                && isSection(section)
                && file.sectionHeaders().get(section - 1).has(Coff.IMAGE_SCN_LNK_COMDAT)) {
            out.namedSigned("AssocSection", sectionName(number), number);
        }
    }

    private void printLink(String label, long index) {
        out.named(label, file.symbols().moveTo(index).name(), index);
    }

    private boolean isSection(int number) {
        return number > 0 && number <= file.sectionHeaders().size();
    }

    private String sectionName(int number) {
        return switch (number) {
            case 0 -> "IMAGE_SYM_UNDEFINED";
            case -1 -> "IMAGE_SYM_ABSOLUTE";
            case -2 -> "IMAGE_SYM_DEBUG";
            default -> isSection(number) ? file.sectionHeaders().get(number - 1).name() : Dump.UNREADABLE;
        };
    }
}
