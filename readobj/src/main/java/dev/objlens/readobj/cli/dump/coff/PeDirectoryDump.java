package dev.objlens.readobj.cli.dump.coff;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.CoffHeader.Directory;
import dev.objlens.common.coff.PdbIdentity;
import dev.objlens.readobj.cli.dump.print.Dump;
import dev.objlens.readobj.cli.dump.print.DumpWriter;
import dev.objlens.readobj.cli.dump.print.RecordLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints a PE image's exports, base relocations, debug directory and TLS directory. */
final class PeDirectoryDump {
    private static final int DEBUG_ENTRY_SIZE = 28;
    private static final int IMAGE_DEBUG_TYPE_CODEVIEW = 2;
    private static final int IMAGE_DEBUG_TYPE_EX_DLLCHARACTERISTICS = 20;
    /** "RSDS", which starts the reference to a PDB of version 7. */
    private static final long PDB_70 = 0x53445352;

    private final Dump dump;
    private final DumpWriter out;
    private final PeImage image;
    private final int word;

    PeDirectoryDump(Dump dump, CoffFile file) {
        this.dump = dump;
        this.out = dump.out;
        this.image = new PeImage(dump, file);
        this.word = file.addressSize();
    }

    void printExports() {
        out.openList("Exports", "", "");
        Directory directory = image.directory(PeImage.EXPORTS);
        if (directory.address() != 0) {
            ByteReader in = image.at(directory.address());
            in.skip(16);
            long firstOrdinal = in.u32();
            long count = in.u32();
            long nameCount = in.u32();
            ByteReader addresses =
                    image.bytes("the exports", in.u32(), 4 * count).reader(0);
            ByteReader names =
                    image.bytes("the exports' names", in.u32(), 4 * nameCount).reader(0);
            ByteReader indexes =
                    image.bytes("the names' indexes", in.u32(), 2 * nameCount).reader(0);
            Map<Integer, Long> nameAddresses = new HashMap<>();
            while (names.hasRemaining()) {
                nameAddresses.putIfAbsent(indexes.u16(), names.u32());
            }
            for (int i = 0; addresses.hasRemaining(); i++) {
                printExport(firstOrdinal + i, nameAddresses.get(i), addresses.u32(), directory);
            }
        }
        out.close();
    }

    /** An address within the directory itself is that of another library's name for the symbol. */
    private void printExport(long ordinal, @Nullable Long name, long address, Directory directory) {
        out.open("Export");
        out.number("Ordinal", ordinal);
        out.string("Name", name == null ? "" : dump.demangled(image.at(name).string()));
        if (Long.compareUnsigned(address - directory.address(), directory.size()) < 0) {
            out.string("ForwardedTo", image.at(address).string());
        } else {
            out.hex("RVA", address);
        }
        out.close();
    }

    void printBaseRelocations() {
        out.openList("BaseReloc");
        ByteReader in = image.bytes("the base relocations", image.directory(PeImage.BASE_RELOCATIONS))
                .reader(0);
        while (in.hasRemaining()) {
            long end = in.position();
            long page = in.u32();
            end += in.u32();
            while (in.position() < end) {
                int entry = in.u16();
                out.open("Entry");
                out.string("Type", CoffNames.BASE_RELOCATIONS.name(entry >> 12, "unknown (" + (entry >> 12) + ")"));
                out.hex("Address", page + (entry & 0xfff));
                out.close();
            }
        }
        out.close();
    }

    void printDebugDirectory() {
        out.openList("DebugDirectory");
        Bytes table = image.bytes("the debug directory", image.directory(PeImage.DEBUG));
        for (long at = 0; at + DEBUG_ENTRY_SIZE <= table.size(); at += DEBUG_ENTRY_SIZE) {
            ByteReader in = table.reader(at);
            dump.attempt(() -> printDebugEntry(in));
        }
        out.close();
    }

    private void printDebugEntry(ByteReader in) {
        out.open("DebugEntry");
        out.hex("Characteristics", in.u32());
        long time = in.u32();
        out.code("TimeDateStamp", CoffNames.date(time), time);
        RecordLayout.print(out, in, "MajorVersion:x2 MinorVersion:x2");
        long type = in.u32();
        long size = in.u32();
        long address = in.u32();
        out.code("Type", type, CoffNames.DEBUG_TYPES);
        out.hex("SizeOfData", size);
        out.hex("AddressOfRawData", address);
        out.hex("PointerToRawData", in.u32());
        Bytes data = image.bytes("debug data", address, size);
        if (data.size() > 0 && type == IMAGE_DEBUG_TYPE_CODEVIEW) {
            printPdbReference(data.reader(0));
        } else if (data.size() > 0) {
            if (type == IMAGE_DEBUG_TYPE_EX_DLLCHARACTERISTICS) {
                out.flags("ExtendedCharacteristics", data.reader(0).u8(), CoffNames.EXTENDED_DLL_FLAGS);
            }
            out.block("RawData", data);
        }
        out.close();
    }

    private void printPdbReference(ByteReader in) {
        long signature = in.u32();
        out.open("PDBInfo");
        out.hex("PDBSignature", signature);
        if (signature == PDB_70) {
            out.string("PDBGUID", PdbIdentity.spellGuid(PdbIdentity.readGuid(in)));
            out.number("PDBAge", in.u32());
            out.string("PDBFileName", in.paddedString((int) Math.min(in.remaining(), 1 << 16)));
        }
        out.close();
    }

    void printTlsDirectory() {
        out.open("TLSDirectory");
        ByteReader in =
                image.bytes("the TLS directory", image.directory(PeImage.TLS)).reader(0);
        if (in.hasRemaining()) {
            for (String label :
                    List.of("StartAddressOfRawData", "EndAddressOfRawData", "AddressOfIndex", "AddressOfCallBacks")) {
                out.hex(label, in.unsigned(word));
            }
            out.hex("SizeOfZeroFill", in.u32());
            out.flags("Characteristics", in.u32(), CoffNames.SECTION_FLAGS);
        }
        out.close();
    }
}
