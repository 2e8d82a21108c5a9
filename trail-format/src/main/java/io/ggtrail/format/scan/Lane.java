package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.internal.Splitter;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the trail with its own cursor: a file's transactions, or a part of them. The worker that holds it steps
 * it; the scheduler's lock guards the fields that are not private.
 */
final class Lane implements TrailListener {
    /** A full batch, with the problem that ended it if one did. */
    record Result(
            Batch batch,
            long weight,
            long bytesRead,
            @Nullable Problem problem) {}

    private static final long STEP_BYTES = 8 << 20;
    private static final long STEP_WEIGHT = 256 << 10;
    private static final int PART_BYTES = 8 << 20;

    /** Short enough for its output to wait its turn in memory. */
    private static final int HEAVY_PART_BYTES = 1 << 20;

    /** Stands for a problem and its batch's bookkeeping, so that a flood of damage holds the workers back too. */
    private static final long RESULT_WEIGHT = 4096;

    final Deque<Result> waiting = new ArrayDeque<>();
    long waitingWeight;
    boolean busy;
    boolean finished;
    boolean following;

    /** Set while the file is shared among workers. */
    @Nullable
    Splitter splitter;

    /** The parts that wait for their cursors, in order. */
    final Deque<Lane> unstarted = new ArrayDeque<>();

    private final Range range;
    private final Supplier<? extends Batch> batches;
    private final Function<Lane, ChangeCursor> opener;
    private final List<Result> results = new ArrayList<>();

    private Splitter.@Nullable Part part;
    private @Nullable ChangeCursor cursor;
    private @Nullable Batch batch;
    private @Nullable Function<Table, @Nullable Predicate<PlainChange>> sieves;
    private long bytesRead;

    /** The lane that this one is a part of, or itself. */
    private Lane origin = this;

    private volatile boolean heavy;

    Lane(Range range, Supplier<? extends Batch> batches, Function<Lane, ChangeCursor> opener) {
        this.range = range;
        this.batches = batches;
        this.opener = opener;
    }

    /** Reads on for a while, and returns whether there is more. */
    boolean step() {
        ChangeCursor changes = cursor();
        boolean more = true;
        while (more && bytesRead < STEP_BYTES && results.isEmpty() && batch().weight() < STEP_WEIGHT) {
            more = readSome(changes);
        }
        endBatch(null);
        return more;
    }

    /** A call of its own, so that the compiler has it ready early and not only by replacing a running loop. */
    private boolean readSome(ChangeCursor changes) {
        boolean bounded = !range.isAll();
        long until = bytesRead + (16 << 10);
        do {
            long skimmed = following ? 0 : changes.skim(sieves(), range.to());
            bytesRead += skimmed;
            if (!changes.next() || (bounded && range.endsBefore(changes))) {
                return false;
            }
            bytesRead += changes.size();
            if (following) {
                // Waiting for the transaction's end delivers the batch, so that must not happen inside it.
                changes.state();
            }
            if (!bounded || range.holds(changes)) {
                batch().add(changes);
            }
        } while (bytesRead < until && results.isEmpty());
        return true;
    }

    private Function<Table, @Nullable Predicate<PlainChange>> sieves() {
        if (sieves == null) {
            Batch current = batch();
            sieves = range.from().rba() == 0 ? current::sieve : table -> fromStartOfRange(current.sieve(table));
        }
        return sieves;
    }

    private @Nullable Predicate<PlainChange> fromStartOfRange(@Nullable Predicate<PlainChange> sieve) {
        return sieve == null ? null : change -> range.startsAfter(change) || sieve.test(change);
    }

    /** Starts to share the rest of its file, if it is under way in one that can be. */
    void share() {
        splitter = cursor == null || part != null ? null : cursor.splitter(range.to());
    }

    boolean hasPart() {
        return splitter != null && splitter.hasPart(PART_BYTES);
    }

    Lane nextPart() {
        Splitter.Part next = requireNonNull(splitter).nextPart(heavy ? HEAVY_PART_BYTES : PART_BYTES);
        Lane lane = new Lane(range, batches, next::handOver);
        lane.part = next;
        lane.origin = this;
        unstarted.add(lane);
        return lane;
    }

    /** The lane whose part this is, if it has yet to get its cursor from there. */
    @Nullable
    Lane awaitedOrigin() {
        return part != null && cursor == null ? origin : null;
    }

    void survey() {
        requireNonNull(part).survey();
    }

    List<Result> takeResults() {
        List<Result> taken = List.copyOf(results);
        results.clear();
        return taken;
    }

    void endBatch(@Nullable Problem problem) {
        Batch full = batch();
        if (bytesRead > 0) {
            origin.heavy = full.weight() > bytesRead / 4;
        }
        results.add(new Result(full, full.weight() + RESULT_WEIGHT, bytesRead, problem));
        batch = null;
        sieves = null;
        bytesRead = 0;
    }

    @Override
    public void problem(Problem problem) {
        if (range.touches(problem)) {
            endBatch(problem);
        }
    }

    @Override
    public void otherRecord(TrailRecord record) {
        if (range.holds(record.position())) {
            batch().addOther(record);
        }
    }

    private Batch batch() {
        if (batch == null) {
            batch = batches.get();
        }
        return batch;
    }

    ChangeCursor cursor() {
        if (cursor == null) {
            cursor = opener.apply(this);
        }
        return cursor;
    }

    @SuppressWarnings("try")
    void close() {
        try (Splitter.Part own = part;
                ChangeCursor changes = cursor) {
            cursor = null;
        }
    }
}
