package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.KeyState;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the candidates for a failure in the order of their likelihood, by what their rows' histories say of its error. */
final class Ranking {

    /** The histories of no more candidates than this are traced. The latest failures come first. */
    private static final int MOST_TRACED = 20_000;

    /** Likeliest first. */
    private enum Odds {
        MUST_FAIL("the trail shows that its key was in the state that gives this error"),
        LAST_READ("it is the last record read"),
        OPEN(null),
        /** The same run of the Replicat had just dealt with its key. */
        UNLIKELY(null);

        private final @Nullable String reason;

        Odds(@Nullable String reason) {
            this.reason = reason;
        }
    }

    private Ranking() {}

    /** The candidates whose stories {@link #apply} can use. */
    static List<Change> toTrace(List<ExceptionRow> rows, List<Placement> placements) {
        List<Change> changes = new ArrayList<>();
        for (int index = rows.size() - 1; index >= 0 && changes.size() < MOST_TRACED; index--) {
            int error = rows.get(index).claims().error();
            if (error == Failure.NO_ROW || error == Failure.DUPLICATE) {
                changes.addAll(placements.get(index).candidates());
            }
        }
        return changes;
    }

    /** With the likeliest candidates only. Those that nothing tells apart keep their order. */
    static Placement apply(ExceptionRow row, Placement placement, Map<Position, Story> stories, RowKeys keys) {
        if (placement.candidates().size() < 2) {
            return placement;
        }
        Map<Odds, List<Change>> byOdds = new EnumMap<>(Odds.class);
        Position lastRead = row.bound(Field.LAST_READ);
        Position lower = requireNonNullElse(
                row.bound(Field.GROUP_START), requireNonNullElse(row.bound(Field.CHECKPOINT), Position.END));
        for (Change change : placement.candidates()) {
            Odds odds = odds(row.claims().error(), stories.get(change.position()), lower, keys);
            boolean isLastRead =
                    change.position().equals(lastRead) || change.firstPosition().equals(lastRead);
            byOdds.computeIfAbsent(
                            isLastRead && odds != Odds.MUST_FAIL ? Odds.LAST_READ : odds, absent -> new ArrayList<>())
                    .add(change);
        }
        String reason = byOdds.keySet().iterator().next().reason;
        return new Placement(
                placement.status(),
                null,
                byOdds.values().stream()
                        .flatMap(List::stream)
                        .limit(Candidates.MAX_LISTED)
                        .toList(),
                placement.note() + (reason == null ? "" : "; the first is the likeliest, since " + reason));
    }

    private static Odds odds(int error, @Nullable Story story, Position lower, RowKeys keys) {
        boolean duplicate = error == Failure.DUPLICATE;
        if (story == null
                || (!duplicate && error != Failure.NO_ROW)
                || !keys.isUnique(story.change().table())) {
            return Odds.OPEN;
        } else if (duplicate && story.change().operation() == Operation.UPDATE && !keys.changesKey(story.change())) {
            return Odds.UNLIKELY;
        }
        KeyState key = duplicate ? story.newKey() : story.oldKey();
        Change last = key.last();
        if (last == null || key.doubt() != null) {
            return Odds.OPEN;
        }
        return key.held() == duplicate ? Odds.MUST_FAIL : last.position().isBefore(lower) ? Odds.OPEN : Odds.UNLIKELY;
    }
}
