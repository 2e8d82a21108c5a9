package io.ggtrail.format.analysis;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.scan.Span;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A point in the source's past, which takes in everything that was committed at it. */
public final class Moment {
    private final @Nullable String csn;

    /** The CSN as a number, or -1; or the time. */
    private final long number;

    private final @Nullable Position checkpoint;

    private Moment(@Nullable String csn, long number, @Nullable Position checkpoint) {
        this.csn = csn;
        this.number = number;
        this.checkpoint = checkpoint;
    }

    public static Moment ofTime(Instant time) {
        return new Moment(null, TrailTime.of(time), null);
    }

    public static Moment ofCsn(String typed) {
        String csn = Csn.parse(typed);
        return new Moment(csn, Csn.number(csn), null);
    }

    /** Where a Replicat stands; see {@link Checkpoints}. */
    public static Moment ofCheckpoint(Position position) {
        return new Moment(null, -1, position);
    }

    @Nullable
    Position checkpoint() {
        return checkpoint;
    }

    /** Null for a change that doesn't tell. */
    @Nullable
    Boolean includes(ChangeView change) {
        if (checkpoint != null) {
            return change.position().isBefore(checkpoint);
        } else if (csn == null) {
            return change.time() <= number;
        }
        String own = change.csn();
        return own == null ? null : Boolean.valueOf(Csn.compareTyped(own, csn) <= 0);
    }

    boolean mayLieIn(Span span) {
        return csn == null ? span.mayHoldTime(number, number) : span.mayHoldCsn(number, number);
    }

    /** False also where only the decoder can tell. */
    boolean plainlyIncludes(PlainChange change) {
        return csn == null ? change.time() <= number : change.csnNumber() >= 0 && change.csnNumber() <= number;
    }

    /** Whether nothing can have been committed between it and the start of a trail whose every change is later. */
    boolean isJustBefore(Trail trail, @Nullable Change first) {
        if (csn != null) {
            return trail.firstFile().seqno() == 0
                    && first != null
                    && number >= 0
                    && Csn.number(first.csn()) == number + 1;
        }
        try (RecordCursor records = new RecordCursor(trail, problem -> {})) {
            FileHeader header = records.fileHeader();
            return header != null && header.creationTime().orElse(Long.MAX_VALUE) <= number;
        }
    }
}
