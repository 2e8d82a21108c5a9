package io.ggtrail.cli.io;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the reader of standard output has gone, while nothing is written. Java can only tell by writing, but GNU
 * tail can, and dies of SIGPIPE then. With another tail, this notices nothing.
 */
public final class PipeWatch implements AutoCloseable {
    private static final int KILLED_BY_SIGPIPE = 128 + 13;

    private final @Nullable Process tail = start();

    private static @Nullable Process start() {
        try {
            // Without the launcher, standard output may be another program's.
            return System.getProperty("ggtrail.terminals") == null
                    ? null
                    : new ProcessBuilder(
                                    "tail", "--pid=" + ProcessHandle.current().pid(), "-f", "/dev/null")
                            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start();
        } catch (IOException noTail) {
            return null;
        }
    }

    /** Throws {@link Streams.ClosedPipe} if it has. */
    public void check() {
        if (tail != null && !tail.isAlive() && tail.exitValue() == KILLED_BY_SIGPIPE) {
            throw new Streams.ClosedPipe();
        }
    }

    @Override
    public void close() {
        if (tail != null) {
            tail.destroy();
        }
    }
}
