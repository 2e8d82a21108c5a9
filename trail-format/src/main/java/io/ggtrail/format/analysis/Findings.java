package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Finding.Inconclusive.Reason;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides each failure's finding from its story. */
public final class Findings {
    private record Identity(Position position, @Nullable String target, int error) {}

    private final List<Failure> failures;
    private final InitialLoad load;
    private final RowKeys keys;
    private final Finding[] findings;

    /** By position, the failures that are no repeats. */
    private final Map<Position, List<Integer>> failed = new HashMap<>();

    private Findings(List<Failure> failures, InitialLoad load, RowKeys keys) {
        this.failures = failures;
        this.load = load;
        this.keys = keys;
        this.findings = new Finding[failures.size()];
    }

    /** A finding for each failure, in the same order. {@code stories} has one for each of their records. */
    public static List<Finding> of(
            List<Failure> failures, Map<Position, Story> stories, InitialLoad load, RowKeys keys) {
        return new Findings(failures, load, keys).decide(stories);
    }

    private List<Finding> decide(Map<Position, Story> stories) {
        Map<Identity, Integer> firsts = new HashMap<>();
        for (int index = 0; index < failures.size(); index++) {
            Failure failure = failures.get(index);
            Change change = failure.change();
            if (change == null) {
                findings[index] = requireNonNullElse(
                        beforeInstantiation(failure.table(), failure.csn()),
                        new Finding.Inconclusive(Reason.NO_RECORD, null, null));
                continue;
            }
            String target = failure.target() == null ? null : failure.target().toUpperCase(Locale.ROOT);
            Integer first = firsts.putIfAbsent(new Identity(change.position(), target, failure.error()), index);
            if (first != null) {
                findings[index] = new Finding.Repeat(first);
            } else {
                failed.computeIfAbsent(change.position(), absent -> new ArrayList<>(1))
                        .add(index);
            }
        }
        // In trail order, so that the root of a chain is known before its links.
        new TreeMap<>(failed)
                .forEach((position, indexes) -> indexes.forEach(
                        index -> findings[index] = decide(failures.get(index), requireNonNull(stories.get(position)))));
        return List.of(findings);
    }

    private @Nullable Finding beforeInstantiation(@Nullable String table, @Nullable String csn) {
        String loadedAt = load.covering(table, csn);
        return loadedAt == null ? null : new Finding.BeforeInstantiation(requireNonNull(csn), loadedAt);
    }

    private Finding decide(Failure failure, Story story) {
        Change change = story.change();
        boolean duplicate = failure.error() == Failure.DUPLICATE;
        Finding loaded = beforeInstantiation(change.table().name(), change.csn());
        if (loaded != null) {
            return loaded;
        } else if (!duplicate && failure.error() != Failure.NO_ROW) {
            return new Finding.OtherError();
        } else if (!story.isTraced()) {
            return new Finding.Inconclusive(Reason.NO_KEY, null, null);
        } else if (duplicate && story.vacatedBy != null && keys.changesKey(change)) {
            return new Finding.TransientDuplicate(story.vacatedBy);
        } else if (duplicate && change.operation() == Operation.UPDATE && !keys.changesKey(change)) {
            return new Finding.UniqueConflict();
        } else if (story.firstCopy != null) {
            return new Finding.Replayed(story.firstCopy);
        } else if (failure.positionLost()) {
            return new Finding.Inconclusive(Reason.MAY_BE_COPY, null, null);
        } else if (story.effect() == Effect.ABANDONED) {
            return new Finding.Inconclusive(Reason.ABANDONED, null, null);
        }
        KeyState key = duplicate ? story.newKey : story.oldKey;
        Break doubt = doubt(story, key, duplicate);
        if (doubt != null) {
            return new Finding.Inconclusive(Reason.BREAK, key.last(), doubt);
        }
        Change last = key.last();
        if (last == null) {
            return duplicate ? new Finding.AlreadyOnTarget(null) : new Finding.NeverDelivered();
        }
        Finding cascade = key.held() == duplicate ? null : cascade(failure, last);
        return cascade != null ? cascade : byLastChange(change, key.held(), last, duplicate);
    }

    private @Nullable Break doubt(Story story, KeyState key, boolean duplicate) {
        Change change = story.change();
        Effect effect = story.effect();
        // Without the rest of its transaction, nothing tells whether another row was about to give up the key.
        boolean endMatters = duplicate && keys.changesKey(change);
        if (effect == Effect.LATE
                || effect == Effect.COPY
                || !change.transaction().startSeen()
                || (effect != Effect.APPLIED && endMatters)) {
            return Break.of(effect, change);
        }
        return duplicate && story.ambiguity != null ? story.ambiguity : key.doubt();
    }

    /** {@code last} should have brought the row that is missing, or removed the one that is in the way. */
    private @Nullable Finding cascade(Failure failure, Change last) {
        for (int previous : failed.getOrDefault(last.position(), List.of())) {
            Failure earlier = failures.get(previous);
            boolean foundNoRow = earlier.error() == Failure.NO_ROW;
            boolean explains = failure.error() == Failure.DUPLICATE
                    ? !foundNoRow
                    : foundNoRow || last.operation() != Operation.UPDATE || keys.changesKey(last);
            if (explains && earlier.mayShareTargetWith(failure)) {
                return findings[previous] instanceof Finding.Cascade link
                        ? new Finding.Cascade(last, previous, link.root(), link.rootPosition())
                        : new Finding.Cascade(last, previous, previous, last.position());
            }
        }
        return null;
    }

    private Finding byLastChange(Change change, boolean held, Change last, boolean duplicate) {
        if (held == duplicate
                && !keys.isUnique(change.table())
                && last.operation().hasRow()) {
            return new Finding.Inconclusive(Reason.EQUAL_ROWS, last, null);
        } else if (duplicate) {
            return held ? new Finding.InsertedTwice(last) : new Finding.AlreadyOnTarget(last);
        } else if (!held) {
            return new Finding.RemovedAtSource(last);
        }
        String loadedAt = load.covering(last.table().name(), last.csn());
        return loadedAt != null ? new Finding.MissedByLoad(last, loadedAt) : new Finding.LostOnTarget(last);
    }
}
