package dev.objlens.readobj.buildid;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.Lifetime;
import dev.objlens.common.coff.CoffFile;
import dev.objlens.common.coff.PdbFile;
import dev.objlens.common.coff.PdbReference;
import dev.objlens.common.debugfile.DebugSearch;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfNote;
import dev.objlens.common.input.InputFile;
import dev.objlens.common.macho.LoadCommand;
import dev.objlens.common.macho.MachO;
import dev.objlens.common.macho.MachOFile;
import dev.objlens.common.macho.UniversalFile;
import dev.objlens.common.object.BuildId;
import dev.objlens.common.object.ObjectFile;
import dev.objlens.common.object.Section;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open file, or one slice of a universal file, with its ids. */
record IdentifiedFile(ObjectFile file, Identity identity) {
    private static final String PDB_MAGIC = "Microsoft C/C++ MSF";

    /** Tells from a file's first bytes whether it is worth mapping for {@link #recognizes}. */
    static boolean mayStartWith(byte[] head) {
        Bytes start = Bytes.wrap("", MemorySegment.ofArray(head), Lifetime.automatic());
        return UniversalFile.recognizes(start) || isWindowsFile(start) || recognizes(start);
    }

    static boolean recognizes(Bytes bytes) {
        Bytes first = bytes;
        if (UniversalFile.recognizes(bytes)) {
            // A universal file may hold archives instead of programs.
            UniversalFile universal = UniversalFile.parse(bytes);
            first = universal.contents(universal.slices().getFirst());
        }
        return ElfFile.recognizes(first)
                || MachOFile.recognizes(first)
                || (isWindowsFile(first) && (CoffFile.recognizes(first) || PdbFile.recognizes(first)));
    }

    /** Leaves out COFF objects, which have no id, and .NET's portable PDBs, which describe no machine code. */
    private static boolean isWindowsFile(Bytes bytes) {
        String start = new String(bytes.toArray(0, Math.min(bytes.size(), PDB_MAGIC.length())), ISO_8859_1);
        return start.startsWith("MZ") || start.equals(PDB_MAGIC);
    }

    static List<IdentifiedFile> open(Path path, Lifetime lifetime) {
        Path file = DebugSearch.dwarfFileOf(path);
        return parse(file, InputFile.load(file, lifetime));
    }

    static List<IdentifiedFile> parse(Path path, Bytes bytes) {
        if (!UniversalFile.recognizes(bytes)) {
            return List.of(of(path, null, ObjectFile.parse(bytes)));
        }
        UniversalFile universal = UniversalFile.parse(bytes);
        List<IdentifiedFile> images = new ArrayList<>();
        for (UniversalFile.Slice slice : universal.slices()) {
            images.add(of(path, slice.arch(), ObjectFile.parse(universal.contents(slice))));
        }
        return images;
    }

    /** Tells whether the file holds DWARF or, if it is a PDB, line tables. */
    boolean hasDebugData() {
        if (file instanceof PdbFile pdb) {
            return pdb.hasLines() && !pdb.isFastLink();
        }
        // DIEs cannot be read without their abbreviations.
        return file.hasDebugSection(".debug_info")
                ? file.hasDebugSection(".debug_abbrev")
                : file.hasDebugSection(".debug_line");
    }

    /** Tells whether the file describes code that it does not hold. */
    boolean isDebugOnly() {
        if (file instanceof PdbFile) {
            return true;
        }
        if (file instanceof MachOFile macho) {
            return macho.header().fileType() == MachO.MH_DSYM;
        }
        // One section without bytes is not enough: the PLT of a PowerPC program has none.
        boolean described = false;
        for (Section section : file.sections()) {
            if (section.kind() == Section.Kind.CODE && section.size() > 0) {
                if (section.fileOffset() >= 0) {
                    return false;
                }
                described = true;
            }
        }
        return described;
    }

    /** Tells whether the file holds only debug data for others to share, as dwz's output does. */
    boolean isSupplement() {
        for (Section section : file.sections()) {
            if (section.kind() != Section.Kind.UNLOADED) {
                return false;
            }
        }
        return file.hasDebugSection(".debug_info") || file.hasDebugSection(".debug_str");
    }

    private static IdentifiedFile of(Path path, @Nullable String arch, ObjectFile file) {
        BuildId id = file.buildId();
        Identity.Format format = Identity.Format.ELF;
        String pdbPath = null;
        String packageNote = null;
        if (file instanceof ElfFile elf) {
            packageNote = TextNotes.textOf(TextNotes.ofPackage(elf));
            for (ElfNote note : elf.notes("GNU", Elf.NT_GNU_BUILD_ID)) {
                Bytes other = note.descriptor();
                if (other.size() > 0) {
                    requireSame(file, note.descriptorOffset(), id, other.toArray(0, other.size()));
                }
            }
        } else if (file instanceof MachOFile macho) {
            format = Identity.Format.MACH_O;
            for (LoadCommand command : macho.loadCommands()) {
                if (command.type() == MachO.LC_UUID) {
                    requireSame(
                            file, command.offset(), id, macho.fields(command).array(16));
                }
            }
        } else if (file instanceof CoffFile coff) {
            format = Identity.Format.PE;
            PdbReference reference = coff.pdbReference();
            pdbPath = reference == null ? null : reference.path();
        } else {
            format = Identity.Format.PDB;
        }
        return new IdentifiedFile(
                file, new Identity(path, arch, format, id, GoBuildId.read(file), packageNote, pdbPath, null));
    }

    private static void requireSame(ObjectFile file, long offset, @Nullable BuildId first, byte[] other) {
        if (!BuildId.of(other).equals(first)) {
            throw file.bytes().error(offset, "the file has two different ids, " + first + " and " + BuildId.of(other));
        }
    }
}
