package io.ggtrail.format.change;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.internal.Route;
import io.ggtrail.format.internal.TrailIndex;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Table;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the next change among a trail's records, by decoding or by skimming, and knows where its share of the trail ends. */
final class ChangeWalk implements TrailListener, AutoCloseable {
    /** Fewer bytes than this are decoded sooner than they are mapped. */
    static final long SHORT_WAY = 64 << 10;

    /** A reader looks at the header behind its last record. */
    private static final int LOOK_AHEAD = 64;

    final RecordCursor records;
    final TransactionTracker transactions;
    final RecordJoiner change;
    final Skimmer skimmer;

    /** Whether the current change starts its transaction. */
    boolean starts;

    long lastOwnSeqno = Long.MAX_VALUE;
    long changesLeft = Long.MAX_VALUE;

    /** While it is set, the listener hears nothing, since another walk reports on the same records. */
    boolean silent;

    /** What to read of the last own file; null for all. */
    @Nullable
    Route route;

    private final TrailRecord record;
    private final TrailListener listener;

    ChangeWalk(Trail trail, Bookmark start, TransactionTracker transactions, TrailListener listener) {
        this.listener = listener;
        this.records = new RecordCursor(trail, start, this::problem);
        this.record = records.record();
        this.transactions = transactions;
        this.change = new RecordJoiner(records, transactions, this);
        this.skimmer = new Skimmer(records, transactions);
    }

    /** Leaves the end of a transaction that began in an earlier file to the walk of that file. */
    void skipToFirstTransaction() {
        silent = true;
        boolean inFile;
        do {
            inFile = records.next() && record.seqno() == lastOwnSeqno;
        } while (inFile && !record.isSyncPoint());
        if (inFile) {
            records.unread();
        } else {
            changesLeft = 0;
        }
        transactions.disregardLosses(records);
        silent = false;
    }

    boolean next() {
        while (changesLeft > 0 && records.next()) {
            transactions.catchUp(records);
            starts = record.startsTransaction();
            if (!record.type().isChange()) {
                passOtherRecord();
            } else if (record.seqno() > lastOwnSeqno && starts) {
                transactions.requireClosed(record, this);
                break;
            } else if (change.assemble()) {
                changesLeft--;
                return true;
            }
        }
        changesLeft = 0;
        return false;
    }

    private void passOtherRecord() {
        if (record.takesPartInTransaction(transactions.isOpen())) {
            transactions.accept(record, this);
        } else if (record.type().isRestartMarker()) {
            transactions.interrupt(null);
        }
        if (record.type().isInterleavingMarker()) {
            transactions.mark(record);
            Problem late = records.interleaving().seenTooLate(record);
            if (late != null) {
                problem(late);
            }
        }
        otherRecord(record);
    }

    /** Returns the bytes that it passed. */
    long skim(Function<Table, @Nullable Predicate<PlainChange>> sieveFor, Position last) {
        long seqno = records.file().seqno();
        long from = records.nextRba();
        boolean inLaterFile = seqno > lastOwnSeqno;
        if (changesLeft == 0
                || seqno > last.seqno()
                || (inLaterFile && from < SHORT_WAY)
                || transactions.isBehind(records)) {
            return 0;
        }
        long end = seqno == last.seqno() ? last.rba() : Long.MAX_VALUE;
        Route own = seqno == lastOwnSeqno ? route : null;
        if (own == null) {
            changesLeft -= skimmer.skim(sieveFor, end, changesLeft, inLaterFile);
        } else {
            leap(own, end);
            long rangeEnd = Math.min(
                    own.endOfRange(records.nextRba()),
                    records.file().isRandomAccess() ? records.file().storedSize() : end);
            if (rangeEnd - records.nextRba() > SHORT_WAY) {
                changesLeft -= skimmer.skim(sieveFor, Math.min(end, rangeEnd), changesLeft, false);
                leap(own, end);
            }
        }
        return records.nextRba() - from;
    }

    /** A scan that ends on the way reads its last block, since where it ends shows in what it has seen. */
    private void leap(Route own, long end) {
        long rba = records.nextRba();
        long next = transactions.isOpen() ? rba : own.nextFrom(rba);
        if (next > rba && records.settledOrders() != null) {
            records.moveTo(next <= end ? next : TrailIndex.of(records.trail()).shortCut(records.file(), rba, end));
            records.expect(Math.min(own.endOfRange(next) - next, SHORT_WAY) + LOOK_AHEAD);
        }
    }

    /** Passes plain changes that end before the position, if that is a long way off. */
    void skimTowards(Position position) {
        if (records.file().seqno() < position.seqno() || position.rba() - records.nextRba() > SHORT_WAY) {
            skim(table -> plain -> plain.seqno() < position.seqno() || plain.rba() < position.rba(), position);
        }
    }

    @Override
    public void problem(Problem problem) {
        if (!silent) {
            listener.problem(problem);
        }
    }

    @Override
    public void otherRecord(TrailRecord other) {
        if (!silent) {
            listener.otherRecord(other);
        }
    }

    @Override
    public void close() {
        try (records) {
            skimmer.close();
        }
    }
}
