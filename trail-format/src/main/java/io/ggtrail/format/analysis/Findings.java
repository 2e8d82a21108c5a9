package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Finding.Inconclusive.Reason;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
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

    private final Relatives relatives;
    private final Rivals rivals;

    /**
     * Reads what the failures need beyond their own stories, which is nothing for most.
     *
     * @param failures in the order of the input
     * @param load what the target was loaded with
     * @param keys what identifies a row
     * @param scan of the failures' trail
     * @param peer of the other direction's trail, in a two-way set-up
     */
    public Findings(List<Failure> failures, InitialLoad load, RowKeys keys, TrailScan scan, @Nullable TrailScan peer) {
        this.failures = failures;
        this.load = load;
        this.keys = keys;
        this.findings = new Finding[failures.size()];
        this.relatives = new Relatives(scan, failures, keys);
        this.rivals = new Rivals(peer, failures, keys);
    }

    /** A finding for each failure, in the same order. {@code stories} has one for each of their records. */
    public List<Finding> decide(Map<Position, Story> stories) {
        failed.clear();
        Map<Identity, Integer> firsts = new HashMap<>();
        for (int index = 0; index < failures.size(); index++) {
            Failure failure = failures.get(index);
            Change change = failure.change();
            Position place = change != null
                    ? change.position()
                    : failure.complaint() instanceof Complaint.Damage damage ? damage.position() : null;
            String target = failure.target() == null ? null : failure.target().toUpperCase(Locale.ROOT);
            Integer first =
                    place == null ? null : firsts.putIfAbsent(new Identity(place, target, failure.error()), index);
            if (first != null) {
                findings[index] = new Finding.Repeat(first);
            } else if (change == null) {
                findings[index] = requireNonNullElse(
                        byMessage(failure, null), new Finding.Inconclusive(Reason.NO_RECORD, null, null));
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

    /** The index of the failure that this one repeats or follows from; its own if there is none. */
    public static int rootOf(int index, List<Finding> findings) {
        int first = findings.get(index) instanceof Finding.Repeat repeat ? repeat.first() : index;
        return findings.get(first) instanceof Finding.Cascade cascade ? cascade.root() : first;
    }

    /** The findings that need no history, and that a failure can have without its record. */
    private @Nullable Finding byMessage(Failure failure, @Nullable Story story) {
        Change change = failure.change();
        String csn = change == null ? failure.csn() : change.csn();
        String loadedAt =
                load.covering(change == null ? failure.table() : change.table().name(), csn);
        if (loadedAt != null) {
            return new Finding.BeforeInstantiation(requireNonNull(csn), loadedAt);
        } else if (failure.complaint() instanceof Complaint.Damage damage) {
            return new Finding.DamagedTrail(damage);
        } else if (failure.isMismatch()) {
            return new Finding.DefinitionMismatch(failure.complaint(), story == null ? List.of() : story.reshapes);
        } else if (failure.complaint() instanceof Complaint.KeyMissing missing) {
            return new Finding.KeyNotLogged(missing.column() == null ? List.of() : List.of(missing.column()), null);
        }
        Finding unlogged = story == null ? null : unloggedKey(story);
        if (unlogged != null) {
            return unlogged;
        } else if (failure.isAboutForeignKey()) {
            return foreignKey(change, failure.error() == Failure.NO_PARENT);
        }
        Change rival = story == null ? null : rivals.of(failure, story);
        return rival != null || failure.error() == Failure.CONFLICT ? new Finding.Conflict(rival) : null;
    }

    private @Nullable Finding unloggedKey(Story story) {
        Change change = story.change();
        if ((change.operation() != Operation.UPDATE && change.operation() != Operation.DELETE)
                || change.fault() != null
                || !change.table().isDefined()
                || story.oldKey.last() != null) {
            return null;
        }
        List<Column> absent = keys.columns(change.table()).stream()
                .filter(column -> change.lookupValue(column).equals(Value.MISSING))
                .toList();
        Change valueAt = absent.isEmpty() ? relatives.withWholeKey(change) : null;
        List<Column> columns = valueAt == null ? absent : relatives.nullsInKey(change);
        return columns.isEmpty()
                ? null
                : new Finding.KeyNotLogged(columns.stream().map(Column::name).toList(), valueAt);
    }

    private Finding foreignKey(@Nullable Change change, boolean parentMissing) {
        List<Finding.ForeignKey.Relative> found = new ArrayList<>();
        for (Change other : change == null ? List.<Change>of() : relatives.ofForeignKey(change, parentMissing)) {
            List<Integer> failedThere = failed.get(other.position());
            found.add(new Finding.ForeignKey.Relative(other, failedThere == null ? null : failedThere.get(0)));
        }
        return new Finding.ForeignKey(parentMissing, found);
    }

    private Finding decide(Failure failure, Story story) {
        Change change = story.change();
        boolean duplicate = failure.error() == Failure.DUPLICATE;
        Finding stated = byMessage(failure, story);
        if (stated != null) {
            return stated;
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
