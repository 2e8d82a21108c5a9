package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.exceptions.Instantiation;
import io.ggtrail.cli.history.Breaks;
import io.ggtrail.cli.history.LastChange;
import io.ggtrail.cli.history.RowKeys;
import io.ggtrail.cli.history.Story;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides each exception's finding from its key's history, and says it with its evidence. */
final class Findings {
    private static final Position BEFORE_ALL = new Position(-1, 0);

    private record Verdict(Finding finding, String sentence) {}

    private record Identity(Position position, @Nullable String target, int error) {}

    /** An exception, as the possible cause of later ones. */
    private record Failure(int number, int error) {}

    private final Instantiation instantiation;
    private final Breaks breaks;
    private final RowKeys keys;
    private final Times times;
    private final String reach;
    private final Map<Position, Failure> failures = new HashMap<>();
    private final Map<Position, Position> causes = new HashMap<>();

    /** {@code reach} says how far back the trail goes. */
    Findings(Instantiation instantiation, Breaks breaks, RowKeys keys, Times times, String reach) {
        this.instantiation = instantiation;
        this.breaks = breaks;
        this.keys = keys;
        this.times = times;
        this.reach = reach;
    }

    List<Explanation> decide(List<ExceptionRow> rows, List<Placement> placements, Map<Position, Story> stories) {
        Map<Identity, Integer> firstRows = new HashMap<>();
        Verdict[] verdicts = new Verdict[rows.size()];
        List<Integer> found = new ArrayList<>();
        for (int index = 0; index < rows.size(); index++) {
            ExceptionRow row = rows.get(index);
            Change change = placements.get(index).change();
            Integer earlier = change == null
                    ? null
                    : firstRows.putIfAbsent(
                            new Identity(
                                    change.position(), target(row), row.claims().error()),
                            index);
            if (change == null) {
                verdicts[index] = withoutRecord(row, placements.get(index));
            } else if (earlier != null) {
                verdicts[index] = new Verdict(
                        Finding.REPEAT,
                        "Exception " + (earlier + 1)
                                + " has the same record, target and error: a restarted Replicat probably logged it again.");
            } else {
                failures.putIfAbsent(
                        change.position(), new Failure(index + 1, row.claims().error()));
                found.add(index);
            }
        }
        // In trail order, so that the head of a chain is known before its links.
        found.sort(Comparator.comparing(
                index -> requireNonNull(placements.get(index).change()).position()));
        for (int index : found) {
            verdicts[index] = withRecord(
                    rows.get(index),
                    requireNonNull(stories.get(
                            requireNonNull(placements.get(index).change()).position())));
        }
        List<Explanation> explanations = new ArrayList<>();
        for (int index = 0; index < rows.size(); index++) {
            Change change = placements.get(index).change();
            Story story = change == null ? null : stories.get(change.position());
            explanations.add(new Explanation(
                    index + 1,
                    rows.get(index),
                    placements.get(index),
                    story,
                    verdicts[index].finding,
                    verdicts[index].sentence,
                    notes(rows.get(index), story)));
        }
        return explanations;
    }

    private static @Nullable String target(ExceptionRow row) {
        String target = row.text(Field.TARGET);
        return target == null ? null : target.toUpperCase(Locale.ROOT);
    }

    private Verdict withoutRecord(ExceptionRow row, Placement placement) {
        Verdict loaded = beforeInstantiation(row.claims().table(), row.claims().csn());
        return loaded != null
                ? loaded
                : new Verdict(Finding.INCONCLUSIVE, "The record was not identified: " + placement.note() + ".");
    }

    private @Nullable Verdict beforeInstantiation(@Nullable String table, @Nullable String csn) {
        String loadedAt = instantiation.covering(table, csn);
        return loadedAt == null
                ? null
                : new Verdict(
                        Finding.BEFORE_INSTANTIATION,
                        "Its CSN " + csn + " is not above the instantiation CSN " + loadedAt
                                + ", so the initial load already held this change and the Replicat should have skipped it.");
    }

    private Verdict withRecord(ExceptionRow row, Story story) {
        Change change = story.row().change();
        int error = row.claims().error();
        Verdict loaded = beforeInstantiation(change.table().name(), change.csn());
        if (loaded != null) {
            return loaded;
        }
        if (error != Claims.NO_DATA_FOUND && error != Claims.DUPLICATE) {
            return new Verdict(
                    Finding.OTHER_ERROR,
                    "The record was found, but "
                            + (error == 0
                                    ? "no error is given"
                                    : row.errorName() + " is not about a missing or duplicate row")
                            + ", so its history gives no cause.");
        }
        if (error == Claims.DUPLICATE
                && change.operation() == Operation.UPDATE
                && story.isTraced()
                && !keys.changesKey(change)) {
            return new Verdict(
                    Finding.UNIQUE_CONFLICT,
                    "This update keeps its key, so the duplicate is in another unique index of the target.");
        }
        Change copy = story.earlierCopy();
        if (copy != null) {
            return new Verdict(
                    Finding.REPLAYED,
                    "The trail holds this transaction twice: the same change, with the same CSN and XID, was already sent at "
                            + copy.position() + ".");
        }
        if (!story.isTraced()) {
            return new Verdict(
                    Finding.INCONCLUSIVE,
                    "The record's key cannot be read, so it has no history: "
                            + requireNonNullElse(Shortfalls.whyUnreadable(change), "it does not carry every key column")
                            + ".");
        }
        LastChange last = story.lastEarlier(error == Claims.NO_DATA_FOUND);
        String unseen = breaks.between(
                last == null ? BEFORE_ALL : last.change().position(),
                change.position(),
                change.table().name());
        if (unseen != null) {
            return new Verdict(
                    Finding.INCONCLUSIVE,
                    (last == null
                                    ? "No earlier change to this key was found"
                                    : "The last change found is " + describe(last))
                            + ", but the key may have changed unseen: " + unseen + ".");
        }
        Verdict chained = last == null ? null : cascade(change, last, error);
        return chained != null ? chained : error == Claims.NO_DATA_FOUND ? rowMissing(last) : rowPresent(last);
    }

