package io.ggtrail.cli.export;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Report;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A batch that takes the changes of a selection, and reports those it could not judge and records it doesn't know. */
abstract class SelectingBatch implements Batch {
    /**
     * Whether the scan goes on.
     *
     * @param lastWanted what falls short behind this position is no part of the answer
     */
    record Flow(Position lastWanted) {
        static final Flow CONTINUE = new Flow(Position.END);

        /** For a count that has reached its limit, which nothing can add to. */
        static final Flow STOP = new Flow(Position.START);
    }

    protected final Omissions omissions = new Omissions();

    private final Selection selection;
    private final Report report;
    private final Map<Integer, Long> otherRecords = new TreeMap<>();

    protected SelectingBatch(Selection selection, Report report) {
        this.selection = selection;
        this.report = report;
    }

    protected abstract void take(ChangeCursor change) throws IOException;

    /** Takes a selected change without decoding it, if that will do. */
    protected boolean take(PlainChange change) {
        return false;
    }

    /** Hands over what was taken. */
    protected abstract Flow handOver() throws IOException;

    @Override
    public final Predicate<PlainChange> sieve(Table table) {
        return selection.sieve(table, this::take);
    }

    @Override
    public final Interest interest() {
        return selection.interest();
    }

    @Override
    public final void add(ChangeCursor change) {
        Verdict verdict = selection.test(change);
        try {
            if (verdict == Verdict.YES) {
                take(change);
            } else if (verdict == Verdict.UNKNOWN) {
                omissions.addUnjudged(change);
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
            Flow flow = handOver();
            report.omissions().addAll(omissions, flow.lastWanted);
            otherRecords.forEach(report::passedOver);
            return flow.lastWanted.equals(Position.END);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
