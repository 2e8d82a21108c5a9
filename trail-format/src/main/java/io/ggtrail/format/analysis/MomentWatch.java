package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.table.Table;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds where in a trail a moment lies, during a scan that has other work. */
final class MomentWatch {
    private final Moment moment;
    private @Nullable Position lastIncluded;
    private volatile @Nullable Change firstBeyond;

    MomentWatch(Moment moment) {
        this.moment = moment;
    }

    Batch watching(Batch inner) {
        return firstBeyond != null || moment.checkpoint() != null ? inner : new Stretch(inner);
    }

    /** After a scan of the whole trail. */
    Cut cut(Trail trail) {
        Position checkpoint = moment.checkpoint();
        if (checkpoint != null) {
            return new Cut(moment, checkpoint, checkpoint);
        }
        Change next = firstBeyond;
        return new Cut(
                moment,
                lastIncluded == null && moment.isJustBefore(trail, next) ? Position.START : lastIncluded,
                next == null ? Position.END : next.transaction().start());
    }

    /**
     * A moment's place in a trail. What is lost between the two positions may lie on either side of it.
     *
     * @param moment the moment
     * @param earliest the start of the last transaction that it includes; null if it lies before the trail's start
     * @param latest the start of the first transaction beyond it
     */
    record Cut(Moment moment, @Nullable Position earliest, Position latest) {}

    private final class Stretch implements Batch {
        private final Batch inner;
        private long seqno = -1;
        private long rba;
        private @Nullable Change beyond;

        Stretch(Batch inner) {
            this.inner = inner;
        }

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table table) {
            return PlainChange.alsoAtStarts(inner.sieve(table), this::skim);
        }

        @Override
        public @Nullable Interest interest() {
            Interest own = inner.interest();
            return own == null ? null : own.alsoNeeding(moment::mayLieIn);
        }

        private boolean skim(PlainChange change, Predicate<PlainChange> own) {
            if (beyond != null || !change.startsTransaction()) {
                return own.test(change);
            } else if (!moment.plainlyIncludes(change)) {
                return false;
            }
            seqno = change.seqno();
            rba = change.firstRba();
            return own.test(change);
        }

        @Override
        public void add(ChangeCursor change) {
            Boolean included = beyond == null ? moment.includes(change) : null;
            if (Boolean.TRUE.equals(included)) {
                seqno = change.transaction().start().seqno();
                rba = change.transaction().start().rba();
            } else if (included != null) {
                beyond = Change.of(change);
            }
            inner.add(change);
        }

        @Override
        public long weight() {
            return inner.weight();
        }

        @Override
        public boolean deliver() {
            if (firstBeyond == null) {
                lastIncluded = seqno < 0 ? lastIncluded : new Position(seqno, rba);
                firstBeyond = beyond;
            }
            return inner.deliver();
        }
    }
}
