package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.TrailException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The shell's output: standard output, and the log file while there is one. */
final class Screen implements AutoCloseable {
    private final Streams streams;
    private @Nullable Writer log;
    private @Nullable Path logPath;
    private boolean hadError;
    private volatile boolean cancelled;

    Screen(Streams streams) {
        this.streams = streams;
    }

    /** One line, which may hold trail data. */
    void line(String text) {
        block(Printable.of(text).stripTrailing() + "\n");
    }

    void line(String format, Object first, Object... more) {
        line(String.format(
                Locale.ROOT,
                format,
                Stream.concat(Stream.of(first), Stream.of(more)).toArray()));
    }

    /** Lines that are already escaped. */
    void block(String text) {
        streams.print(text);
        toLog(text);
    }

    /** Errors go where Logdump's do, among the output; on standard error they would lose their place in a transcript. */
    void error(String message) {
        hadError = true;
        line(message);
        if (!streams.outputIsTerminal()) {
            streams.flush();
            streams.message(message);
        }
    }

    boolean hadError() {
        return hadError;
    }

    /** From any thread: stops the running command at its next record. */
    void setCancelled(boolean value) {
        cancelled = value;
    }

    void stopIfCancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    @Nullable
    Path logPath() {
        return logPath;
    }

    /** Appends, as Logdump does. A new log is owner-only, since it holds rows. */
    void startLog(Path path) throws IOException {
        close();
        if (!Files.exists(path)) {
            Files.move(
                    Files.createTempFile(requireNonNull(path.toAbsolutePath().getParent()), ".ggtrail", ".log"), path);
        }
        log = Files.newBufferedWriter(path, StandardOpenOption.APPEND);
        logPath = path;
    }

    void toLog(String text) {
        try {
            if (log != null) {
                log.write(text);
            }
        } catch (IOException failure) {
            log = null;
            throw new TrailException("cannot write " + logPath, failure);
        }
    }

    void flush() throws IOException {
        streams.flush();
        if (log != null) {
            log.flush();
        }
    }

    /** Ends the log. */
    @Override
    public void close() throws IOException {
        Writer open = log;
        log = null;
        logPath = null;
        if (open != null) {
            open.close();
        }
    }
}
