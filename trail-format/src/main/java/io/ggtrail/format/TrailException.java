package io.ggtrail.format;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Input that cannot be read, with a message for the user that names the cause and the place. */
public final class TrailException extends RuntimeException {
    /** What sort of failure it is. */
    public enum Kind {
        /** A name, a value or a file that was given cannot be used. */
        BAD_INPUT,
        /** The system could not read or write. */
        INPUT_OUTPUT,
        /** Bytes of the trail are not sound, and the caller asked for all or nothing. */
        DAMAGE,
        /** The trail has no such file, or no record starts at the position. */
        NOT_THERE,
        /** The input is past one of the stated limits. */
        LIMIT
    }

    private static final long serialVersionUID = 2L;

    private final Kind kind;
    private final transient @Nullable Position position;

    public TrailException(String message) {
        this(Kind.BAD_INPUT, null, message);
    }

    public TrailException(Kind kind, @Nullable Position position, String message) {
        super(message);
        this.kind = kind;
        this.position = position;
    }

    public TrailException(String subject, IOException cause) {
        this(Kind.INPUT_OUTPUT, null, subject + ": " + reason(cause));
        initCause(cause);
    }

    /** For the error that the JVM raises, at some later point of the thread, once it has read a mapped page that is gone. */
    public TrailException(InternalError fault) {
        this(
                Kind.INPUT_OUTPUT,
                null,
                "a trail file shrank, or its disk failed, during the read; the answer is incomplete");
        initCause(fault);
    }

    public Kind kind() {
        return kind;
    }

    /** Where in the trail, if it is about a place there. */
    public @Nullable Position position() {
        return position;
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
