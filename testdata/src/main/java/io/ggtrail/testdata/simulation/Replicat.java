package io.ggtrail.testdata.simulation;

import io.ggtrail.format.Position;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a trail to a target by key, while others may write there too. It logs each failure and goes on, or abends. */
public final class Replicat implements AutoCloseable {
    private final Simulation simulation;
    private final Random random;
    private final Target target;
    private final Values values;

    /** Whether it skips what the load held. */
    private final boolean filtersByLoad;

    /** The keys of rows that were removed from the target, or never loaded. */
    private final Set<String> keysRemoved = new HashSet<>();

    /** The keys of rows that another writer inserted. */
    private final Set<String> keysAdded = new HashSet<>();

    /** Those of its parameter file that change what it does. */
    private final Set<String> parameters = new HashSet<>(Set.of("HANDLETPKUPDATE", "FILTERDUPTRANSACTIONS"));

    private long afterCsn;
    private boolean appliedAny;
    private int next;
    private int disturbedUpTo = -1;

    Replicat(Simulation simulation, Random random) throws SQLException {
        this.simulation = simulation;
        this.random = random;
        this.values = new Values(random);
        this.filtersByLoad = random.nextBoolean();
        this.target = Target.holding(List.of());
        if (simulation.stages(Staged.UNIQUE_INDEX)) {
            target.execute("CREATE UNIQUE INDEX APP.EMAILS ON APP.CUSTOMERS (EMAIL)");
        }
        if (simulation.stages(Staged.NARROW_COLUMN)) {
            target.execute("ALTER TABLE APP.LINES ALTER COLUMN ITEM VARCHAR2(12)");
        }
        for (SourceRow row : simulation.loadedRows()) {
            if ((row.table().hasKey() && chance(Staged.INCOMPLETE_LOAD, 4)) || errorOf(() -> insert(row)) != 0) {
                keysRemoved.add(row.key());
            }
        }
        target.execute("COMMIT");
    }

    public Target target() {
        return target;
    }

    public Set<String> keysRemoved() {
        return keysRemoved;
    }

    public Set<String> keysAdded() {
        return keysAdded;
    }

    public Set<String> parameters() {
        return parameters;
    }

    /** Whether it has committed a change since the target was loaded. */
    public boolean appliedAny() {
        return appliedAny;
    }

    /** Takes GGSCI's ALTER, or the options of its START. It runs only when it is told to. */
    public void command(String line) {
        List<String> words = List.of(line.split("[ ,]+"));
        if (words.get(0).equals("ALTER")) {
            Position to = new Position(Long.parseLong(words.get(4)), Long.parseLong(words.get(6)));
            next = (int) simulation.deliveries().stream()
                    .filter(delivery -> delivery.changes().get(0).position().isBefore(to))
                    .count();
        } else if (words.contains("AFTERCSN")) {
            afterCsn = Long.parseLong(words.get(4));
        } else if (words.contains("SKIPTRANSACTION")) {
            next++;
        }
    }

    /** As INFO REPLICAT shows it: where the first transaction that is not applied starts, or the end of the trail. */
    public Position checkpoint() {
        return next < simulation.deliveries().size()
                ? simulation.deliveries().get(next).start()
                : simulation.end();
    }

    /** The source's rows at the checkpoint. */
    public List<SourceRow> rowsAtCheckpoint() {
        return simulation.deliveries().subList(0, next).stream()
                .filter(delivery -> !delivery.abandoned())
                .map(Delivery::commit)
                .max(Comparator.comparingInt(Commit::number))
                .map(Commit::rows)
                .orElse(simulation.initialRows());
    }

    /** Applies up to that many transactions, copies too, and returns what it logged. */
    public List<Logged> runLogging(int transactions) throws SQLException {
        List<Logged> logged = new ArrayList<>();
        for (int left = transactions; left > 0 && next < simulation.deliveries().size(); left--, next++) {
            disturb();
            Delivery delivery = simulation.deliveries().get(next);
            for (Delivery.Sent sent : isPassed(delivery) || chance(Staged.SKIPPED_TRANSACTIONS, 12)
                    ? List.<Delivery.Sent>of()
                    : delivery.changes()) {
                int error = errorOf(() -> apply(sent.event()));
                logged.addAll(Collections.nCopies(
                        error == 0 ? 0 : chance(Staged.REPEATED_LOGGING, 5) ? 2 : 1,
                        new Logged(delivery, sent, error)));
            }
            target.execute("COMMIT");
        }
        return logged;
    }

    /**
     * Goes on from the checkpoint, in groups of transactions. Returns the
     * failure at which it abends, having rolled its group back; null at the end of the trail.
     */
    public @Nullable Logged runUntilAbend() throws SQLException {
        return runUntilAbend(Position.END);
    }

    /** The same, but it stops once its checkpoint has reached a position. */
    public @Nullable Logged runUntilAbend(Position stop) throws SQLException {
        while (next < simulation.deliveries().size()
                && simulation.deliveries().get(next).changes().get(0).position().isBefore(stop)) {
            disturb();
            List<Delivery> group = nextGroup();
            for (Delivery delivery : group) {
                Logged failure = isPassed(delivery) || (delivery.copy() && parameters.contains("FILTERDUPTRANSACTIONS"))
                        ? null
                        : applyWhole(delivery);
                if (failure != null) {
                    target.execute("ROLLBACK");
                    return failure;
                }
            }
            target.execute("COMMIT");
            next += group.size();
            appliedAny |= !group.stream().allMatch(this::isPassed);
        }
        return null;
    }

