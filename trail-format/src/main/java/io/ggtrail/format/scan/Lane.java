package io.ggtrail.format.scan;

import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.record.TrailRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the trail with its own cursor: a file's transactions, or a part split off for an idle worker. The worker
 * that holds it steps it; the scheduler's lock guards the fields that are not private.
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
    /** Short enough for its output to wait its turn in memory. Work with little output gets longer splits. */
    private static final long HEAVY_SPLIT_BYTES = 1 << 20;

    /** Stands for a problem and its batch's bookkeeping, so that a flood of damage holds the workers back too. */
    private static final long RESULT_WEIGHT = 4096;

    final Deque<Result> waiting = new ArrayDeque<>();
    long waitingWeight;
    boolean busy;
    boolean finished;
    boolean shared;
    boolean following;

    private final Range range;
    private final Supplier<? extends Batch> batches;
    private final Function<Lane, ChangeCursor> opener;
    private final boolean splittable;
    private final List<Result> results = new ArrayList<>();
    private @Nullable ChangeCursor cursor;
    private @Nullable Batch batch;
    private long bytesRead;

    /** The lane that this one was split from, or itself. */
    private Lane origin = this;

    private volatile boolean heavy;

    Lane(Range range, Supplier<? extends Batch> batches, boolean splittable, Function<Lane, ChangeCursor> opener) {
        this.range = range;
        this.batches = batches;
        this.splittable = splittable;
        this.opener = opener;
    }

    boolean isSplittable() {
        return splittable;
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

    /** Passes the next part, and returns a lane that reads it. */
    Lane split() {
        ChangeCursor changes = cursor();
        Lane part = new Lane(range, batches, false, opener);
        part.origin = this;
        part.cursor = changes.split(heavy ? HEAVY_SPLIT_BYTES : STEP_BYTES / 2, part);
        return part;
    }

    boolean isExhausted() {
        return cursor().isExhausted() || range.endsBefore(cursor());
    }

    List<Result> takeResults() {
        List<Result> taken = List.copyOf(results);
        results.clear();
        return taken;
    }

    void endBatch(@Nullable Problem problem) {
        Batch full = batch();
        origin.heavy = full.weight() > bytesRead / 4;
        results.add(new Result(full, full.weight() + RESULT_WEIGHT, bytesRead, problem));
        batch = null;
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

    private ChangeCursor cursor() {
        if (cursor == null) {
            cursor = opener.apply(this);
        }
        return cursor;
    }

    void close() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
