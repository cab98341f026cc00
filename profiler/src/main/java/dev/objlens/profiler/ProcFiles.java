package dev.objlens.profiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.ElfFile;
import dev.objlens.common.object.BuildId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code /proc} tells of a running process. Where it refuses, the answer is "unknown". */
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
        String[] pids = status(pid, "NSpid:");
        return pids.length == 0 ? pid : Long.parseLong(pids[pids.length - 1]);
    }

    /** Returns the user who owns the files that a process makes, or -1. */
    static int userOf(long pid) {
        String[] users = status(pid, "Uid:");
        return users.length == 0 ? -1 : Integer.parseUnsignedInt(users[users.length - 1]);
    }

    /** Returns when a running process started, up to a second early; or null if there is none. */
    static @Nullable Instant startOf(long pid) {
        return pid <= 0 || !Files.exists(of(pid, "stat"))
                ? null
                : ProcessHandle.of(pid)
                        .flatMap(process -> process.info().startInstant())
                        .orElse(null);
    }

    /** Tells whether a process still runs here, and its pid has not gone to another. */
    static boolean isRunning(ImageOwner process) {
        if (!process.isLocal() || process.runningAt() == null) {
            return process.isLocal();
        }
        Instant start = startOf(process.pid());
        return start != null && !start.isAfter(process.runningAt());
    }

    /** Returns the links to a process's program and open files that have a path, or had it until they were deleted. */
    static List<Path> heldFiles(long pid, String path) {
        List<Path> links = new ArrayList<>(List.of(of(pid, "exe")));
        // A library in a memfd is loaded through its descriptor, which then stays open as a rule.
        if (path.startsWith(ImageNames.MEMFD)) {
            try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(of(pid, "fd"))) {
                descriptors.forEach(links::add);
            } catch (IOException | DirectoryIteratorException e) {
                // The process has ended, or is another user's.
            }
        }
        links.removeIf(link -> !targetOf(link).startsWith(path));
        return links;
    }

    private static String targetOf(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns the values of a line of {@code /proc/PID/status}, or none. */
    private static String[] status(long pid, String key) {
        for (String line : textOrEmpty(of(pid, "status")).split("\n", -1)) {
            if (line.startsWith(key)) {
                return line.substring(key.length()).strip().split("\t", -1);
            }
        }
        return new String[0];
    }

    private static String textOrEmpty(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
