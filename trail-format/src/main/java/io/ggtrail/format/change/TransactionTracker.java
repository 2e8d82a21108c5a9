package io.ggtrail.format.change;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import org.jspecify.annotations.Nullable;

/** Follows TransInd from record to record, and carries the first record's CSN and XID along. Allocates only on demand. */
final class TransactionTracker {
    /** Shared by the cursors that split one long transaction, so that only one of them reads ahead to its end. */
    private static final class Outcome {
        private @Nullable TransactionState state;

        synchronized TransactionState get(RecordCursor records) {
            if (state == null) {
                state = records.lookAhead();
            }
            return state;
        }
    }

    private final GgsTokens tokens = new GgsTokens();
    private boolean open;

    /** Whether the open transaction has only its begin record, after which a first row is in order. */
    private boolean onlyBegun;

    private long startSeqno;
    private long startRba;
    private @Nullable String whyNoStart;

    /** Why the next record may lack its transaction's first record; null where it should not. */
    private @Nullable String excuse = "its transaction began before the first file that was read";

    private @Nullable Transaction transaction;
    private @Nullable Outcome outcome;

    /** The file in which reading began, until something interrupts it. */
    private long firstSeqno;

    /** How many of its cursor's interruptions it has taken in. */
    private long interruptions;

    TransactionTracker(long firstSeqno) {
        this.firstSeqno = firstSeqno;
    }

    TransactionTracker copy() {
        TransactionTracker copy = new TransactionTracker(firstSeqno);
        copy.tokens.copyFrom(tokens);
        copy.open = open;
        copy.onlyBegun = onlyBegun;
        copy.startSeqno = startSeqno;
        copy.startRba = startRba;
        copy.whyNoStart = whyNoStart;
        copy.excuse = excuse;
        copy.outcome = outcome();
        return copy;
    }

    boolean isOpen() {
        return open;
    }

    /** Whether records were lost since the last call of {@link #catchUp}. */
    boolean isBehind(RecordCursor records) {
        return interruptions != records.interruptions();
    }

    void catchUp(RecordCursor records) {
        if (isBehind(records)) {
            interruptions = records.interruptions();
            interrupt("the first record of its transaction may be lost in damage or a missing file");
        }
    }

    /** For a cursor that starts behind what it has lost, and leaves that to another. */
    void disregardLosses(RecordCursor records) {
        interruptions = records.interruptions();
    }

    /** A transaction ended as it should, in records that were skimmed. */
    void close() {
        open = false;
        excuse = null;
    }

    /** Nothing is carried past lost records or a restart marker. */
    void interrupt(@Nullable String reason) {
        open = false;
        excuse = reason;
        firstSeqno = Long.MAX_VALUE;
    }

    void accept(TrailRecord record, TrailListener listener) {
        if (record.startsTransaction()) {
            requireClosed(record, listener);
            tokens.copyFrom(record);
            begin(record, null);
        } else if (!open) {
            // A transaction that began before the first file has records in that file.
            excuse = record.seqno() > firstSeqno ? null : excuse;
            if (excuse == null) {
                report(
                        record,
                        "expected the first record of a transaction, found one with TransInd " + record.transInd(),
                        listener);
            }
            begin(record, requireNonNullElse(excuse, "no first record of a transaction precedes it"));
        }
        open = !record.endsTransaction();
        onlyBegun = false;
    }

    /** Takes a begin, a prepared or an abort, after {@link #accept} if it takes part. */
    void mark(TrailRecord marker) {
        if (marker.type() == RecordType.ABORT) {
            interrupt("an abort record lies between it and the first record of any transaction");
        } else if (marker.seqno() == startSeqno && marker.rba() == startRba) {
            onlyBegun = true;
        }
    }

    /** A continuation may repeat the TransInd of the record that it continues, so it starts nothing. */
    void acceptContinuation(TrailRecord record) {
        open = !record.endsTransaction();
    }

    void requireClosed(TrailRecord next, TrailListener listener) {
        if (open && !onlyBegun) {
            report(
                    next,
                    "expected the end of the transaction that began at " + new Position(startSeqno, startRba)
                            + ", found the start of another",
                    listener);
        }
    }

    private void begin(TrailRecord record, @Nullable String reason) {
        startSeqno = record.seqno();
        startRba = record.rba();
        whyNoStart = reason;
        excuse = null;
        transaction = null;
        outcome = null;
    }

    private static void report(TrailRecord record, String message, TrailListener listener) {
        listener.problem(new Problem(
                Problem.Kind.TRANSACTION,
                record.position(),
                record.position(),
                record.file() + " at RBA " + record.rba() + ": " + message));
    }

    long id() {
        return id(startSeqno, startRba);
    }

    static long id(long seqno, long rba) {
        return seqno << 40 | rba;
    }

    Transaction current() {
        if (transaction == null) {
            Position start = new Position(startSeqno, startRba);
            String csn = whyNoStart == null ? tokens.text(GgsTokens.CSN) : null;
            transaction = whyNoStart != null
                    ? new Transaction(start, false, null, null, whyNoStart)
                    : new Transaction(
                            start,
                            true,
                            csn,
                            tokens.text(GgsTokens.XID),
                            csn != null ? null : "the first record of its transaction carries none");
        }
        return transaction;
    }

    TransactionState state(RecordCursor records) {
        return open ? outcome().get(records) : TransactionState.COMMITTED;
    }

    private Outcome outcome() {
        if (outcome == null) {
            outcome = new Outcome();
        }
        return outcome;
    }
}
