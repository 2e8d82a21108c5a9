package io.ggtrail.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.TrailException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Standard input, output and error. Output is buffered UTF-8, and a failure to write it is an exception.
 */
public final class Streams {
    private static final String ERASE_LINE = "\r\033[K";

    private static final int BUFFER = 1 << 16;
    private static final int MOST_HELD = 8 << 20;

    /** What was written while it was not certain to stand. */
    private record Held(ByteArrayOutputStream output, List<String> messages, Runnable whenFull) {}

    private final InputStream in;
    private final Guarded guarded;
    private OutputStream out;
    private final PrintStream err;
    private final String terminals;
    private boolean statusShown;
    private @Nullable Held held;

    /** {@code terminals} holds the digit of each stream that is a terminal, which only the launcher can tell. */
    public Streams(InputStream in, OutputStream out, OutputStream err, String terminals) {
        this.in = in;
        this.guarded = new Guarded(out);
        this.out = new BufferedOutputStream(guarded, BUFFER);
        this.err = new PrintStream(err, true, UTF_8);
        this.terminals = terminals;
    }

    /** The reader of standard output has gone, as {@code head} does. */
    public static final class ClosedPipe extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public InputStream in() {
        return in;
    }

    public OutputStream out() {
        return out;
    }

    public boolean inputIsTerminal() {
        return terminals.contains("0");
    }

    public boolean outputIsTerminal() {
        return terminals.contains("1");
    }

    public boolean errorIsTerminal() {
        return terminals.contains("2");
    }

    public void print(CharSequence text) {
        try {
            out.write(text.toString().getBytes(UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Keeps output and messages back. Once there are many, {@code whenFull} must release them or throw. */
    public void hold(Runnable whenFull) {
        flush();
        held = new Held(new ByteArrayOutputStream(), new ArrayList<>(), whenFull);
    }

    public void releaseHeld() {
        Held kept = held;
        held = null;
        if (kept != null) {
            guarded.write(kept.output.toByteArray(), 0, kept.output.size());
            kept.messages.forEach(this::message);
        }
    }

    public void dropHeld() {
        if (held != null) {
            out = new BufferedOutputStream(guarded, BUFFER);
            held = null;
        }
    }

    /** A line on standard error. It may quote trail data, so it is escaped. */
    public void message(String text) {
        if (held != null) {
            held.messages.add(text);
            return;
        }
        eraseStatus();
        if (!isExiting()) {
            err.println("ggtrail: " + Printable.of(text));
        }
    }

    /** After Ctrl-C the command runs on for a moment, and fails as its temporary files go. */
    private static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException shuttingDown) {
            return true;
        }
    }

    /** A line on a terminal that the next output replaces. */
    public void status(String text) {
        err.print(ERASE_LINE + text);
        err.flush();
        statusShown = true;
    }

    public void eraseStatus() {
        if (statusShown) {
            statusShown = false;
            err.print(ERASE_LINE);
            err.flush();
        }
    }

    private final class Guarded extends FilterOutputStream {
        private boolean failed;

        Guarded(OutputStream target) {
            super(target);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            if (failed) {
                return;
            }
            if (held != null) {
                held.output.write(bytes, from, length);
                if (held.output.size() > MOST_HELD) {
                    held.whenFull.run();
                }
                return;
            }
            if (outputIsTerminal()) {
                eraseStatus();
            }
            try {
                this.out.write(bytes, from, length);
            } catch (IOException failure) {
                failed = true;
                throw TrailException.reason(failure).contains("pipe")
                        ? new ClosedPipe()
                        : new TrailException("cannot write standard output", failure);
            }
        }
    }
}
