package io.ggtrail.cli.survey;

import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the start of a committed transaction, where a Replicat can be put. */
public final class Locator {
    private static final int MAX_PLACES = 1000;
    private static final int MAX_SKIPPED_SHOWN = 20;

    /**
     * Where a transaction starts.
     *
     * @param position its first record
     * @param csn its CSN
     * @param xid its XID
     * @param time its commit time
     */
    public record Place(
            Position position,
            @Nullable String csn,
            @Nullable String xid,
            long time) {
        static Place of(ChangeCursor change) {
            return new Place(change.transaction().start(), change.csn(), change.xid(), change.time());
        }
    }

    /**
     * What moving past a transaction leaves unapplied.
     *
     * @param next the transaction after it, if there is one yet
     * @param counts its changes by operation and table
     * @param first the first few of them
     */
    public record Skip(@Nullable Place next, Map<String, Long> counts, List<Change> first) {}

    /** Whether a transaction is at or past what was asked for; null if it doesn't tell. */
    public interface Target {
        @Nullable
        Boolean isReachedBy(@Nullable String csn, long time);
    }

    private final Trail trail;
    private final Report report;
    private final List<Place> places = new ArrayList<>();
    private boolean reached;
    private boolean anyBelow;

    public Locator(Trail trail, Report report) {
        this.trail = trail;
        this.report = report;
    }

    /** Every place where the trail goes from below the target to at or past it: one, unless it runs backwards. */
    public List<Place> find(Target target, TrailScan scan) {
        List<Place> firsts = firstOfEachFile();

        if (!ascend(firsts)) {
            report.note("the files' first CSNs or times do not ascend, so the whole trail was read");
            scan.run(() -> new Stretch(target, false));
        } else {
            int next = 0;
            while (next < firsts.size()
                    && !Boolean.TRUE.equals(target.isReachedBy(firsts.get(next).csn, firsts.get(next).time))) {
                next++;
            }
            Position from = next == 0 ? Position.START : firsts.get(next - 1).position;
            Position to = next == firsts.size() ? Position.END : firsts.get(next).position;
            scan.within(new Range(from, to)).run(() -> new Stretch(target, false));
            if (places.isEmpty() && next < firsts.size()) {
                scan.within(new Range(to, Position.END)).run(() -> new Stretch(target, true));
            }
        }
        if (!places.isEmpty() && !anyBelow && trail.firstFile().seqno() > 0) {
            report.note("this is the first whole transaction on disk; earlier ones that qualify may be in files before "
                    + trail.firstFile().seqno());
        }
        return places;
    }

    private List<Place> firstOfEachFile() {
        List<Place> firsts = new ArrayList<>();
        for (TrailFile file : trail.files()) {
            try (ChangeCursor changes = ChangeCursor.ofFile(trail, file, TrailListener.SILENT)) {
                boolean more = changes.next();
                while (more && !changes.transaction().startSeen()) {
                    more = changes.next();
                }
                if (more) {
                    firsts.add(Place.of(changes));
                }
            }
        }
        return firsts;
    }

    private static boolean ascend(List<Place> firsts) {
        for (int index = 1; index < firsts.size(); index++) {
            Place earlier = firsts.get(index - 1);
            Place later = firsts.get(index);
            if (later.time < earlier.time
                    || (later.csn != null && earlier.csn != null && Csn.compare(later.csn, earlier.csn) < 0)) {
                return false;
            }
        }
        return true;
    }

    /** The transaction after the one that holds the position. */
    public Skip after(Position position) {
        Seek seek = new Seek(trail);
        // A Replicat that stops at damage reports a position inside it. Any other must be a record's.
        if (!seek.isDamaged(position)) {
            seek.find(position);
        }
        Map<String, Long> counts = new LinkedHashMap<>();
        List<Change> first = new ArrayList<>();
        TrailListener listener = problem -> {
            if (problem.to().isAfter(position)) {
                report.accept(problem);
            }
        };
        try (ChangeCursor changes = new ChangeCursor(trail, seek.transactionStart(position), listener)) {
            while (changes.next()) {
                Transaction transaction = changes.transaction();
                if (transaction.start().isAfter(position)
                        && transaction.startSeen()
                        && changes.state() == TransactionState.COMMITTED) {
                    return new Skip(Place.of(changes), counts, first);
                }
                // What lies before the position in its own transaction is skipped too, since that was rolled back.
                if (changes.endsTransaction() && changes.lastPosition().isBefore(position)) {
                    counts.clear();
                    first.clear();
                } else if (!transaction.start().isAfter(position) || changes.state() == TransactionState.COMMITTED) {
                    counts.merge(changes.operation() + " " + changes.table().name(), 1L, Long::sum);
                    if (first.size() < MAX_SKIPPED_SHOWN) {
                        first.add(Change.of(changes));
                    }
                }
            }
        }
        return new Skip(null, counts, first);
    }

    /** Keeps only the transactions at which the answer to "reached?" changes. */
    private final class Stretch implements Batch {
        private record Turn(Place place, boolean reached) {}

        private final Target target;
        private final boolean firstOnly;
        private final List<Turn> turns = new ArrayList<>();
        private final Shortfalls shortfalls = new Shortfalls();
        private long transaction = -1;

        Stretch(Target target, boolean firstOnly) {
            this.target = target;
            this.firstOnly = firstOnly;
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
            Boolean answer = target.isReachedBy(change.csn(), change.time());
            if (answer == null) {
                shortfalls.addUnjudged(change);
            } else if ((turns.isEmpty() || turns.get(turns.size() - 1).reached != answer)
                    && change.state() == TransactionState.COMMITTED) {
                turns.add(new Turn(Place.of(change), answer));
            }
        }

        @Override
        public long weight() {
            return 200L * turns.size();
        }

        @Override
        public boolean deliver() {
            report.shortfalls().addAll(shortfalls, Position.END);
            for (Turn turn : turns) {
                if (turn.reached && !reached) {
                    places.add(turn.place);
                }
                reached = turn.reached;
                anyBelow |= !reached;
            }
            if (places.size() > MAX_PLACES) {
                report.incomplete("more than " + MAX_PLACES + " places qualify; the rest were not looked for");
            }
            return places.size() <= (firstOnly ? 0 : MAX_PLACES);
        }
    }
}
