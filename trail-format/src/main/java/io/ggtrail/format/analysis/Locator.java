package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.Span;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the start of a transaction, where a Replicat can be put. Of a transaction that was sent twice, it gives the first copy. */
public final class Locator {
    public static final int MAX_PLACES = 1000;

    private static final int MAX_SKIPPED_KEPT = 20;

    /**
     * Where a transaction starts.
     *
     * @param transaction its start, CSN and XID
     * @param time its commit time
     * @param effect {@link Effect#APPLIED}, unless it is cut short or out of order
     */
    public record Place(Transaction transaction, long time, Effect effect) {
        public Position position() {
            return transaction.start();
        }

        private boolean isCutShortCopyOf(Place whole) {
            return effect == Effect.HALF
                    && whole.effect == Effect.APPLIED
                    && transaction.xid() != null
                    && transaction.xid().equals(whole.transaction.xid())
                    && Objects.equals(transaction.csn(), whole.transaction.csn());
        }
    }

    /**
     * The places where a trail gets to a target.
     *
     * @param places one, unless the trail runs backwards; more than {@link #MAX_PLACES} if the search was given up
     * @param anyBelow whether some transaction is below the target
     * @param abandoned the first transaction that reaches the target and never committed
     * @param unjudged the transactions that don't tell, since they have no CSN
     * @param overlaps what was sent twice
     */
    public record Search(
            List<Place> places, boolean anyBelow, @Nullable Place abandoned, Tally unjudged, Overlaps overlaps) {}

    /**
     * What moving past a transaction leaves unapplied.
     *
     * @param next the transaction after it, if there is one yet
     * @param counts the changes by operation and table, without copies
     * @param first the first few of them
     * @param passed the runs of transactions that are passed because they are, or may be, copies
     * @param overlaps all that was sent twice
     */
    public record Skip(
            @Nullable Place next, Map<Kind, Long> counts, List<Change> first, Set<Overlap> passed, Overlaps overlaps) {
        /** A sort of change. */
        public record Kind(Operation operation, String table) {}
    }

    /** What a search is for. */
    public abstract static class Target {
        private Target() {}

        public static Target ofCsn(String typed) {
            return new OfCsn(Csn.parse(typed), null);
        }

        /** Many transactions share a second, and none of them is the target more than the others. */
        public static Target ofTime(Instant time) {
            long number = TrailTime.of(time);
            return new Threshold(change -> change.time() >= number, span -> span.mayHoldTime(number, number));
        }

        /** The first transaction that starts at the position or behind it. */
        public static Target from(Position position) {
            return new Threshold(
                    change -> change.seqno() > position.seqno()
                            || (change.seqno() == position.seqno() && change.rba() >= position.rba()),
                    span -> !position.isBefore(span.from()) && !position.isAfter(span.to()));
        }

        /** The first transaction that is not among that work, which must tell some CSN. */
        public static Target beyond(AppliedWork work) {
            Place next = work.next();
            String csn = work.csn() != null || next == null
                    ? work.csn()
                    : next.transaction().csn();
            if (csn == null) {
                throw new TrailException(
                        "no transaction at the checkpoint has a CSN, and a checkpoint is carried over by that");
            }
            return new OfCsn(csn, work.xids());
        }

        /** -1 if the transaction is below the target, 0 if it is the target and 1 beyond; null if it doesn't tell. */
        abstract @Nullable Integer compare(ChangeCursor change);

        abstract boolean comparesAs(PlainChange change, int order);

        abstract boolean mayLieIn(Span span);
    }

    private static final class Threshold extends Target {
        private final Predicate<Outline> reached;

        private final Predicate<Span> near;

        Threshold(Predicate<Outline> reached, Predicate<Span> near) {
            this.reached = reached;
            this.near = near;
        }

        @Override
        boolean mayLieIn(Span span) {
            return near.test(span);
        }

        @Override
        Integer compare(ChangeCursor change) {
            return reached.test(change) ? 1 : -1;
        }

        @Override
        boolean comparesAs(PlainChange change, int order) {
            return (reached.test(change) ? 1 : -1) == order;
        }
    }

    private static final class OfCsn extends Target {
        private final String csn;
        private final long number;

        /** The transactions with that CSN that are below the target; null if none is, and the CSN is the target. */
        private final @Nullable Set<@Nullable String> passed;

        OfCsn(String csn, @Nullable Set<@Nullable String> passed) {
            this.csn = csn;
            this.number = Csn.number(csn);
            this.passed = passed;
        }

        @Override
        boolean mayLieIn(Span span) {
            return span.mayHoldCsn(number, number);
        }

        @Override
        @Nullable
        Integer compare(ChangeCursor change) {
            String actual = change.csn();
            if (actual == null) {
                return null;
            }
            int order = Integer.signum(Csn.compareTyped(actual, csn));
            return order != 0 || passed == null ? order : passed.contains(change.xid()) ? -1 : 1;
        }

        @Override
        boolean comparesAs(PlainChange change, int order) {
            long actual = change.csnNumber();
            return (number | actual) >= 0 && Long.signum(actual - number) == order;
        }
    }

    private Locator() {}

