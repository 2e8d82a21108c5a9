package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Widens a selection to every change of the transactions in which it has one. */
public final class WholeTransactions {
    /** At 32 bytes each. */
    private static final int MAX_TRANSACTIONS = 50_000_000;

    private static final int MOST_XIDS = 100;

    private final LongMap ids = new LongMap();
    private final Set<@Nullable String> xids = new HashSet<>();
    private final Selection narrow;
    private final long limit;
    private final Consumer<Change> doubtful;
    private long matches;
    private @Nullable Position first;
    private Position last = Position.START;

    /** Only the first {@code limit} matches count. {@code doubtful} gets the changes that could not be judged. */
    public WholeTransactions(Selection narrow, long limit, Consumer<Change> doubtful) {
        this.narrow = narrow;
        this.limit = limit;
        this.doubtful = doubtful;
    }

    /** Finds the transactions, and returns whether it read to the end of the scan's range. */
    public boolean find(TrailScan scan) {
        return scan.run(Stretch::new);
    }

    public Selection selection() {
        Selection whole = new Selection().transactions(ids);
        // The XIDs say nothing more, but an index can find them.
        if (xids.size() <= MOST_XIDS && !xids.contains(null)) {
            xids.forEach(xid -> whole.xid(requireNonNull(xid)));
        }
        return whole;
    }

    /** From the start of the first transaction to the end of the last; null if there is none. */
    public @Nullable Range range(Trail trail) {
        if (first == null) {
            return null;
        }
        try (ChangeCursor changes =
                new ChangeCursor(trail, new Seek(trail).transactionStart(last), TrailListener.SILENT)) {
            Position end = last;
            for (boolean more = changes.advanceTo(last);
                    more && ids.contains(changes.transactionId());
                    more = changes.next()) {
                end = changes.lastPosition();
            }
            return new Range(first, end);
        }
    }

    private record Match(long id, Transaction transaction, Position position) {}

    private final class Stretch implements Batch {
        private final List<Match> found = new ArrayList<>();
        private final List<Change> unjudged = new ArrayList<>();
        private long weight;

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return narrow.sieve(table, selected -> false);
        }

        @Override
        public Interest interest() {
            return narrow.interest();
        }

        @Override
        public void add(ChangeCursor change) {
            Verdict verdict = narrow.test(change);
            if (verdict == Verdict.YES) {
                found.add(new Match(change.transactionId(), change.transaction(), change.position()));
                weight += 100;
            } else if (verdict == Verdict.UNKNOWN) {
                unjudged.add(Change.of(change));
                weight += unjudged.get(unjudged.size() - 1).weight();
            }
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public boolean deliver() {
            for (Match match : found.subList(0, (int) Math.min(found.size(), limit - matches))) {
                ids.put(match.id, 0);
                first = requireNonNullElse(first, match.transaction.start());
                if (xids.size() <= MOST_XIDS) {
                    xids.add(match.transaction.xid());
                }
                last = match.position;
                matches++;
            }
            if (ids.size() > MAX_TRANSACTIONS) {
                throw new TrailException(
                        TrailException.Kind.LIMIT,
                        last,
                        "more than " + MAX_TRANSACTIONS + " transactions match, which is the limit for whole ones");
            }
            unjudged.stream()
                    .filter(change -> matches < limit || change.position().isBefore(last))
                    .forEach(doubtful);
            return matches < limit;
        }
    }
}