    /** DDL commits by itself, so it is never grouped. */
    private List<Delivery> nextGroup() {
        List<Delivery> ahead = simulation
                .deliveries()
                .subList(
                        next,
                        Math.min(
                                simulation.deliveries().size(),
                                next + 1 + (parameters.contains("GROUPTRANSOPS 1") ? 0 : next % 4)));
        List<Delivery> group = ahead.stream()
                .takeWhile(delivery -> !(delivery.changes().get(0).event() instanceof Event.TableChange))
                .toList();
        return group.isEmpty() ? ahead.subList(0, 1) : group;
    }

    /** A statement's rows first take the negatives of their new keys, which no other row has. */
    private @Nullable Logged applyWhole(Delivery delivery) throws SQLException {
        List<Event.RowChange> parked = new ArrayList<>();
        for (Delivery.Sent sent : delivery.changes()) {
            Event event = sent.event();
            if (!parked.isEmpty()
                    && !(event instanceof Event.RowChange change
                            && change.statement() == parked.get(0).statement())) {
                unpark(parked);
            }
            if (event instanceof Event.RowChange change
                    && change.changesKey()
                    && change.table().hasKey()
                    && parameters.contains("HANDLETPKUPDATE")) {
                parked.add(change);
                event = new Event.RowChange(
                        change.before(), negated(change.row()), change.rowid(), change.statement(), false);
            }
            Event applied = event;
            int error = errorOf(() -> apply(applied));
            if (parameters.contains("HANDLECOLLISIONS") && (error == Logged.NO_ROW || error == Logged.DUPLICATE)) {
                collide((Event.RowChange) event, error);
            } else if (error != 0) {
                return new Logged(delivery, sent, error);
            }
        }
        unpark(parked);
        return null;
    }

    /** A missing row is left so, and one that is in the way is overwritten. */
    private void collide(Event.RowChange change, int error) throws SQLException {
        SourceRow before = change.before();
        if (error == Logged.DUPLICATE) {
            target.update(change.row(), change.row().values());
        }
        if (error == Logged.DUPLICATE && before != null) {
            target.delete(before);
        }
    }

    private void unpark(List<Event.RowChange> parked) throws SQLException {
        for (Event.RowChange change : parked) {
            target.update(negated(change.row()), change.row().only(change.table().flagged));
        }
        parked.clear();
    }

    private static SourceRow negated(SourceRow row) {
        String column = row.table().flagged.get(0);
        return row.with(column, "-" + row.values().get(column));
    }

    private boolean isPassed(Delivery delivery) {
        return delivery.abandoned()
                || delivery.commit().csn() <= afterCsn
                || (filtersByLoad && delivery.commit().csn() <= simulation.loadCsn());
    }

    /** Returns whether it found its row. */
    private boolean apply(Event event) throws SQLException {
        if (event instanceof Event.TableChange change) {
            for (SourceRow row : change.removed()) {
                target.delete(row);
            }
        } else if (event instanceof Event.RowChange change) {
            SourceRow before = change.before();
            SourceRow after = change.after();
            return before == null
                    ? insert(change.row())
                    : after == null ? target.delete(before) : target.update(before, after.only(change.changed()));
        }
        return true;
    }

    private boolean insert(SourceRow row) throws SQLException {
        target.insert(row);
        return true;
    }

    private interface Work {
        boolean run() throws SQLException;
    }

    private static int errorOf(Work work) throws SQLException {
        try {
            return work.run() ? 0 : Logged.NO_ROW;
        } catch (SQLException failure) {
            return switch (String.valueOf(failure.getSQLState())) {
                case "23505" -> Logged.DUPLICATE;
                case "22001" -> 12899;
                default -> throw failure;
            };
        }
    }

    /** Another writer, once before each transaction. */
    private void disturb() throws SQLException {
        if (disturbedUpTo >= next) {
            return;
        }
        disturbedUpTo = next;
        List<SourceRow> rows = chance(Staged.TARGET_DELETES, 3) ? target.rows() : List.of();
        SourceRow victim = rows.isEmpty() ? null : rows.get(random.nextInt(rows.size()));
        if (victim != null && (victim.table().hasKey() || simulation.stages(Staged.KEYLESS_TARGET_DELETES))) {
            target.delete(victim);
            keysRemoved.add(victim.key());
        }
        if (chance(Staged.TARGET_INSERTS, 4)) {
            SourceRow row = values.row(random.nextBoolean() ? SourceTable.CUSTOMERS : SourceTable.LINES);
            if (errorOf(() -> insert(row)) == 0) {
                keysAdded.add(row.key());
            }
        }
        target.execute("COMMIT");
    }

    private boolean chance(Staged what, int oneIn) {
        return simulation.stages(what) && random.nextInt(oneIn) == 0;
    }

    @Override
    public void close() throws SQLException {
        target.close();
    }
}
