package io.ggtrail.format.record;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.file.Trail;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link MarkedRanges} of a trail. No record is known to mean a commit there, and rows don't name their
 * transaction, so a range lasts until every begin has had an abort. Its rows are abandoned only if it holds one begin,
 * one transaction and one abort that can be no other's.
 */
final class MarkerWalk {
    /** The range that the walk is in. */
    private static final class Stretch {
        Position from;
        int begins;
        boolean single = true;
        boolean hasRows;
        boolean lacksBegin;
        boolean startedByBegin;

        @Nullable
        String xid;

        @Nullable
        Position mixedFrom;

        Stretch(Position from) {
            this.from = from;
        }

        /** Whether the record names the transaction that an earlier one named. Another name means a second one. */
        boolean namesSameTransaction(TrailRecord record) {
            String named = record.ggsTokens().text(GgsTokens.XID);
            boolean same = named != null && named.equals(xid);
            single &= same || named == null || xid == null;
            xid = xid == null ? named : xid;
            return same;
        }

        void mixAt(TrailRecord record) {
            mixedFrom = requireNonNullElse(mixedFrom, record.position());
        }
    }

    private final MarkedRanges ranges = new MarkedRanges();
    private @Nullable Stretch stretch;

    /** The first place at which a begin may be lost: in a purged file, a missing one or damage. */
    private @Nullable Position lostFrom;

    // The transaction that TransInd describes.
    private Position lastStart = Position.START;
    private boolean open;
    private boolean onlyBegun;
    private boolean continued;

    private MarkerWalk() {}

    static MarkedRanges over(Trail trail) {
        MarkerWalk walk = new MarkerWalk();
        walk.lostFrom = trail.firstFile().seqno() > 0 ? Position.START : null;
        try (RecordCursor records = new RecordCursor(trail, walk::note)) {
            while (records.next()) {
                walk.see(records.record());
            }
        }
        walk.endStretch(Position.END);
        return walk.ranges;
    }

    private void note(Problem problem) {
        if (problem.hidesChanges()) {
            lostFrom = requireNonNullElse(lostFrom, problem.from());
            interrupt();
        }
    }

    private void interrupt() {
        open = false;
        continued = false;
        doubt();
    }

    private void doubt() {
        if (stretch != null && stretch.begins > 0) {
            stretch.single = false;
        }
    }

    private void see(TrailRecord record) {
        switch (record.type()) {
            case BEGIN -> begin(record);
            case PREPARED -> begun().namesSameTransaction(record);
            case ABORT -> abort(record);
            case RESTART_ABEND, RESTART_OK, RECOVERY_END -> interrupt();
            default -> {
                if (record.type() == RecordType.UNKNOWN) {
                    // It may be a commit.
                    doubt();
                }
                if (record.takesPartInTransaction(open)) {
                    row(record);
                }
            }
        }
    }

    private void begin(TrailRecord record) {
        if (stretch != null && stretch.begins == 0 && !open) {
            endStretch(record.position());
        }
        Stretch current = stretch != null ? stretch : new Stretch(open ? lastStart : record.position());
        current.single &= stretch == null && !open;
        stretch = current;
        current.begins++;
        current.startedByBegin = record.startsTransaction();
        current.namesSameTransaction(record);
        if (open) {
            current.mixAt(record);
        } else if (record.startsTransaction()) {
            lastStart = record.position();
            open = !record.endsTransaction();
            onlyBegun = true;
        }
    }

    private void abort(TrailRecord record) {
        Stretch current = begun();
        boolean named = current.namesSameTransaction(record);
        // Where a begin may be lost, the abort may be that transaction's.
        current.single &= named || lostFrom == null;
        current.begins--;
        open = false;
    }

    /** The stretch that a prepared or an abort belongs to. With no begin, it reaches back to where one may have been. */
    private Stretch begun() {
        Stretch current = stretch != null ? stretch : new Stretch(lastStart);
        stretch = current;
        if (current.begins == 0) {
            if (lostFrom != null && lostFrom.isBefore(current.from)) {
                current.from = lostFrom;
            }
            current.begins = 1;
            current.single = false;
            current.lacksBegin = true;
        }
        return current;
    }

    private void row(TrailRecord record) {
        boolean starts = record.startsTransaction() && !continued;
        if (starts && stretch != null && stretch.begins == 0) {
            endStretch(record.position());
        }
        if (stretch != null) {
            stretch.single &= stretch.begins > 0
                    && (stretch.hasRows ? !starts && (open || continued) : starts || stretch.startedByBegin);
            stretch.hasRows = true;
            stretch.namesSameTransaction(record);
            if (starts && open && !onlyBegun) {
                stretch.mixAt(record);
            }
        }
        if (starts) {
            lastStart = record.position();
        }
        open = !record.endsTransaction();
        onlyBegun = false;
        continued = record.isContinued();
    }

    private void endStretch(Position to) {
        if (stretch == null) {
            return;
        }
        TransactionState state =
                stretch.single && stretch.begins == 0 ? TransactionState.ABANDONED : TransactionState.UNKNOWN;
        ranges.add(new MarkedRanges.Range(stretch.from, to, state, stretch.lacksBegin));
        if (stretch.mixedFrom != null) {
            ranges.addMixed(stretch.mixedFrom, to);
        }
        stretch = null;
    }
}
