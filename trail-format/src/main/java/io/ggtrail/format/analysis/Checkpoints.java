package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.TransactionState;

/** Checks that a position can be a Replicat's checkpoint: the start of a transaction, or the end of a file. */
public final class Checkpoints {
    private Checkpoints() {}

    /**
     * The place before which everything is applied. That is the position itself, unless a transaction goes on from one
     * file to the next there. Throws a {@link TrailException} if the trail doesn't bear the position out.
     */
    public static Position settle(Trail trail, Position position) {
        Seek seek = new Seek(trail);
        long end = seek.endOfRecordsUpTo(position);
        if (position.rba() > end) {
            throw new TrailException(
                    TrailException.Kind.NOT_THERE,
                    position,
                    "the checkpoint " + position + " lies beyond this copy of "
                            + trail.requireFile(position.seqno()) + ", whose records end at RBA " + end
                            + "; copy the file again now that the Replicat is stopped");
        }
        if (position.rba() != end && position.rba() != 0) {
            seek.find(position);
        }
        try (ChangeCursor changes = new ChangeCursor(trail, seek.transactionStart(position), TrailListener.SILENT)) {
            Position unfinished = null;
            boolean betweenFiles = true;
            while (changes.next() && changes.firstPosition().isBefore(position)) {
                boolean goesOn =
                        !changes.endsTransaction() || !changes.lastPosition().isBefore(position);
                unfinished = goesOn && changes.state() != TransactionState.ABANDONED
                        ? changes.transaction().start()
                        : null;
                betweenFiles = changes.seqno() < position.seqno() || position.rba() == end;
            }
            if (unfinished != null && !betweenFiles) {
                throw new TrailException(
                        TrailException.Kind.BAD_INPUT,
                        position,
                        "the checkpoint " + position + " is inside the transaction that starts at " + unfinished
                                + ", and a Replicat applies a transaction whole or not at all; take the checkpoint from INFO REPLICAT");
            }
            return requireNonNullElse(unfinished, position);
        }
    }
}
