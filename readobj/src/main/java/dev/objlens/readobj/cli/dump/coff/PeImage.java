package dev.objlens.readobj.cli.dump.coff;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.CoffHeader.Directory;
import dev.objlens.common.coff.CoffSection;
import dev.objlens.readobj.cli.dump.print.Dump;

/** The way from a PE image's data directories and relative virtual addresses (RVAs) to its bytes. */
final class PeImage {
    static final int EXPORTS = 0;
    static final int IMPORTS = 1;
    static final int BASE_RELOCATIONS = 5;
    static final int DEBUG = 6;
    static final int TLS = 9;
    static final int DELAY_IMPORTS = 13;

    private static final int DOS_PE_OFFSET = 0x3c;
    private static final int SIGNATURE_SIZE = 4;
    private static final int FILE_HEADER_SIZE = 20;

    private final CoffFile file;
    private final Dump dump;

    PeImage(Dump dump, CoffFile file) {
        this.dump = dump;
        this.file = file;
    }

    /** Returns where the COFF file header lies, which in an image follows the DOS stub and the signature. */
    static long fileHeaderOffset(CoffFile file) {
        return file.isRelocatable() ? 0 : file.bytes().reader(DOS_PE_OFFSET).u32() + SIGNATURE_SIZE;
    }

    Directory directory(int index) {
        if (file.isRelocatable()) {
            return new Directory(0, 0);
        }
        // NumberOfRvaAndSizes follows 76 bytes of fixed fields and four of an address's size.
        ByteReader in = file.bytes().reader(fileHeaderOffset(file) + FILE_HEADER_SIZE + 76 + 4L * file.addressSize());
        if (index >= in.u32()) {
            return new Directory(0, 0);
        }
        in.skip(8L * index);
        Directory directory = new Directory(in.u32(), in.u32());
        for (CoffSection section : file.sectionHeaders()) {
            // A debug file keeps the directories, and the headers of the sections whose bytes it has dropped.
            long within = directory.address() - section.virtualAddress();
            if (within >= section.rawSize() && within < section.virtualSize()) {
                return new Directory(0, 0);
            }
        }
        return directory;
    }

    /** Returns a reader of the section that holds an RVA, standing at that address. */
    ByteReader at(long address) {
        dump.limit.spend(file.sectionHeaders().size());
        for (CoffSection section : file.sectionHeaders()) {
            long within = address - section.virtualAddress();
            if (within >= 0 && within < Math.min(section.rawSize(), Math.max(section.virtualSize(), 1))) {
                return file.contents(section).reader(within);
            }
        }
        throw file.bytes()
                .error(file.header().sectionsOffset(), "no section holds the RVA 0x" + Long.toHexString(address));
    }

    /** Returns the bytes of a range, which are none if the address is 0. */
    Bytes bytes(String what, long address, long size) {
        if (address == 0 || size == 0) {
            return file.bytes().slice(what, 0, 0);
        }
        ByteReader in = at(address);
        return in.bytes().slice(what, in.position(), size);
    }

    Bytes bytes(String what, Directory directory) {
        return bytes(what, directory.address(), directory.size());
    }
}
