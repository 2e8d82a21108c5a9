package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that explain has to say, for any format.
 *
 * @param explanations one for each exception, in the order of the input
 * @param incidents largest first
 * @param group the Replicat
 * @param checkpoint where it stands, if that is known
 * @param abend the exception at which it stands still, if it does
 * @param steps how to get it running again
 * @param reach which files are at hand, as a sentence
 * @param remarks sentences that belong to no one exception
 */
public record Answer(
        List<Explanation> explanations,
        List<IncidentText> incidents,
        Group group,
        @Nullable Checkpoint checkpoint,
        @Nullable Explanation abend,
        List<Step> steps,
        String reach,
        List<String> remarks) {

    /** Whether it is all about one failure, however often that was logged. */
    boolean isOneFailure() {
        return !explanations.isEmpty()
                && explanations.stream()
                        .allMatch(each -> each.number() == 1 || each.finding() instanceof Finding.Repeat);
    }

    /** The checkpoint for a repair of every exception. Throws unless the input settles it. */
    public Position checkpointForRepair() {
        String doubt = checkpoint == null || abend == null ? null : checkpoint.doubtFor(abend);
        if (checkpoint == null || doubt != null || (!checkpoint.stated() && !isOneFailure())) {
            throw new TrailException(
                    "--repair-sql needs --applied-through SEQNO:RBA, the checkpoint that INFO REPLICAT shows once the Replicat is stopped: "
                            + requireNonNullElse(
                                    doubt, "a row taken from beyond it would collide when the Replicat gets there"));
        }
        return checkpoint.position();
    }
}
