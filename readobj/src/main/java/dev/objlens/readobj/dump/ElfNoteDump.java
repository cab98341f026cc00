package dev.objlens.readobj.dump;

import dev.objlens.common.bytes.ByteReader;
import dev.objlens.common.bytes.ByteSink;
import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfNote;
import dev.objlens.common.elf.ElfSection;
import dev.objlens.common.elf.ElfSegment;
import dev.objlens.common.util.NameTable;
import java.util.HexFormat;

/** Prints an ELF file's notes, decoding those whose layout is known. */
final class ElfNoteDump {
    private static final int NT_FILE = 0x46494c45;
    private static final int ABI_TAG_SIZE = 16;
    private static final int VALUE_LIMIT = 16 << 20;

    private final Dump dump;
    private final Printer out;
    private final ElfFile file;
    private final boolean core;

    ElfNoteDump(Dump dump, ElfFile file) {
        this.dump = dump;
        this.out = dump.out;
        this.file = file;
        this.core = file.header().type() == Elf.ET_CORE;
    }

    void print() {
        out.openList("NoteSections");
        if (core || file.sectionHeaders().isEmpty()) {
            for (ElfSegment segment : file.programHeaders()) {
                if (segment.type() == Elf.PT_NOTE) {
                    printArea(Dump.UNREADABLE, segment.offset(), segment.fileSize(), segment.alignment());
                }
            }
        } else {
            for (ElfSection section : file.sectionHeaders()) {
                if (section.type() == Elf.SHT_NOTE) {
                    printArea(section.name(), section.offset(), section.size(), section.alignment());
                }
            }
        }
        out.close();
    }

    private void printArea(String name, long offset, long size, long alignment) {
        dump.limit.spend(file.bytes().contains(offset, size) ? size : 0);
        out.open("NoteSection");
        out.string("Name", name);
        out.hex("Offset", offset);
        out.hex("Size", size);
        out.openList("Notes");
        dump.attempt(() ->
                ElfNote.forEach(file.bytes(), offset, size, alignment, note -> dump.attempt(() -> printNote(note))));
        out.close();
        out.close();
    }

    private void printNote(ElfNote note) {
        Bytes data = note.descriptor();
        ByteSink owner = new ByteSink()
                .put(note.storedOwner().toArray(0, Math.max(note.storedOwner().size() - 1, 0)));
        out.open("");
        out.string("Owner", owner);
        out.hex("Data size", data.size());
        out.string("Type", NoteTypes.describe(owner.toString(), note.type(), core));
        boolean decoded = switch (owner.toString()) {
            case "GNU" -> printGnu(note.type(), data);
            case "FreeBSD" -> !core && printFreeBsd(note.type(), data);
            case "Android" -> note.type() == 4 && printMemoryTagging(data);
            case "LLVMOMPOFFLOAD" -> printOffload(note.type(), data);
            case "CORE" -> note.type() == NT_FILE && printMappedFiles(data);
            default -> false;
        };
        if (!decoded && data.size() > 0) {
            out.block("Description data", data);
        }
        out.close();
    }

    private boolean printGnu(int type, Bytes data) {
        switch (type) {
            case 1 -> {
                return printAbiTag(data);
            }
            case Elf.NT_GNU_BUILD_ID -> out.string("Build ID", HexFormat.of().formatHex(valueOf(data)));
            case 4 -> printText("Version", data);
            case 5 -> GnuProperties.print(out, data, file.header());
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean printAbiTag(Bytes data) {
        if (data.size() < ABI_TAG_SIZE) {
            out.string("ABI", "<corrupt GNU_ABI_TAG>");
            return false;
        }
        ByteReader in = data.reader(0);
        out.string(
                "OS",
                NameTable.of("", "Linux Hurd Solaris FreeBSD NetBSD Syllable NaCl")
                        .name(in.u32(), "Unknown"));
        out.string("ABI", in.u32() + "." + in.u32() + "." + in.u32());
        return true;
    }

    private boolean printFreeBsd(int type, Bytes data) {
        if (type == 3) {
            printText("Arch tag", data);
        } else if (type == 1 && data.size() == 4) {
            out.string("ABI tag", Long.toString(data.reader(0).u32()));
        } else if (type == 4 && data.size() == 4) {
            long flags = data.reader(0).u32();
            String names = FlagSet.ofBits("", "ASLR_DISABLE PROTMAX_DISABLE STKGAP_DISABLE WXNEEDED LA48 ASG_DISABLE")
                    .spell(flags);
            String hex = "0x" + Long.toHexString(flags);
            out.string("Feature flags", names.isEmpty() ? hex : names + "(" + hex + ")");
        } else {
            return false;
        }
        return true;
    }

    private boolean printMemoryTagging(Bytes data) {
        if (data.size() == 0) {
            out.string("Invalid .note.android.memtag", "");
            return true;
        }
        int bits = data.reader(0).u8();
        out.string("Tagging Mode", NameTable.of("", "NONE ASYNC SYNC").name(bits & 3, "Unknown (3)"));
        out.string("Heap", (bits & 4) != 0 ? "Enabled" : "Disabled");
        out.string("Stack", (bits & 8) != 0 ? "Enabled" : "Disabled");
        return true;
    }

    private boolean printOffload(int type, Bytes data) {
        if (type < 1 || type > 3) {
            return false;
        }
        printText(type == 1 ? "Version" : type == 2 ? "Producer" : "Producer version", data);
        return true;
    }

    /** A count and a page size, three words for each mapping, then the paths. */
    private boolean printMappedFiles(Bytes data) {
        int word = file.addressSize();
        ByteReader in = data.reader(0);
        long count = in.unsigned(word);
        out.number("Page Size", in.unsigned(word));
        if (count < 0 || count > in.remaining() / (3L * word)) {
            throw data.error(0, "NT_FILE counts more mappings than it holds");
        }
        ByteReader paths = data.reader(in.position() + count * 3 * word);
        out.openList("Mappings");
        for (long i = 0; i < count; i++) {
            ByteSink path = new ByteSink();
            paths.stringTo(path);
            out.open("");
            out.hex("Start", in.unsigned(word));
            out.hex("End", in.unsigned(word));
            out.hex("Offset", in.unsigned(word));
            out.string("Filename", path);
            out.close();
        }
        out.close();
        return true;
    }

    private void printText(String label, Bytes data) {
        out.string(label, new ByteSink().put(valueOf(data)));
    }

    private static byte[] valueOf(Bytes data) {
        if (data.size() > VALUE_LIMIT) {
            throw data.error(0, "a note's text or id is longer than the limit of 16 MiB");
        }
        return data.toArray(0, data.size());
    }
}
