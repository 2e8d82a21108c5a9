package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far a Replicat has come, in terms that hold in any trail of the same source.
 *
 * @param csn that of the last transaction that it applied; null if the trail at hand has none before the checkpoint
 * @param xids of the applied transactions with that CSN
 * @param next the first transaction behind the checkpoint that is no copy, if the trail has one
 */
public record AppliedWork(@Nullable String csn, Set<@Nullable String> xids, Locator.@Nullable Place next) {
    /** For a position that {@link Checkpoints} has settled. The scan should be of the whole trail. */
    public static AppliedWork at(TrailScan scan, Position checkpoint) {
        Locator.Search behind = Locator.find(scan, Locator.Target.from(checkpoint));
        Locator.Place next = behind.places().isEmpty() ? null : behind.places().get(0);
        Trail trail = scan.trail();
        // The end of the checkpoint's own file nearly always tells; else ever more files are read.
        for (long files = 0; ; files = 2 * files + 1) {
            long from = Math.max(trail.firstFile().seqno(), checkpoint.seqno() - files);
            Last last = new Last(behind.overlaps(), checkpoint);
            scan.silently().within(new Range(new Position(from, 0), checkpoint)).run(() -> last.new Stretch());
            if (last.sawAnotherCsn || from == trail.firstFile().seqno()) {
                return new AppliedWork(last.csn, Collections.unmodifiableSet(last.xids), next);
            }
        }
    }

    private static final class Last {
        final Set<@Nullable String> xids = new HashSet<>();

        @Nullable
        String csn;

        boolean sawAnotherCsn;
        private final Overlaps overlaps;
        private final Position checkpoint;

        Last(Overlaps overlaps, Position checkpoint) {
            this.overlaps = overlaps;
            this.checkpoint = checkpoint;
        }

        private void accept(Transaction transaction) {
            if (csn != null && Csn.compare(csn, requireNonNull(transaction.csn())) != 0) {
                sawAnotherCsn = true;
                xids.clear();
            }
            csn = transaction.csn();
            xids.add(transaction.xid());
        }

        private final class Stretch implements Batch {
            private final List<Transaction> applied = new ArrayList<>();

            @Override
            public void add(ChangeCursor change) {
                if (change.startsTransaction()
                        && change.csn() != null
                        && change.firstPosition().isBefore(checkpoint)) {
                    Effect effect = overlaps.effectOf(change);
                    if (effect == Effect.APPLIED || effect == Effect.HALF) {
                        applied.add(change.transaction());
                    }
                }
            }

            @Override
            public long weight() {
                return 200L * applied.size();
            }

            @Override
            public boolean deliver() {
                applied.forEach(Last.this::accept);
                return true;
            }
        }
    }
}
