package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.Itinerary;
import io.ggtrail.format.internal.Route;
import io.ggtrail.format.internal.TrailIndex;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads a trail on every core, and delivers what it finds in trail order, in bounded memory. */
public final class TrailScan {
    /** Below this, starting threads takes longer than the reading. */
    private static final long SMALL_TRAIL = 256 << 10;

    private final Trail trail;
    private final Consumer<Problem> problems;
    private Range range = Range.ALL;
    private int threads = Runtime.getRuntime().availableProcessors();
    private LongConsumer progress = bytes -> {};

    /** {@code problems} is called on the thread that runs the scan, between the changes on either side. */
    public TrailScan(Trail trail, Consumer<Problem> problems) {
        this.trail = trail;
        this.problems = problems;
    }

    /** Files outside the range are not read, but for the start of a transaction that reaches into it. */
    public TrailScan within(Range positions) {
        range = positions;
        return this;
    }

    public Trail trail() {
        return trail;
    }

    public Range range() {
        return range;
    }

    /** A scan like this one that reports no problem, for a pass over what another pass reports on. */
    public TrailScan silently() {
        return new TrailScan(trail, problem -> {})
                .within(range)
                .threads(threads)
                .onProgress(progress);
    }

    public TrailScan threads(int count) {
        threads = count;
        return this;
    }

    /** A scan like this one whose problems also go to {@code listener}. */
    public TrailScan alsoReportingTo(Consumer<Problem> listener) {
        return new TrailScan(trail, problems.andThen(listener))
                .within(range)
                .threads(threads)
                .onProgress(progress);
    }

    /** Is told the uncompressed bytes read since it was last called. */
    public TrailScan onProgress(LongConsumer listener) {
        progress = listener;
        return this;
    }

    /** Gives {@code consumer} each selected change, and returns how many changes could not be judged. */
    public long forEach(Selection selection, Consumer<Change> consumer) {
        AtomicLong unjudged = new AtomicLong();
        run(() -> new Collecting(consumer) {
            @Override
            public Predicate<PlainChange> sieve(Table table) {
                return selection.sieve(table, selected -> false);
            }

            @Override
            public Interest interest() {
                return selection.interest();
            }

            @Override
            boolean wants(ChangeCursor change) {
                Verdict verdict = selection.test(change);
                if (verdict == Verdict.UNKNOWN) {
                    unjudged.incrementAndGet();
                }
                return verdict == Verdict.YES;
            }
        });
        return unjudged.get();
    }

    /** The changes that have a record at any of these positions, or span one, by their first positions. */
    public NavigableMap<Position, Change> changesAt(Collection<Position> positions) {
        NavigableMap<Position, Change> found = new TreeMap<>();
        NavigableSet<Position> wanted = new TreeSet<>(positions);
        if (!wanted.isEmpty()) {
            alsoReportingTo(problem -> {})
                    .within(new Range(wanted.first(), wanted.last()))
                    .run(() -> new Collecting(change -> found.put(change.firstPosition(), change)) {
                        /** No wanted position lies between the changes so far and this one. */
                        private Position next = Position.START;

                        @Override
                        public Predicate<PlainChange> sieve(Table table) {
                            return this::skim;
                        }

                        @Override
                        public Interest interest() {
                            return Interest.NOTHING.alsoNeeding(
                                    span -> requireNonNullElse(wanted.ceiling(span.from()), Position.END)
                                            .isBefore(span.to()));
                        }

                        private boolean skim(PlainChange change) {
                            return change.seqno() < next.seqno()
                                    || (change.seqno() == next.seqno() && change.rba() < next.rba());
                        }

                        @Override
                        boolean wants(ChangeCursor change) {
                            Position own = requireNonNullElse(wanted.ceiling(change.firstPosition()), Position.END);
                            next = requireNonNullElse(wanted.higher(change.lastPosition()), Position.END);
                            return !own.isAfter(change.lastPosition());
                        }
                    });
        }
        return found;
    }