    /** Reads the whole trail, since CSNs and times can go back anywhere. */
    public static Search find(TrailScan scan, Target target) {
        Turns turns = new Turns(target, Overlaps.NONE);
        Overlaps overlaps = Overlaps.during(scan, () -> turns.new Stretch());
        Turns settled = overlaps.isEmpty() ? turns : new Turns(target, overlaps);
        if (!overlaps.isEmpty()) {
            scan.silently().run(() -> settled.new Stretch());
        }
        return new Search(List.copyOf(settled.places), settled.anyBelow, settled.abandoned, settled.unjudged, overlaps);
    }

    /** The transaction after the one that holds the position. {@code problems} hears of those on the way to it. */
    public static Skip after(TrailScan scan, Position position, Consumer<Problem> problems) {
        Seek seek = new Seek(scan.trail());
        // A Replicat that stops at damage reports a position inside it. Any other must be a record's.
        if (!seek.isDamaged(position)) {
            seek.find(position);
        }
        Overlaps overlaps = Overlaps.find(scan.silently());
        Map<Skip.Kind, Long> counts = new LinkedHashMap<>();
        List<Change> first = new ArrayList<>();
        Set<Overlap> passed = new LinkedHashSet<>();
        TrailListener listener = problem -> {
            if (problem.to().isAfter(position)) {
                problems.accept(problem);
            }
        };
        try (ChangeCursor changes = new ChangeCursor(scan.trail(), seek.transactionStart(position), listener)) {
            while (changes.next()) {
                Effect effect = overlaps.effectOf(changes);
                boolean beyond = changes.transaction().start().isAfter(position);
                Overlap overlap = beyond ? overlaps.holding(changes) : null;
                if (overlap != null && (effect == Effect.COPY || overlap.mayRepeatUnseen())) {
                    passed.add(overlap);
                } else if (beyond
                        && changes.transaction().startSeen()
                        && effect != Effect.ABANDONED
                        && effect != Effect.HALF) {
                    return new Skip(
                            new Place(changes.transaction(), changes.time(), effect), counts, first, passed, overlaps);
                }
                // What lies before the position in its own transaction is skipped too, since that was rolled back.
                if (changes.endsTransaction() && changes.lastPosition().isBefore(position)) {
                    counts.clear();
                    first.clear();
                } else if (!beyond || (effect != Effect.ABANDONED && effect != Effect.COPY)) {
                    counts.merge(
                            new Skip.Kind(changes.operation(), changes.table().name()), 1L, Long::sum);
                    if (first.size() < MAX_SKIPPED_KEPT) {
                        first.add(Change.of(changes));
                    }
                }
            }
        }
        return new Skip(null, counts, first, passed, overlaps);
    }

    /** The transactions at which the trail goes from below the target to at or past it. */
    private static final class Turns {
        final List<Place> places = new ArrayList<>();
        final Tally unjudged = new Tally();

        @Nullable
        Place abandoned;

        boolean anyBelow;

        private final Target target;
        private final Overlaps overlaps;

        /** How the previous transaction compared. */
        private int order = -1;

        Turns(Target target, Overlaps overlaps) {
            this.target = target;
            this.overlaps = overlaps;
        }

        private void accept(Place place, int next) {
            if (place.effect == Effect.ABANDONED) {
                abandoned = requireNonNullElse(abandoned, place);
                return;
            }
            // The target itself is a place even behind higher ones.
            if (places.removeIf(half -> half.isCutShortCopyOf(place))
                    || (next >= 0 && order < 0)
                    || (next == 0 && order > 0)) {
                places.add(place);
            }
            order = next;
            anyBelow |= next < 0;
        }

        private final class Stretch implements Batch {
            private final List<Runnable> turns = new ArrayList<>();
            private final Tally ownUnjudged = new Tally();
            private long transaction = -1;
            private @Nullable Integer last;

            @Override
            public PlainChange.@Nullable TransactionSieve sieve(Table table) {
                return transaction < 0 ? null : this::skim;
            }

            /** Copies don't count as turns, so behind them any transaction may be one. */
            @Override
            public @Nullable Interest interest() {
                return overlaps.isEmpty() ? Interest.NOTHING.alsoNeeding(target::mayLieIn) : null;
            }

            private boolean skim(PlainChange change) {
                if (change.startsTransaction() && (last == null || !target.comparesAs(change, last))) {
                    return false;
                }
                transaction = change.transactionId();
                return true;
            }

            @Override
            public void add(ChangeCursor change) {
                if (change.transactionId() == transaction) {
                    return;
                }
                transaction = change.transactionId();
                if (!change.transaction().startSeen()) {
                    return;
                }
                Integer compared = target.compare(change);
                if (compared == null) {
                    ownUnjudged.add(change);
                } else if (last == null || !last.equals(compared)) {
                    turn(new Place(change.transaction(), change.time(), overlaps.effectOf(change)), compared);
                }
            }

            private void turn(Place place, int compared) {
                boolean counts = place.effect != Effect.COPY && place.effect != Effect.ABANDONED;
                if (counts || (place.effect == Effect.ABANDONED && compared >= 0)) {
                    turns.add(() -> accept(place, compared));
                }
                // Behind half a transaction, the next may be its whole copy.
                last = place.effect == Effect.HALF ? null : counts ? Integer.valueOf(compared) : last;
            }

            @Override
            public long weight() {
                return 200L * turns.size();
            }

            @Override
            public boolean deliver() {
                unjudged.addAll(ownUnjudged);
                turns.forEach(Runnable::run);
                return places.size() <= MAX_PLACES;
            }
        }
    }
}
