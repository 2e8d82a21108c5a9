package io.ggtrail.format;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Input that cannot be read, with a message for the user that names the cause and the place. */
public final class TrailException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public TrailException(String message) {
        super(message);
    }

    public TrailException(String subject, IOException cause) {
        super(subject + ": " + reason(cause), cause);
    }

    /** What went wrong, without the class name and path that I/O exceptions put in their messages. */
    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof CharacterCodingException) {
            return "the text is not UTF-8; save it as UTF-8";
        }
        String message = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return requireNonNullElse(
                message, failure instanceof EOFException ? "it ends too early" : "input/output error");
    }
}