    private @Nullable Verdict cascade(Change change, LastChange last, int error) {
        Position previous = last.change().position();
        Failure failure = failures.get(previous);
        Operation operation = last.change().operation();
        if (failure == null
                || !(error == Claims.NO_DATA_FOUND
                        ? operation == Operation.INSERT
                                || operation == Operation.UPDATE
                                || operation == Operation.UPSERT
                        : (operation == Operation.DELETE || keys.changesKey(last.change()))
                                && failure.error != Claims.NO_DATA_FOUND)) {
            return null;
        }
        Position head = causes.getOrDefault(previous, previous);
        causes.put(change.position(), head);
        return new Verdict(
                Finding.CASCADE,
                "The last earlier change, " + describe(last) + ", failed too (exception " + failure.number
                        + "). The chain starts with exception " + requireNonNull(failures.get(head)).number + " at "
                        + head + ".");
    }

    private Verdict rowMissing(@Nullable LastChange last) {
        if (last == null) {
            return new Verdict(
                    Finding.NEVER_DELIVERED,
                    "Nothing sent this row before: " + reach
                            + ". The initial load probably lacked it, or it is older than the trail.");
        }
        if (!last.leftRow()) {
            return new Verdict(
                    Finding.REMOVED_AT_SOURCE,
                    "The trail proves that " + describe(last)
                            + " removed this key. The source probably made the row again without capture.");
        }
        String loadedAt = instantiation.covering(
                last.change().table().name(), last.change().csn());
        return loadedAt != null
                ? new Verdict(
                        Finding.MISSED_BY_LOAD,
                        "The row existed after " + describe(last) + ", not above the instantiation CSN " + loadedAt
                                + ", so the initial load should have brought it.")
                : new Verdict(
                        Finding.LOST_ON_TARGET,
                        "The trail proves that the row was sent, by " + describe(last)
                                + ", and sends no removal after it. It was probably deleted on the target, or that change was never applied.");
    }

    private Verdict rowPresent(@Nullable LastChange last) {
        if (last != null && last.leftRow()) {
            return new Verdict(
                    Finding.INSERTED_TWICE,
                    "The trail proves that the row existed after " + describe(last)
                            + ", and sends no removal after it. The source probably deleted it without capture.");
        }
        return new Verdict(
                Finding.ALREADY_ON_TARGET,
                (last == null
                                ? "Nothing sent this key before: " + reach
                                : "The trail proves that " + describe(last) + " removed this key")
                        + ". The target's row probably came from somewhere else.");
    }

    private String describe(LastChange last) {
        Change change = last.change();
        String what = keys.changesKey(change)
                ? "key change"
                : change.operation().name().toLowerCase(Locale.ROOT);
        return "the " + what + " at " + change.position() + " (CSN " + requireNonNullElse(change.csn(), "none") + ", "
                + times.toSeconds(change.time()) + ")";
    }

    private List<String> notes(ExceptionRow row, @Nullable Story story) {
        List<String> notes = new ArrayList<>(row.flaws());
        Change change = story == null ? null : story.row().change();
        String weakness = WeakKeys.reason(row, change == null ? null : change.table(), keys);
        if (weakness != null) {
            notes.add("Weak key: " + weakness
                    + ", so the Replicat may have looked for another row than the source meant.");
        }
        if (story == null || change == null) {
            return notes;
        }
        if (instantiation.lacks(change.table().name())) {
            notes.add("The instantiation file has no CSN for this table.");
        }
        if (!change.missing().isEmpty()) {
            notes.add("Missing columns: the record does not carry "
                    + change.missing().stream().map(Column::name).collect(joining(", ")) + ".");
        }
        if (!row.claims().errorAllows(change.operation())) {
            notes.add(row.errorName() + " is unusual for this operation: check that this is the Replicat's own trail.");
        }
        if (change.state() != TransactionState.COMMITTED) {
            notes.add("The record's transaction is " + change.state() + ", so it is not part of its key's history.");
        }
        Story.RowState latest = story.latest();
        String unseen = latest == null
                ? null
                : breaks.between(
                        latest.last().position(), Position.END, change.table().name());
        if (unseen != null) {
            notes.add("The latest row may be out of date: " + unseen + ".");
        }
        return notes;
    }
}
