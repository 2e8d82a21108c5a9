package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs every structural check, and passes each failure on in trail order. */
public final class Verification {
    /**
     * Something that is unusual and still sound.
     *
     * @param kind what
     * @param position where; null for what holds throughout the trail
     * @param detail see the kinds
     */
    public record Remark(Kind kind, @Nullable Position position, String detail) {
        /** The sorts of remark. */
        public enum Kind {
            /** The file's header has another sequence number, which is the detail. */
            RENAMED,
            /** A table has no definition, for the reason in the detail. */
            NO_DEFINITION,
            /** A transaction's first record is not there, for the reason in the detail. */
            NO_START,
            OPEN_TRANSACTION,
            ABANDONED_TRANSACTION,
            /** The detail is the IOType. */
            UNKNOWN_TYPE
        }
    }

    private static final int MAX_REMARKS = 100;

    private final Consumer<Problem> failures;
    private final Set<Remark> remarks = new LinkedHashSet<>();
    private final Overlaps overlaps;
    private long changes;
    private long otherRecords;

    /** Reads the trail. What the scan itself meets goes to its own listener. */
    public Verification(TrailScan scan, Consumer<Problem> failures) {
        this.failures = failures;
        Trail trail = scan.trail();
        for (TrailFile file : trail.files()) {
            try (RecordCursor start = new RecordCursor(trail, Bookmark.startOf(trail, file), problem -> {})) {
                FileHeader header = start.fileHeader();
                long stated = header == null ? file.seqno() : header.seqno().orElse(file.seqno());
                if (stated != file.seqno()) {
                    remarks.add(new Remark(Remark.Kind.RENAMED, new Position(file.seqno(), 0), Long.toString(stated)));
                }
            }
        }
        this.overlaps = Overlaps.during(scan, Stretch::new);
    }

    public long changes() {
        return changes;
    }

    public long otherRecords() {
        return otherRecords;
    }

    /** The first hundred. */
    public List<Remark> remarks() {
        return List.copyOf(remarks);
    }

    public Overlaps overlaps() {
        return overlaps;
    }

    private final class Stretch implements Batch {
        private final List<Problem> found = new ArrayList<>();
        private final Set<Remark> noted = new LinkedHashSet<>();
        private long changeCount;
        private long otherCount;
        private long lastTransaction = -1;
        private long seqno = -1;

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return this::skim;
        }

        private boolean skim(PlainChange change) {
            // The first change of a stretch tells of a transaction that began before it.
            if (changeCount == 0
                    || change.seqno() != seqno
                    || change.startsRemarkableTransaction()
                    || !change.isSound()) {
                return false;
            }
            changeCount++;
            lastTransaction = change.transactionId();
            return true;
        }

        @Override
        public void add(ChangeCursor change) {
            seqno = change.seqno();
            changeCount++;
            Fault fault = change.fault() != null ? change.fault() : change.tokenFault();
            String reason = fault != null ? fault.reason() : change.layoutFault();
            if (reason != null) {
                fail(
                        change.firstPosition(),
                        change.lastPosition(),
                        change.table().name(),
                        reason);
            } else if (!change.table().isDefined() && change.operation().hasRow()) {
                undefined(change);
            } else {
                checkLengths(change);
            }
            if (change.transactionId() != lastTransaction) {
                lastTransaction = change.transactionId();
                checkTransaction(change);
            }
        }

        private void checkLengths(ChangeCursor change) {
            Image before = change.before();
            Image after = change.after();
            for (Column column : change.table().columns()) {
                int length = Math.max(
                        before == null ? 0 : before.valueLength(column), after == null ? 0 : after.valueLength(column));
                if (length > column.longestValue()) {
                    found.add(new Problem(
                            Problem.Kind.OVERLONG,
                            change.position(),
                            change.lastPosition(),
                            "the record at " + change.position() + " ("
                                    + change.table().name() + ") has " + length + " bytes in " + column.name()
                                    + ", whose definition allows " + column.longestValue()));
                }
            }
        }

        private void undefined(ChangeCursor change) {
            String reason = requireNonNull(change.table().whyUndefined());
            if (change.table().hasName()) {
                noted.add(new Remark(Remark.Kind.NO_DEFINITION, null, reason));
            } else {
                fail(
                        change.firstPosition(),
                        change.lastPosition(),
                        "table index " + change.table().name().substring(1),
                        reason);
            }
        }

        private void checkTransaction(ChangeCursor change) {
            if (changeCount == 1
                    && !change.transaction().startSeen()
                    && change.firstPosition().equals(change.transaction().start())) {
                noted.add(new Remark(
                        Remark.Kind.NO_START,
                        change.position(),
                        requireNonNull(change.transaction().whyNoCsn())));
            }
            TransactionState state = change.state();
            if (state == TransactionState.OPEN) {
                noted.add(new Remark(
                        Remark.Kind.OPEN_TRANSACTION, change.transaction().start(), ""));
            } else if (state == TransactionState.ABANDONED) {
                noted.add(new Remark(
                        Remark.Kind.ABANDONED_TRANSACTION, change.transaction().start(), ""));
            }
        }

        @Override
        public void addOther(TrailRecord record) {
            otherCount++;
            String reason = record.type() == RecordType.METADATA ? record.metadataFault() : null;
            if (reason != null) {
                fail(record.position(), record.position(), "metadata", reason);
            } else if (record.type() == RecordType.UNKNOWN) {
                noted.add(new Remark(Remark.Kind.UNKNOWN_TYPE, null, Integer.toString(record.ioType())));
            }
        }

        private void fail(Position from, Position to, String subject, String reason) {
            found.add(new Problem(
                    Problem.Kind.DAMAGE, from, to, "the record at " + from + " (" + subject + "): " + reason));
        }

        @Override
        public long weight() {
            return 400L * found.size();
        }

        @Override
        public boolean deliver() {
            found.forEach(failures);
            noted.stream().limit(Math.max(0, MAX_REMARKS - remarks.size())).forEach(remarks::add);
            changes += changeCount;
            otherRecords += otherCount;
            return true;
        }
    }
}
