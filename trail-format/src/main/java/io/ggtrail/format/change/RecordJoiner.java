package io.ggtrail.format.change;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a change together from its records: a before and an after record, their continuations, and LOB fragments. */
final class RecordJoiner {
    /** The record that has the change's position and its after image, with any continuations joined to it. */
    TrailRecord main;

    @Nullable
    TrailRecord beforeRecord;

    /** Why the records do not add up to a change. */
    @Nullable
    String joinFault;

    @Nullable
    Lobs lobs;

    private final RecordCursor records;
    private final TransactionTracker transactions;
    private final TrailListener listener;
    private final TrailRecord record;
    private final TrailRecord firstHeld;
    private final TrailRecord secondHeld;

    // Set only for a change that may have several records.
    private boolean joined;
    private long lastSeqno;
    private long lastRba;
    private long joinedBytes;

    RecordJoiner(RecordCursor records, TransactionTracker transactions, TrailListener listener) {
        this.records = records;
        this.transactions = transactions;
        this.listener = listener;
        this.record = records.record();
        this.main = record;
        this.firstHeld = record.copy();
        this.secondHeld = record.copy();
    }

    /** Takes the cursor's record, and those that belong with it. False for half a change at the end of a live trail. */
    boolean assemble() {
        transactions.accept(record, listener);
        if (joined) {
            joined = false;
            main = record;
            beforeRecord = null;
            joinFault = null;
            lobs = null;
        }
        return (!record.isContinued() && !isBeforeRecord(record) && !mayPrecedeLob()) || join();
    }

    long size() {
        return joined ? joinedBytes : record.length();
    }

    Position lastPosition() {
        return joined ? new Position(lastSeqno, lastRba) : main.position();
    }

    private static boolean isBeforeRecord(TrailRecord candidate) {
        return candidate.type().isSingleImageUpdate() && candidate.isBeforeImage();
    }

    private boolean mayPrecedeLob() {
        RecordType next = records.peekType();

        return (next == null || next == RecordType.LOB_FRAGMENT || next == RecordType.METADATA)
                && transactions.isOpen();
    }

    private boolean join() {
        joined = true;
        joinedBytes = 0;
        main = hold(firstHeld);
        if (isBeforeRecord(main) && peekInTransaction()) {
            if (isAfterRecordOf(main)) {
                transactions.accept(record, listener);
                beforeRecord = main;
                main = hold(secondHeld);
            } else {
                records.unread();
            }
        }
        if (Operation.of(main).hasRow()) {
            attachLobs();
        }
        if ((joinFault != null || (isBeforeRecord(main) && transactions.isOpen()))
                && records.hasEnded()
                && !transactions.isBehind(records)) {
            listener.problem(new Problem(
                    Problem.Kind.TORN_TAIL,
                    (beforeRecord == null ? main : beforeRecord).position(),
                    lastPosition(),
                    main.file() + " at RBA " + main.rba()
                            + ": the trail ends inside this change, which is normal while it is being written"));
            return false;
        }
        return true;
    }

    /** Copies the current record, and joins its continuations to the copy. */
    private TrailRecord hold(TrailRecord held) {
        held.copyFrom(record);
        take();
        for (boolean continued = held.isContinued(); continued; continued = record.isContinued()) {
            if (!peek()) {
                joinFault = "it is continued, and the rest of it is not there";
                break;
            }
            if (record.ioType() != held.ioType()
                    || record.isBeforeImage() != held.isBeforeImage()
                    || !sameTable(held)
                    || (record.startsTransaction() && (record.seqno() != held.seqno() || !held.startsTransaction()))) {
                records.unread();
                joinFault = "it is marked as continued, and the next record does not continue it";
                break;
            }
            transactions.acceptContinuation(record);
            take();
            if (!held.join(record)) {
                joinFault = "its continued records join to more than " + (TrailRecord.MAX_JOINED_BYTES >> 20)
                        + " MB, which is the limit";
            }
        }
        return held;
    }

    private boolean isAfterRecordOf(TrailRecord before) {
        RecordType type = record.type();
        return (type.isSingleImageUpdate() || type == RecordType.KEY_UPDATE || type == RecordType.KEY_UPDATE_32)
                && record.isAfterImage()
                && !record.startsTransaction()
                && record.table().hasSameShape(before.table());
    }

    /** A continuation's data doesn't tile alone, so behind damage only its index can be compared. */
    private boolean sameTable(TrailRecord held) {
        return record.table().name().equals(held.table().name())
                || (record.seqno() == held.seqno()
                        && record.tableIndex() >= 0
                        && record.tableIndex() == held.tableIndex());
    }

    private void attachLobs() {
        List<Position> positions = null;
        long count = 0;
        long bytes = 0;
        while (peekInTransaction()) {
            if (record.type() != RecordType.LOB_FRAGMENT || record.startsTransaction()) {
                records.unread();
                break;
            }
            transactions.accept(record, listener);
            take();
            positions = positions == null ? new ArrayList<>() : positions;
            if (count++ < Lobs.MAX_POSITIONS) {
                positions.add(record.position());
            }
            bytes += record.dataLength();
        }
        lobs = positions == null ? null : new Lobs(count, bytes, List.copyOf(positions));
    }

    private boolean peekInTransaction() {
        return transactions.isOpen() && peek();
    }

    /** Moves to the next record that is not a definition, unless records were lost on the way. */
    private boolean peek() {
        while (!transactions.isBehind(records) && records.next()) {
            if (transactions.isBehind(records)) {
                records.unread();
            } else if (record.type() == RecordType.METADATA && !record.takesPartInTransaction(true)) {
                listener.otherRecord(record);
            } else {
                return true;
            }
        }
        return false;
    }

    private void take() {
        lastSeqno = record.seqno();
        lastRba = record.rba();
        joinedBytes += record.length();
    }
}
