package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.internal.Hashes;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the transactions whose CSNs a trail passes twice. One is a copy if an earlier one has its CSN, its XID and the
 * same changes; of a transaction that is cut short, the first two must do.
 */
final class CopySearch {
    /** At 64 bytes each. A resend of a whole day is a tenth of this. */
    private static final int MAX_TRANSACTIONS = 100_000_000;

    private static final int RBA_BITS = 40;

    /** A transaction, or its part in one stretch. */
    private static final class Sent {
        final Transaction transaction;
        final long time;
        final boolean passedTwice;
        final TransactionState state;
        long digest;

        Sent(ChangeCursor change, boolean passedTwice) {
            this.transaction = change.transaction();
            this.time = change.time();
            this.passedTwice = passedTwice;
            this.state = change.state();
        }
    }

    private final CsnWatch watch;
    private final long firstSeqno;

    /** Where each whole transaction was first sent: under the hash of its name, and under that of name and changes. */
    private final LongMap firstSent = new LongMap();

    private final List<Overlap> runs = new ArrayList<>();
    private boolean inRun;
    private @Nullable Sent pending;
    private @Nullable Sent newest;

    CopySearch(CsnWatch watch) {
        this.watch = watch;
        this.firstSeqno = watch.firstConcerned().seqno();
    }

    Overlaps run(Trail trail) {
        new TrailScan(trail, problem -> {})
                .within(new Range(watch.firstConcerned(), Position.END))
                .run(Stretch::new);
        classifyPending();
        return new Overlaps(runs);
    }

    private void classifyPending() {
        Sent sent = pending;
        pending = null;
        if (sent == null || sent.state == TransactionState.ABANDONED) {
            return;
        }
        Position firstCopy = sent.passedTwice && sent.transaction.xid() != null ? firstCopyOf(sent) : null;
        boolean late = firstCopy == null && isLate(sent);
        if (firstCopy != null || late) {
            addToRun(sent.transaction, firstCopy, late && watch.mayHaveMissed(sent.transaction));
        } else if (sent.transaction.csn() != null) {
            newest = sent;
        }
        inRun = firstCopy != null || late;
    }

    private @Nullable Position firstCopyOf(Sent sent) {
        long name = Hashes.add(Hashes.add(0, sent.transaction.csn()), sent.transaction.xid());
        boolean whole = sent.state == TransactionState.COMMITTED;
        long first = firstSent.get(whole ? Hashes.add(name, sent.digest) : name);
        if (first != LongMap.ABSENT) {
            return new Position(firstSeqno + (first >>> RBA_BITS), first & ((1L << RBA_BITS) - 1));
        }
        if (whole) {
            if (firstSent.size() >= 2 * MAX_TRANSACTIONS) {
                throw new TrailException(
                        TrailException.Kind.LIMIT,
                        sent.transaction.start(),
                        "the trail goes back over more than " + MAX_TRANSACTIONS + " transactions by "
                                + sent.transaction.start() + ", which is the limit; name fewer files");
            }
            Position start = sent.transaction.start();
            long packed = ((start.seqno() - firstSeqno) << RBA_BITS) | start.rba();
            firstSent.put(name, packed);
            firstSent.put(Hashes.add(name, sent.digest), packed);
        }
        return null;
    }

    /** A lower CSN with a later commit time is new work of a source that was restored or replaced. */
    private boolean isLate(Sent sent) {
        String csn = sent.transaction.csn();
        if (csn == null || newest == null) {
            return false;
        }
        int order = Csn.compare(csn, requireNonNull(newest.transaction.csn()));
        // One that shares the newest CSN may be the copy of a transaction that was lost just before it.
        return (order < 0 && sent.time <= newest.time)
                || (order == 0 && sent.passedTwice && watch.hasFirstCsnBehindLoss(newest.transaction));
    }

    private void addToRun(Transaction transaction, @Nullable Position firstCopy, boolean mayRepeatUnseen) {
        Overlap run = inRun ? runs.get(runs.size() - 1) : null;
        if (run != null
                && (run.firstCopy() == null) == (firstCopy == null)
                && run.mayRepeatUnseen() == mayRepeatUnseen) {
            runs.set(
                    runs.size() - 1,
                    new Overlap(run.first(), transaction, run.transactions() + 1, run.firstCopy(), mayRepeatUnseen));
        } else {
            runs.add(new Overlap(transaction, transaction, 1, firstCopy, mayRepeatUnseen));
        }
    }

    /** Of decoded values, since an Extract that was upgraded sends the same change as other bytes. */
    static long digest(ChangeView change) {
        long hash = Hashes.add(
                Hashes.add(0, change.table().name()), change.operation().name());
        for (Column column : change.table().columns()) {
            hash = Hashes.add(hash, change.value(column).text());
        }
        return Hashes.add(hash, change.ddl());
    }

    private final class Stretch implements Batch {
        private final List<Sent> parts = new ArrayList<>();
        private long transaction = -1;

        @Override
        public void add(ChangeCursor change) {
            if (change.transactionId() != transaction) {
                transaction = change.transactionId();
                String csn = change.csn();
                parts.add(new Sent(change, csn != null && watch.isPassedTwice(csn)));
            }
            Sent sent = parts.get(parts.size() - 1);
            sent.digest += sent.passedTwice ? digest(change) : 0;
        }

        @Override
        public long weight() {
            return 250L * parts.size();
        }

        @Override
        public boolean deliver() {
            for (Sent part : parts) {
                if (pending != null && pending.transaction.start().equals(part.transaction.start())) {
                    pending.digest += part.digest;
                } else if (part.transaction.start().isAfter(watch.lastConcerned())) {
                    return false;
                } else {
                    classifyPending();
                    pending = part;
                }
            }
            return true;
        }
    }
}
