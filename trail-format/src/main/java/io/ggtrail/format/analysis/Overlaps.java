package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.TrailScan;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The transactions that a repositioned Extract or pump sent again, and so which changes took effect. Immutable. */
public final class Overlaps {
    public static final Overlaps NONE = new Overlaps(List.of());

    private final NavigableMap<Position, Overlap> byStart = new TreeMap<>();

    Overlaps(List<Overlap> runs) {
        runs.forEach(run -> byStart.put(run.first().start(), run));
    }

    /** Reads the scan's range for nothing else. */
    public static Overlaps find(TrailScan scan) {
        return during(scan, () -> Batch.NOTHING);
    }

    /** Runs the scan with these batches, and watches it. Only a trail whose CSNs go back is read again, in part. */
    public static Overlaps during(TrailScan scan, Supplier<? extends Batch> batches) {
        CsnWatch watch = new CsnWatch(scan.trail().firstFile().seqno() > 0);
        scan.alsoReportingTo(watch::note).run(() -> watch.watching(batches.get()));
        return watch.sawCsnsGoBack() ? new CopySearch(watch).run(scan.trail()) : NONE;
    }

    public boolean isEmpty() {
        return byStart.isEmpty();
    }

    /** In trail order. */
    public List<Overlap> runs() {
        return List.copyOf(byStart.values());
    }

    /** The run that holds the change's transaction, if one does. */
    public @Nullable Overlap holding(ChangeView change) {
        if (isEmpty()) {
            return null;
        }
        Position start = change.transaction().start();
        Map.Entry<Position, Overlap> run = byStart.floorEntry(start);
        return run == null || start.isAfter(run.getValue().last().start()) ? null : run.getValue();
    }

    public Effect effectOf(ChangeView change) {
        TransactionState state = change.state();
        if (state == TransactionState.ABANDONED) {
            return Effect.ABANDONED;
        }
        Overlap overlap = holding(change);
        if (overlap != null) {
            return overlap.firstCopy() != null ? Effect.COPY : Effect.LATE;
        }
        if (state == TransactionState.UNKNOWN || !change.transaction().startSeen()) {
            return Effect.HALF;
        }
        return state == TransactionState.OPEN ? Effect.OPEN : Effect.APPLIED;
    }
}
