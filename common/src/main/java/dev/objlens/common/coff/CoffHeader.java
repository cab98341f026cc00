package dev.objlens.common.coff;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.object.Architecture;
import java.util.Arrays;

/**
 * The file header of any form, with what the readers need of an image's optional header.
 *
 * @param exceptions an image's unwinding table
 */
public record CoffHeader(
        Form form,
        int machine,
        int addressSize,
        long sectionsOffset,
        long sectionCount,
        long symbolsOffset,
        long symbolCount,
        long imageBase,
        Directory exports,
        Directory exceptions,
        Directory debug) {
    private static final int OBJECT_HEADER_SIZE = 20;
    private static final int BIGOBJ_HEADER_SIZE = 56;
    private static final int DOS_MAGIC = 0x5a4d;
    private static final int DOS_PE_OFFSET = 0x3c;
    private static final int PE_MAGIC = 0x4550;
    private static final int PE32_PLUS = 0x20b;
    private static final int PE32 = 0x10b;
    private static final int EXPORT_DIRECTORY = 0;
    private static final int EXCEPTION_DIRECTORY = 3;
    private static final int DEBUG_DIRECTORY = 6;
    private static final int ANONYMOUS_MAGIC = 0xffff_0000;
    private static final int BITCODE_MAGIC = 0xdec04342;
    private static final int BITCODE_WRAPPER_MAGIC = 0x0b17c0de;
    private static final long BIGOBJ_CLASS_LOW = 0x4ba9baee_d1baa1c7L;
    private static final long BIGOBJ_CLASS_HIGH = 0xb8dca46a_f6fa20afL;

    /** The layouts that a COFF file can have. */
    public enum Form {
        OBJECT,
        /** An object with 32-bit section numbers. */
        BIGOBJ,
        /** An executable or a DLL. */
        IMAGE
    }

    /**
     * A table that an image's optional header points at.
     *
     * @param address relative to the image's base, or 0 if there is no such table
     */
    public record Directory(long address, long size) {
        private static final Directory NONE = new Directory(0, 0);
    }

    /** Returns the instruction set that {@link #machine} stands for. */
    public Architecture architecture() {
        return architecture(machine);
    }

    /** Returns the size of a symbol or an auxiliary record, in bytes. */
    public int symbolSize() {
        return form == Form.BIGOBJ ? 20 : 18;
    }

    static boolean recognizes(Bytes file) {
        return file.size() >= OBJECT_HEADER_SIZE && (isObject(file) || isBigobj(file) || isImage(file));
    }

    static boolean isImportStub(Bytes file) {
        ByteReader in = file.reader(0);
        return file.size() >= OBJECT_HEADER_SIZE && in.s32() == ANONYMOUS_MAGIC && in.u16() == 0;
    }

    /** Microsoft's has the header of an anonymous object, with a version that an import stub lacks. */
    static boolean isLinkTimeCode(Bytes file) {
        if (file.size() < OBJECT_HEADER_SIZE) {
            return false;
        }
        ByteReader in = file.reader(0);
        int magic = in.s32();
        return magic == BITCODE_MAGIC
                || magic == BITCODE_WRAPPER_MAGIC
                || (magic == ANONYMOUS_MAGIC && in.u16() != 0 && !isBigobj(file));
    }

    /** A .res file opens with an empty resource: no data, a header of 32 bytes, and the ordinal 0 as its type and name. */
    static boolean isResourceFile(Bytes file) {
        ByteReader in = file.reader(0);
        return file.size() >= 32 && in.s32() == 0 && in.s32() == 32 && in.s32() == 0xffff && in.s32() == 0xffff;
    }

    static CoffHeader read(Bytes file) {
        boolean object = isObject(file);
        if (!object && isBigobj(file)) {
            int machine = file.reader(6).u16();
            ByteReader in = file.reader(44);
            int word = addressSize(machine);
            Directory none = Directory.NONE;
            return new CoffHeader(
                    Form.BIGOBJ, machine, word, BIGOBJ_HEADER_SIZE, in.u32(), in.u32(), in.u32(), 0, none, none, none);
        }
        boolean image = !object;
        ByteReader in = file.reader(image ? file.reader(DOS_PE_OFFSET).u32() + 4 : 0);
        int machine = in.u16();
        int sections = in.u16();
        in.skip(4);
        long symbolsOffset = in.u32();
        long symbols = in.u32();
        int optionalSize = in.u16();
        in.skip(2);
        long sectionsOffset = in.position() + optionalSize;
        int word = addressSize(machine);
        long imageBase = 0;
        Directory[] directories = new Directory[DEBUG_DIRECTORY + 1];
        Arrays.fill(directories, Directory.NONE);
        if (image) {
            in = file.slice("the optional header", in.position(), optionalSize).reader(0);
            int magic = in.u16();
            if (magic != PE32 && magic != PE32_PLUS) {
                throw in.bytes().error(0, "unknown magic number 0x" + Integer.toHexString(magic));
            }
            word = magic == PE32 ? 4 : 8;
            in.seek(32 - word);
            imageBase = in.unsigned(word);
            in.seek(76 + 4L * word);
            long count = Math.min(in.u32(), in.remaining() / 8);
            for (int i = 0; i < Math.min(count, directories.length); i++) {
                directories[i] = new Directory(in.u32(), in.u32());
            }
        }
        return new CoffHeader(
                image ? Form.IMAGE : Form.OBJECT,
                machine,
                word,
                sectionsOffset,
                sections,
                symbolsOffset,
                symbols,
                imageBase,
                directories[EXPORT_DIRECTORY],
                directories[EXCEPTION_DIRECTORY],
                directories[DEBUG_DIRECTORY]);
    }

    /** An object has no magic number: it starts with its machine, and has no optional header. */
    private static boolean isObject(Bytes file) {
        ByteReader in = file.reader(0);
        int machine = in.u16();
        int sections = in.u16();
        in.skip(4);
        long symbolsOffset = in.u32();
        in.skip(4);
        if (in.u16() != 0) {
            return false;
        }
        // Import libraries hold objects for no machine in particular.
        return machine == Coff.IMAGE_FILE_MACHINE_UNKNOWN
                ? sections > 0
                        && symbolsOffset >= OBJECT_HEADER_SIZE + (long) sections * CoffSection.SIZE
                        && symbolsOffset < file.size()
                : architecture(machine) != Architecture.OTHER;
    }

    private static boolean isBigobj(Bytes file) {
        ByteReader in = file.reader(0);
        if (file.size() < BIGOBJ_HEADER_SIZE || in.s32() != ANONYMOUS_MAGIC) {
            return false;
        }
        in.seek(12);
        return in.u64() == BIGOBJ_CLASS_LOW && in.u64() == BIGOBJ_CLASS_HIGH;
    }

    private static boolean isImage(Bytes file) {
        if (!file.contains(DOS_PE_OFFSET, 4) || file.reader(0).u16() != DOS_MAGIC) {
            return false;
        }
        long offset = file.reader(DOS_PE_OFFSET).u32();
        return file.contains(offset, 4) && file.reader(offset).s32() == PE_MAGIC;
    }

    static Architecture architecture(int machine) {
        return switch (machine) {
            case Coff.IMAGE_FILE_MACHINE_I386 -> Architecture.X86;
            case Coff.IMAGE_FILE_MACHINE_AMD64 -> Architecture.X86_64;
            case Coff.IMAGE_FILE_MACHINE_ARMNT -> Architecture.ARM;
            case Coff.IMAGE_FILE_MACHINE_ARM64, Coff.IMAGE_FILE_MACHINE_ARM64EC, Coff.IMAGE_FILE_MACHINE_ARM64X ->
                Architecture.AARCH64;
            default -> Architecture.OTHER;
        };
    }

    static int addressSize(int machine) {
        Architecture architecture = architecture(machine);
        return architecture == Architecture.X86_64 || architecture == Architecture.AARCH64 ? 8 : 4;
    }
}
