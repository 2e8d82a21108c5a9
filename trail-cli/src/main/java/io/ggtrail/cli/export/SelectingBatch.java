package io.ggtrail.cli.export;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A batch that takes the changes of a selection, and reports those it could not judge and records it doesn't know. */
abstract class SelectingBatch implements Batch {
    protected final Shortfalls shortfalls = new Shortfalls();

    private final Selection selection;
    private final Report report;
    private final Map<Integer, Long> otherRecords = new TreeMap<>();

    protected SelectingBatch(Selection selection, Report report) {
        this.selection = selection;
        this.report = report;
    }

    protected abstract void take(ChangeCursor change) throws IOException;

    /** Hands over what was taken. Returns the position of the last change wanted, or null to go on. */
    protected abstract @Nullable Position handOver() throws IOException;

    @Override
    public final void add(ChangeCursor change) {
        Verdict verdict = selection.test(change);
        try {
            if (verdict == Verdict.YES) {
                take(change);
            } else if (verdict == Verdict.UNKNOWN) {
                shortfalls.addUnjudged(change);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public final void addOther(TrailRecord record) {
        otherRecords.put(record.ioType(), otherRecords.getOrDefault(record.ioType(), 0L) + 1);
    }

    @Override
    public final boolean deliver() {
        try {
            Position last = handOver();
            report.shortfalls().addAll(shortfalls, requireNonNullElse(last, Position.END));
            otherRecords.forEach(report::passedOver);
            return last == null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
