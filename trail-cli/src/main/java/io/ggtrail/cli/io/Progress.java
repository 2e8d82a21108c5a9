package io.ggtrail.cli.io;

import io.ggtrail.format.Problem;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;

/** A bar with the rate and the time left, on standard error if that is a terminal and the work lasts. */
public final class Progress implements LongConsumer {
    private static final long QUIET_NANOS = 500_000_000;
    private static final long REDRAW_NANOS = 100_000_000;
    private static final int WIDTH = 30;

    private final Streams streams;
    private final long started = System.nanoTime();
    private long nextDraw = started + QUIET_NANOS;
    private long total;
    private long done;
    private long read;

    /** A scan of that range which shows its progress. */
    public static TrailScan scan(Trail trail, Range range, Consumer<Problem> problems, Streams streams) {
        return new TrailScan(trail, problems).within(range).onProgress(new Progress(streams, trail, range));
    }

    private Progress(Streams streams) {
        this.streams = streams;
    }

    public Progress(Streams streams, Trail trail, Range range) {
        this(streams);
        for (TrailFile file : trail.files()) {
            if (file.seqno() >= range.from().seqno()
                    && file.seqno() <= range.to().seqno()) {
                // A compressed file doesn't tell its real size.
                total = total >= 0 && file.isRandomAccess() ? total + file.storedSize() : -1;
            }
        }
    }

    @Override
    public void accept(long bytes) {
        // A command that reads the trail again starts the bar again.
        done = total > 0 && done >= total ? bytes : done + bytes;
        read += bytes;
        long now = System.nanoTime();
        if (done == 0 || !isDue(now)) {
            return;
        }
        double perSecond = read * 1e9 / (now - started);
        String rate = read / 1_000_000 + " MB read, " + Math.round(perSecond / 1e6) + " MB/s";
        if (total <= 0) {
            streams.status(rate);
            return;
        }
        streams.status(bar((double) done / total, rate, Math.max(0, total - done) / perSecond));
    }

    /** For work that follows a scan. It is told the share that is done. */
    public static DoubleConsumer of(String work, Streams streams) {
        Progress clock = new Progress(streams);
        return share -> {
            long now = System.nanoTime();
            if (share > 0 && clock.isDue(now)) {
                streams.status(bar(share, work, (now - clock.started) / 1e9 * (1 - share) / share));
            }
        };
    }

    private boolean isDue(long now) {
        boolean due = streams.errorIsTerminal() && now >= nextDraw;
        nextDraw = due ? now + REDRAW_NANOS : nextDraw;
        return due;
    }

    private static String bar(double share, String words, double secondsLeft) {
        int filled = (int) Math.min(WIDTH, WIDTH * share);
        return "[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + words + ", " + Math.round(secondsLeft)
                + " s left";
    }
}
