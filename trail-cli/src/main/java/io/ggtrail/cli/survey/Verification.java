package io.ggtrail.cli.survey;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Fault;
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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Runs every structural check, and passes each failure on in trail order. */
public final class Verification {
    private static final int MAX_NOTES = 100;

    private final Consumer<Problem> failures;
    private final Set<String> notes = new LinkedHashSet<>();
    private long changes;
    private long otherRecords;

    public Verification(Consumer<Problem> failures) {
        this.failures = failures;
    }

    public void run(Trail trail, TrailScan scan) {
        for (TrailFile file : trail.files()) {
            try (RecordCursor start = new RecordCursor(trail, Bookmark.startOf(trail, file), problem -> {})) {
                FileHeader header = start.fileHeader();
                long stated = header == null ? file.seqno() : header.seqno().orElse(file.seqno());
                if (stated != file.seqno()) {
                    notes.add(file + " was renamed: its header has sequence number " + stated);
                }
            }
        }
        scan.run(Stretch::new);
    }

    public long changes() {
        return changes;
    }

    public long otherRecords() {
        return otherRecords;
    }

    /** What is unusual and still sound. */
    public Set<String> notes() {
        return notes;
    }

    private final class Stretch implements Batch {
        private final List<Problem> found = new ArrayList<>();
        private final Set<String> remarks = new LinkedHashSet<>();
        private long changeCount;
        private long otherCount;
        private long lastTransaction = -1;

        @Override
        public void add(ChangeCursor change) {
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
            }
            if (change.transactionId() != lastTransaction) {
                lastTransaction = change.transactionId();
                checkTransaction(change);
            }
        }

        private void undefined(ChangeCursor change) {
            String reason = requireNonNull(change.table().whyUndefined());
            if (change.table().hasName()) {
                remarks.add("columns were not checked against a definition: " + reason);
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
                remarks.add("the change at " + change.position() + " has no CSN: "
                        + change.transaction().whyNoCsn());
            }
            TransactionState state = change.state();
            if (state == TransactionState.OPEN) {
                remarks.add("the trail ends inside the transaction that began at "
                        + change.transaction().start() + ", which is normal while it is being written");
            } else if (state == TransactionState.ABANDONED) {
                remarks.add("a restart cut off the transaction that began at "
                        + change.transaction().start());
            }
        }

        @Override
        public void addOther(TrailRecord record) {
            otherCount++;
            String reason = record.type() == RecordType.METADATA ? record.metadataFault() : null;
            if (reason != null) {
                fail(record.position(), record.position(), "metadata", reason);
            } else if (record.type() == RecordType.UNKNOWN) {
                remarks.add("records of unknown type " + record.ioType() + " were checked as frames only");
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
            remarks.stream().limit(Math.max(0, MAX_NOTES - notes.size())).forEach(notes::add);
            changes += changeCount;
            otherRecords += otherCount;
            return true;
        }
    }
}
