package io.ggtrail.format.record;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.internal.Interleaved;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What begin, prepared and abort records (markers) say of a trail's rows. A begin may lie any number of files before a
 * row, so that takes a walk over the whole trail, which is made only once a marker has been seen. The readers of a trail
 * share one of these, on any threads.
 */
final class Interleaving implements Interleaved {
    private final Trail trail;
    private final MarkerProbe probe;

    /** The files whose readers were told that there is no marker. */
    private final NavigableSet<Long> cleared = new TreeSet<>();

    private volatile boolean marked;
    private volatile @Nullable MarkedRanges ranges;

    private Interleaving(Trail trail) {
        this.trail = trail;
        this.probe = new MarkerProbe(trail);
    }

    static Interleaving of(Trail trail) {
        return trail.shared(Interleaving.class, Interleaving::new);
    }

    /** For the same trail after it has grown. */
    Interleaving continuedIn(Trail refreshed) {
        Interleaving next = of(refreshed);
        if (marked) {
            next.markerSeen();
        }
        return next;
    }

    void markerSeen() {
        if (!marked) {
            synchronized (this) {
                marked = true;
            }
        }
    }

    @Override
    public boolean isMarked() {
        return marked;
    }

    @Override
    public synchronized void enter(long seqno) {
        if (!marked && probe.findsMarkerNear(seqno)) {
            marked = true;
        } else if (!marked) {
            cleared.add(seqno);
        }
    }

    @Override
    public @Nullable TransactionState stateAt(long seqno, long rba) {
        MarkedRanges.Range range = marked ? ranges().at(new Position(seqno, rba)) : null;
        return range == null ? null : range.state();
    }

    @Override
    public boolean mixesAt(long seqno, long rba) {
        return marked && ranges().mixesAt(new Position(seqno, rba));
    }

    @Override
    public synchronized @Nullable Problem seenTooLate(TrailRecord marker) {
        MarkedRanges.Range range = cleared.isEmpty() ? null : ranges().at(marker.position());
        Long seqno = range == null ? null : cleared.ceiling(range.from().seqno() + (range.lacksBegin() ? 0 : 1));
        if (range == null || seqno == null || seqno > range.to().seqno()) {
            return null;
        }
        return new Problem(
                Problem.Kind.DAMAGE,
                range.from(),
                range.to(),
                "transactions interleave from " + range.from() + " on, which showed only after file " + seqno
                        + " was begun: changes given as committed from there on may never have committed");
    }

    private MarkedRanges ranges() {
        MarkedRanges known = ranges;
        return known != null ? known : walk();
    }

    private synchronized MarkedRanges walk() {
        MarkedRanges known = ranges;
        if (known == null) {
            known = MarkerWalk.over(trail);
            ranges = known;
        }
        return known;
    }
}
