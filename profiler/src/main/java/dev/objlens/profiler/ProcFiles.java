package dev.objlens.profiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.elf.ElfNote;
import dev.objlens.common.object.BuildId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What {@code /proc} and {@code /sys} tell of this machine. Where they refuse, the answer is "unknown". */
final class ProcFiles {
    static final Path SELF = Path.of("/proc/self");

    /** Linkers put the notes right after the headers. */
    private static final int HEADERS_SIZE = 16 << 10;

    private ProcFiles() {}

    static Path of(long pid, String name) {
        return Path.of("/proc", Long.toString(pid), name);
    }

    static byte @Nullable [] memory(Path file, long address, long size) {
        try (RandomAccessFile memory = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[(int) size];
            memory.seek(address);
            memory.readFully(bytes);
            return bytes;
        } catch (IOException e) {
            return null;
        }
    }

    /** Returns the build id of the ELF file whose first bytes are loaded at an address. */
    static @Nullable BuildId loadedBuildId(long pid, long address, long size) {
        byte[] headers = memory(of(pid, "mem"), address, Math.min(size, HEADERS_SIZE));
        if (headers == null) {
            return null;
        }
        // Section headers are not loaded, so e_shoff is cleared.
        int word = headers[4] == 1 ? 4 : 8;
        Arrays.fill(headers, 24 + 2 * word, 24 + 3 * word, (byte) 0);
        try {
            return ElfFile.parse(Bytes.copyOf("process " + pid, headers)).buildId();
        } catch (InputException e) {
            return null;
        }
    }

    /** Returns the pid that a process has in its innermost namespace. */
    static long ownPid(long pid) {
        for (String line : textOrEmpty(of(pid, "status")).split("\n", -1)) {
            if (line.startsWith("NSpid:")) {
                return Long.parseLong(line.substring(line.lastIndexOf('\t') + 1));
            }
        }
        return pid;
    }

    static String kernelRelease() {
        return textOrEmpty(Path.of("/proc/sys/kernel/osrelease")).strip();
    }

    static @Nullable BuildId kernelBuildId() {
        try {
            Bytes notes = Bytes.copyOf("/sys/kernel/notes", Files.readAllBytes(Path.of("/sys/kernel/notes")));
            for (ElfNote note : ElfNote.read(notes.withOrder(ByteOrder.nativeOrder()), 0, notes.size(), 4)) {
                if (note.type() == Elf.NT_GNU_BUILD_ID && note.owner().equals("GNU")) {
                    return BuildId.of(
                            note.descriptor().toArray(0, note.descriptor().size()));
                }
            }
            return null;
        } catch (IOException | InputException e) {
            return null;
        }
    }

    private static String textOrEmpty(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
