package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the spans of CSNs that a trail passes more than once, in memory that doesn't grow with a trail that ascends. */
final class CsnWatch {
    /** From the lowest CSN of each span to its highest. */
    private final NavigableMap<String, String> spans = new TreeMap<>(Csn::compare);

    /** For each stretch, where it starts, by the highest CSN up to its end. */
    private final NavigableMap<String, Position> stretches = new TreeMap<>(Csn::compare);

    private final HighWater highWater = new HighWater();
    private @Nullable Transaction previous;
    private boolean previousWentBack;
    private @Nullable String firstCsn;
    private Position lastInSpan = Position.START;
    private Position firstLoss = Position.END;

    /** The first CSN behind each loss, and where it is. A transaction that was lost there may share it. */
    private final Map<String, Position> behindLosses = new HashMap<>();

    private boolean lossPending;

    /** {@code purged} says whether files before the first one may have existed. */
    CsnWatch(boolean purged) {
        this.lossPending = purged;
    }

    Batch watching(Batch inner) {
        return new Stretch(inner);
    }

    void note(Problem problem) {
        lossPending |= problem.breaksHistory();
        if (problem.breaksHistory() && problem.from().isBefore(firstLoss)) {
            firstLoss = problem.from();
        }
    }

    boolean sawCsnsGoBack() {
        return !spans.isEmpty();
    }

    boolean isPassedTwice(String csn) {
        Map.Entry<String, String> span = spans.floorEntry(csn);
        return span != null && Csn.compare(csn, span.getValue()) <= 0;
    }

    /** The start of a transaction that no CSN of a span, and no higher one, comes before. */
    Position firstConcerned() {
        // The stretch before the one that is known to get there may end in transactions that were skimmed.
        return requireNonNullElse(stretches.lowerEntry(spans.firstKey()), stretches.firstEntry())
                .getValue();
    }

    Position lastConcerned() {
        return lastInSpan;
    }

    /** Whether an earlier copy of the transaction could lie before the trail's start, or in a part that is lost. */
    boolean mayHaveMissed(Transaction transaction) {
        return !firstLoss.isAfter(transaction.start()) || Csn.compare(csn(transaction), requireNonNull(firstCsn)) <= 0;
    }

    /** Whether the transaction lies behind a loss, and has the first CSN there. */
    boolean hasFirstCsnBehindLoss(Transaction transaction) {
        return !transaction.start().isBefore(behindLosses.getOrDefault(csn(transaction), Position.END));
    }

    /** The transactions that a stretch left out between this one and the previous ascend from that one to this. */
    private void accept(Transaction transaction) {
        Transaction before = previous;
        if (before != null && before.start().equals(transaction.start())) {
            return;
        }
        String csn = csn(transaction);
        String highest = requireNonNullElse(highWater.csn(), csn);
        if (before != null && previousWentBack && Csn.compare(csn(before), csn) < 0) {
            addSpan(csn(before), Csn.compare(csn, highest) < 0 ? csn : highest, transaction.start());
        }
        previousWentBack = !highWater.advance(transaction);
        if (previousWentBack) {
            addSpan(csn, csn, transaction.start());
        }
        if (lossPending) {
            lossPending = false;
            behindLosses.putIfAbsent(csn, transaction.start());
        }
        previous = transaction;
        firstCsn = requireNonNullElse(firstCsn, csn);
    }

    private void addSpan(String low, String high, Position reached) {
        String from = isPassedTwice(low) ? spans.floorKey(low) : low;
        String to = isPassedTwice(high) ? requireNonNull(spans.floorEntry(high)).getValue() : high;
        spans.subMap(from, true, to, true).clear();
        spans.put(from, to);
        lastInSpan = reached;
    }

    private static String csn(Transaction transaction) {
        return requireNonNull(transaction.csn());
    }

    /** Keeps the ends of each run of transactions whose CSNs strictly ascend. */
    private final class Stretch implements Batch {
        private final Batch inner;
        private final List<Transaction> kept = new ArrayList<>();
        private long transaction = -1;

        private boolean ascending;
        private boolean endsSkimmed;

        Stretch(Batch inner) {
            this.inner = inner;
        }

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table table) {
            Predicate<PlainChange> own = inner.sieve(table);
            return transaction < 0 ? null : PlainChange.alsoAtStarts(own, this::skim);
        }

        @Override
        public @Nullable Interest interest() {
            return inner.interest();
        }

        private boolean skim(PlainChange change, Predicate<PlainChange> own) {
            boolean starts = change.startsTransaction();
            if ((starts && (kept.isEmpty() || change.startsRemarkableTransaction())) || !own.test(change)) {
                return false;
            }
            endsSkimmed |= starts;
            transaction = change.transactionId();
            return true;
        }

        @Override
        public void add(ChangeCursor change) {
            if (change.transactionId() != transaction) {
                transaction = change.transactionId();
                endsSkimmed = false;
                keep(change.transaction());
            }
            inner.add(change);
        }

        private void keep(Transaction next) {
            if (next.csn() == null) {
                return;
            }
            boolean ascends = !kept.isEmpty() && Csn.compare(csn(kept.get(kept.size() - 1)), csn(next)) < 0;
            if (ascends && ascending) {
                kept.remove(kept.size() - 1);
            }
            kept.add(next);
            ascending = ascends;
        }

        @Override
        public void addOther(TrailRecord record) {
            inner.addOther(record);
        }

        @Override
        public long weight() {
            return inner.weight() + 200L * kept.size();
        }

        @Override
        public boolean deliver() {

            kept.forEach(CsnWatch.this::accept);
            if (endsSkimmed && previousWentBack) {
                // The scan may end here, without showing how far the CSNs climbed again.
                addSpan(csn(requireNonNull(previous)), requireNonNull(highWater.csn()), Position.END);
            }
            if (!kept.isEmpty()) {
                stretches.putIfAbsent(
                        requireNonNull(highWater.csn()), kept.get(0).start());
            }
            return inner.deliver();
        }
    }
}
