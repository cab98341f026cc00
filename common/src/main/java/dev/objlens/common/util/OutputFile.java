package dev.objlens.common.util;

import dev.objlens.common.bytes.InputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file whole and then renames it, so that no reader and no failure ever meets half of one. */
public final class OutputFile {
    /** What goes into the file. It may throw to leave the target untouched. */
    public interface Content {
        void writeTo(FileChannel channel, Path temporary) throws IOException;
    }

    private OutputFile() {}

    public static void write(Path target, Content content) {
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new InputException(target, "is not an ordinary file, so it cannot be replaced");
        }
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path temporary = target.resolveSibling(".objlens-" + unique + ".tmp");
        try {
            try (FileChannel channel = FileChannel.open(
                    temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                // Covers an interrupt from the terminal.
                temporary.toFile().deleteOnExit();
                content.writeTo(channel, temporary);
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(temporary);
            }
        } catch (IOException e) {
            throw new InputException(target, e);
        }
    }
}
