package dev.objlens.common.bytes;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** A file that cannot be used. The message is one line that names the file and the cause. */
public class InputException extends RuntimeException {
    public InputException(Object file, String cause) {
        super(file + ": " + cause);
    }

    public InputException(Object file, IOException cause) {
        super(file + ": " + describe(cause), cause);
    }

    /** Returns the message without a file's name at its start, for a caller that names the file itself. */
    public String messageWithout(Object file) {
        String message = String.valueOf(getMessage());
        String prefix = file + ": ";
        return message.startsWith(prefix) ? message.substring(prefix.length()) : message;
    }

    private static String describe(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "no such file";
        }
        if (cause instanceof CharacterCodingException) {
            return "is not UTF-8 text";
        }
        if (cause instanceof EOFException) {
            return "the data ends too early";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
        return Objects.requireNonNullElse(reason, cause.getClass().getSimpleName());
    }
}
