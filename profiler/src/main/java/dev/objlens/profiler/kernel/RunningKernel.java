package dev.objlens.profiler.kernel;

import dev.objlens.common.bytes.Bytes;
import dev.objlens.common.bytes.InputException;
import dev.objlens.common.elf.Elf;
import dev.objlens.common.elf.ElfNote;
import dev.objlens.common.object.BuildId;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What identifies the kernel of this machine. A text that cannot be read is "". */
public final class RunningKernel {
    private static final String NOTES = "/sys/kernel/notes";

    private RunningKernel() {}

    /** Returns what {@code uname -r} prints. */
    public static String release() {
        return setting("osrelease");
    }

    public static String hostname() {
        return setting("hostname");
    }

    public static @Nullable BuildId buildId() {
        try {
            Bytes notes = Bytes.copyOf(NOTES, Files.readAllBytes(Path.of(NOTES)));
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

    private static String setting(String name) {
        try {
            return Files.readString(Path.of("/proc/sys/kernel", name)).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
