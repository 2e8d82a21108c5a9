package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Passes steps on in an order that a unique key allows. A statement such as {@code SET id = id + 1} is logged row by
 * row, so a row can reach a key before another has left it; the one that leaves must go first.
 */
final class KeyShifts implements Consumer<Step> {
    private static final int MAX_HELD = 5_000_000;

    /** Every update of a table without a key changes its key. Trail order is right for it, so it is held only briefly. */
    private static final int MAX_HELD_WITHOUT_KEY = 20_000;

    private final RowKeys keys;
    private final Consumer<Step> next;

    /** The transaction's steps from its first key change on. */
    private final List<Step> held = new ArrayList<>();

    /** For each table, the indexes of its key changes since its last other change. */
    private final Map<String, List<Integer>> runs = new HashMap<>();

    private boolean holdsUniqueKeys;

    KeyShifts(RowKeys keys, Consumer<Step> next) {
        this.keys = keys;
        this.next = next;
    }

    @Override
    public void accept(Step step) {
        if (!held.isEmpty()
                && (!held.get(0).transaction().equals(step.transaction())
                        || (!holdsUniqueKeys && held.size() >= MAX_HELD_WITHOUT_KEY))) {
            flush();
        }
        Change move = step.effect == Effect.APPLIED ? step.move : null;
        if (move != null) {
            runs.computeIfAbsent(step.table(), absent -> new ArrayList<>()).add(held.size());
            holdsUniqueKeys |= keys.isUnique(move.table());
        } else if (held.isEmpty()) {
            next.accept(step);
            return;
        } else if (runs.containsKey(step.table())) {
            order(runs.remove(step.table()));
        }
        if (held.size() == MAX_HELD) {
            throw new TrailException(
                    TrailException.Kind.LIMIT,
                    step.transaction(),
                    "the transaction at " + step.transaction() + " has more than " + MAX_HELD
                            + " changes after its first key change, which is the limit for SQL");
        }
        held.add(step);
    }

    /** Call at the end of a transaction that no step follows. */
    void flush() {
        runs.values().forEach(this::order);
        held.forEach(next);
        runs.clear();
        held.clear();
        holdsUniqueKeys = false;
    }

    private void order(List<Integer> run) {
        List<Step> steps = run.stream().map(held::get).toList();
        if (!takesAKeyTwice(steps)) {
            return;
        }
        Map<Position, Step> byPosition = new HashMap<>();
        steps.forEach(step -> byPosition.put(step.position(), step));
        Map<Position, Story> stories = stories(steps);
        boolean clear = stories.values().stream()
                .allMatch(story -> story.ambiguity == null && (story.vacatedBy != null || !story.newKey.held()));
        Dependencies<Step> order =
                Dependencies.order(steps, step -> needs(requireNonNull(stories.get(step.position())), byPosition));
        if (clear && order.stuck().isEmpty()) {
            for (int index = 0; index < run.size(); index++) {
                Step step = order.ordered().get(index);
                held.set(run.get(index), step);
                noteLeftOut(step, requireNonNull(stories.get(step.position())), byPosition);
            }
        } else if (keys.isUnique(move(steps.get(0)).table())) {
            steps.forEach(step ->
                    step.obstruct(Obstacle.Kind.UNORDERED_SHIFT, steps.get(0).position()));
        }
    }

    private static boolean takesAKeyTwice(List<Step> steps) {
        LongMap taken = new LongMap();
        for (Step step : steps) {
            if (taken.contains(step.oldKey)) {
                return true;
            }
            taken.put(step.newKey, 0);
        }
        return false;
    }

    /** As if the table had a key: where it has none, any order that this gives is right too. */
    private Map<Position, Story> stories(List<Step> steps) {
        List<Change> moves = steps.stream().map(KeyShifts::move).toList();
        RowKeys unique = new RowKeys(List.of(new RowKeys.Choice(TableName.pattern("*"), keys::columns)));
        Account account = new Account(moves, unique, Overlaps.NONE, 1, null);
        moves.forEach(account::accept);
        return account.finish();
    }

    /** A move needs its own row's previous one, and the one that frees its new key. */
    private static List<Step> needs(Story story, Map<Position, Step> byPosition) {
        Change previous = story.oldKey.held() ? story.oldKey.last() : null;
        Change freeing = story.vacatedBy != null ? story.vacatedBy : story.newKey.last();
        return Stream.of(previous, freeing)
                .filter(Objects::nonNull)
                .map(change -> requireNonNull(byPosition.get(change.position())))
                .toList();
    }

    private static void noteLeftOut(Step step, Story story, Map<Position, Step> byPosition) {
        Change freeing = story.vacatedBy;
        if (freeing != null && requireNonNull(byPosition.get(freeing.position())).draft == null) {
            step.awaits = freeing.position();
        }
    }

    private static Change move(Step step) {
        return requireNonNull(step.move);
    }
}
