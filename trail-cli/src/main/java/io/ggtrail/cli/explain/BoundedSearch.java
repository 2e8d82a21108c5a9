package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.file.Trail;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the candidates for a failure that messages only bound. */
final class BoundedSearch {
    private final Trail trail;
    private final Seek seek;
    private final Consumer<Problem> problems;

    BoundedSearch(Trail trail, Consumer<Problem> problems) {
        this.trail = trail;
        this.seek = new Seek(trail);
        this.problems = problems;
    }

    static boolean appliesTo(ExceptionRow row) {
        return row.position() == null && start(row) != null;
    }

    /** Where reading starts; null if the row has no bounds. */
    static @Nullable Position start(ExceptionRow row) {
        Position from = lowerBound(row);
        Position to = row.bound(Field.LAST_READ);
        return from != null ? from : to == null ? null : new Position(to.seqno(), 0);
    }

    private static @Nullable Position lowerBound(ExceptionRow row) {
        Position group = row.bound(Field.GROUP_START);
        return group != null ? group : row.bound(Field.CHECKPOINT);
    }

    Placement find(ExceptionRow row) {
        Position from = requireNonNull(start(row));
        Position to = row.bound(Field.LAST_READ);
        boolean open = lowerBound(row) == null;
        String why =
                "the messages place the failure " + (open ? "" : "at or after " + from + (to == null ? "" : " and "))
                        + (to == null ? "" : "at or before " + to);
        if (trail.file(from.seqno()) == null) {
            return Placement.notFound(why + "; " + Placer.purged(trail, from.seqno()));
        }
        boolean oneTransaction = to == null && row.bound(Field.GROUP_START) != null;
        Candidates candidates = new Candidates();
        List<Problem> unseen = new ArrayList<>();
        boolean pastFirstTransaction = false;
        try (ChangeCursor changes = new ChangeCursor(trail, seek.transactionStart(from), problem -> {
            if (problem.hidesChanges()
                    && problem.to().isAfter(from)
                    && (to == null || !problem.from().isAfter(to))) {
                unseen.add(problem);
                problems.accept(problem);
            }
        })) {
            while ((open || !candidates.isFull())
                    && changes.next()
                    && (to == null || !changes.firstPosition().isAfter(to))) {
                if (changes.lastPosition().isBefore(from)) {
                    continue;
                }
                if (row.claims().admit(changes)) {
                    candidates.add(Change.of(changes), open);
                }
                if (oneTransaction && changes.endsTransaction() && !pastFirstTransaction && !candidates.isEmpty()) {
                    break;
                }
                pastFirstTransaction |= oneTransaction && changes.endsTransaction();
            }
        }
        Placement placement = candidates.placement(
                why,
                !unseen.isEmpty() || (open && from.seqno() > trail.firstFile().seqno()));
        Change change = placement.change();
        boolean named = change != null
                && (change.position().equals(to) || change.firstPosition().equals(from));
        return named ? new Placement(Placement.Status.VERIFIED, change, List.of(), placement.note()) : placement;
    }
}