    /** Fills and delivers batches. Returns whether it reached the end, which it does unless a batch stops it. */
    public boolean run(Supplier<? extends Batch> batches) {
        reportMissing(
                range.from().seqno(),
                Math.min(range.to().seqno(), trail.firstFile().seqno() - 1),
                !range.from().equals(Position.START));
        List<TrailFile> files = new ArrayList<>(trail.files());
        files.removeIf(file ->
                file.seqno() < range.from().seqno() || file.seqno() > range.to().seqno());
        Itinerary itinerary = new Itinerary(
                trail,
                files,
                range.from().rba() > 0,
                TrailIndex.of(trail).exists() ? batches.get().interest() : null);
        List<Lane> lanes = new ArrayList<>();
        long storedBytes = 0;
        long decompressor = 0;
        for (TrailFile file : files) {
            if (itinerary.spares(file)) {
                progress.accept(file.storedSize());
                continue;
            }
            boolean first = lanes.isEmpty();
            Route route = itinerary.routeThrough(file);
            lanes.add(new Lane(
                    range,
                    batches,
                    lane -> (first
                                    ? fromStart(file, lane).endingWith(file.seqno())
                                    : ChangeCursor.ofFile(trail, file, lane))
                            .along(route)));
            storedBytes += route == null || !file.isRandomAccess() ? file.storedSize() : route.bytes(file.storedSize());
            decompressor = Math.max(decompressor, file.decompressorBytes());
        }
        reportGapAtStart(lanes.isEmpty());
        // A lane may hold a second decompressor to look ahead, and there is one more lane than workers.
        long workers = decompressor == 0
                ? threads
                : Math.min(threads, Runtime.getRuntime().maxMemory() / (2 * decompressor) - 1);
        boolean ended;
        try {
            ended = (workers <= 1 || storedBytes < SMALL_TRAIL)
                    ? runSerially(lanes)
                    : runInParallel(lanes, (int) workers);
        } catch (InternalError fault) {
            throw new TrailException(fault);
        }
        if (ended) {
            reportMissing(
                    Math.max(range.from().seqno(), trail.lastFile().seqno() + 1),
                    range.to().seqno(),
                    !range.to().equals(Position.END));
        }
        return ended;
    }

    /** Reads to the end of the trail and then waits for more, calling {@code pause} each time that there is none. */
    public void follow(Supplier<? extends Batch> batches, Runnable pause) {
        TrailFile first = requireNonNullElse(trail.fileAtOrAfter(range.from().seqno()), trail.lastFile());
        reportMissing(range.from().seqno(), first.seqno() - 1, !range.from().equals(Position.START));
        Lane only = new Lane(
                range,
                batches,
                lane -> fromStart(first, lane).following(() -> {
                    lane.endBatch(null);
                    if (!lane.takeResults().stream().allMatch(this::deliver)) {
                        throw new CancellationException();
                    }
                    pause.run();
                }));
        only.following = true;
        try {
            runSerially(List.of(only));
        } catch (CancellationException enough) {
            // A batch asked to stop while the cursor was waiting.
        }
    }

    private ChangeCursor fromStart(TrailFile file, Lane lane) {
        Position start = new Position(file.seqno(), 0);
        return new ChangeCursor(
                trail, new Seek(trail).transactionStart(range.from().isAfter(start) ? range.from() : start), lane);
    }

    /** A range that starts in a gap: no cursor crosses that gap to report it. */
    private void reportGapAtStart(boolean noFiles) {
        long from = range.from().seqno();
        TrailFile next = trail.fileAtOrAfter(from);
        if (next != null && from > trail.firstFile().seqno()) {
            reportMissing(from, Math.min(range.to().seqno(), next.seqno() - 1), true);
        } else if (next == null && noFiles && range.to().equals(Position.END)) {
            reportMissing(from, from, true);
        }
    }

    private void reportMissing(long first, long last, boolean askedFor) {
        if (askedFor && first <= last) {
            problems.accept(Problem.gap(first, last));
        }
    }

    private boolean runSerially(List<Lane> lanes) {
        for (Lane lane : lanes) {
            try {
                for (boolean more = true; more; ) {
                    more = lane.step();
                    for (Lane.Result result : lane.takeResults()) {
                        if (!deliver(result)) {
                            return false;
                        }
                    }
                }
            } finally {
                lane.close();
            }
        }
        return true;
    }

    private boolean runInParallel(List<Lane> lanes, int workers) {
        try {
            return new Scheduler(lanes.iterator(), workers).run(this::deliver);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new TrailException("the scan was interrupted");
        }
    }

    private boolean deliver(Lane.Result result) {
        progress.accept(result.bytesRead());
        boolean more = result.batch().deliver();
        if (more && result.problem() != null) {
            problems.accept(result.problem());
        }
        return more;
    }
}
