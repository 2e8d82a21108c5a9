package io.ggtrail.testdata.simulation;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source database, and the transactions that it runs. */
final class Source {
    private static final int TRANSACTIONS = 40;

    final List<SourceRow> initialRows;
    final List<Commit> commits = new ArrayList<>();

    private final Random random;
    private final Set<Staged> staged;
    private final Values values;
    private final Map<Long, SourceRow> rows = new LinkedHashMap<>();
    private final Map<Long, String> rowids = new LinkedHashMap<>();
    private List<Event> events = new ArrayList<>();
    private int statement;
    private long csn = 99_980;
    private Instant time = Instant.parse("2026-03-02T08:00:00Z");

    Source(Random random, Set<Staged> staged) {
        this.random = random;
        this.staged = staged;
        this.values = new Values(random);
        for (int count = 0; count < 18; count++) {
            insert(values.row(table()));
        }
        events.clear();
        initialRows = List.copyOf(rows.values());
        if (staged.contains(Staged.SECOND_CONTAINER)) {
            insertElsewhere();
        }
        while (commits.size() < TRANSACTIONS) {
            runTransaction();
        }
        // A reader learns of the other container only from its rows, and the first may be purged.
        if (staged.contains(Staged.SECOND_CONTAINER)) {
            insertElsewhere();
        }
    }

    private void runTransaction() {
        if (chance(Staged.TRUNCATES, 14)) {
            truncate();
        } else if (chance(Staged.PARTITIONS, 20)) {
            SourceTable table = table();
            remove(
                    table,
                    "alter table " + table.qualifiedName() + " truncate partition p1",
                    row -> random.nextBoolean());
        } else if (chance(Staged.SECOND_CONTAINER, 14)) {
            remove(SourceTable.CUSTOMERS, "truncate table app.customers", row -> false);
        } else if (chance(Staged.UNCAPTURED_WORK, 10)) {
            workUncaptured();
        } else if (chance(Staged.ROW_MOVES, 8)) {
            List<String> shuffled = new ArrayList<>(rowids.values());
            Collections.shuffle(shuffled, random);
            rowids.replaceAll((row, rowid) -> shuffled.remove(0));
        } else {
            for (int count = 1 + random.nextInt(4); count > 0; count--) {
                runStatement();
            }
            commit(true);
        }
    }

    private void runStatement() {
        statement++;
        SourceTable table = table();
        List<SourceRow> existing = rowsOf(table);
        int kind = random.nextInt(10);
        if (existing.size() < 2 || kind < 3) {
            insert(values.row(table));
            return;
        }
        SourceRow row = existing.get(random.nextInt(existing.size()));
        String lastFlagged = table.flagged.get(table.flagged.size() - 1);
        if (table.hasKey() && chance(Staged.KEY_SHIFTS, 7)) {
            shift(existing, lastFlagged, row.number(lastFlagged));
        } else if (table == SourceTable.CUSTOMERS && chance(Staged.KEY_SWAPS, 12)) {
            SourceRow other = existing.get((existing.indexOf(row) + 1) % existing.size());
            change(row, row.with("ID", other.values().get("ID")));
            change(other, other.with("ID", row.values().get("ID")));
        } else if (kind < 5) {
            change(row, null);
        } else {
            update(row, kind == 5 ? lastFlagged : table.columns.get(random.nextInt(table.columns.size())));
        }
    }

    private void update(SourceRow row, String column) {
        SourceRow changed = row.with(column, values.of(column));
        if (!changed.equals(row) && (changed.key().equals(row.key()) || !isTaken(changed))) {
            change(row, changed);
        }
    }

    private void shift(List<SourceRow> existing, String column, int from) {
        List<SourceRow> shifted = new ArrayList<>(
                existing.stream().filter(row -> row.number(column) >= from).toList());
        shifted.sort(Comparator.comparingInt(row -> row.number(column)));
        if (random.nextInt(3) == 0) {
            Collections.shuffle(shifted, random);
        }
        shifted.forEach(row -> change(row, row.with(column, Integer.toString(row.number(column) + 1))));
    }

    private void truncate() {
        SourceTable table = table();
        String name = table.qualifiedName().toLowerCase(Locale.ROOT);
        switch (random.nextInt(5)) {
            case 0 -> remove(table, null, row -> true);
            case 1 -> {
                remove(table, "DROP TABLE " + name + " PURGE", row -> true);
                remove(table, "CREATE TABLE " + name + " (" + table.ddl + ")", row -> false);
            }
            case 2 -> remove(table, "grant select on " + name + " to reporting", row -> false);
            default -> remove(table, "/* nightly */ truncate table " + name + " drop storage", row -> true);
        }
    }

    private void remove(SourceTable table, @Nullable String ddl, Predicate<SourceRow> removed) {
        List<SourceRow> gone = rowsOf(table).stream().filter(removed).toList();
        gone.forEach(row -> put(row, null));
        events.add(new Event.TableChange(table, ddl, gone));
        commit(true);
    }

    /** No reader can know of such work until a captured change contradicts the trail, so one follows at once. */
    private void workUncaptured() {
        SourceRow row = values.row(random.nextBoolean() ? SourceTable.CUSTOMERS : SourceTable.LINES);
        SourceRow holder = rows.values().stream()
                .filter(other -> other.key().equals(row.key()))
                .findFirst()
                .orElse(null);
        statement++;
        if (holder == null) {
            change(null, row);
            commit(false);
            change(
                    row,
                    random.nextBoolean() ? null : row.with(row.table().columns.get(2), "remade" + statement));
        } else {
            change(holder, null);
            commit(false);
            change(null, row);
        }
        commit(true);
    }

    private void insertElsewhere() {
        events.add(new Event.Elsewhere(values.row(SourceTable.CUSTOMERS)));
        commit(true);
    }

    private void insert(SourceRow row) {
        if (!isTaken(row)) {
            change(null, row);
        }
    }

    private boolean isTaken(SourceRow row) {
        return row.table().hasKey()
                && rows.values().stream()
                        .anyMatch(other -> other.identity() != row.identity()
                                && other.key().equals(row.key()));
    }

    private void change(@Nullable SourceRow before, @Nullable SourceRow after) {
        SourceRow row = requireNonNullElse(after, before);
        String rowid = rowids.computeIfAbsent(row.identity(), absent -> freeRowid());
        events.add(new Event.RowChange(before, after, rowid, statement, after != null && isTaken(after)));
        put(row, after);
    }

    private void put(SourceRow row, @Nullable SourceRow next) {
        if (next == null) {
            rows.remove(row.identity());
            rowids.remove(row.identity());
        } else {
            rows.put(row.identity(), next);
        }
    }

    /** The first that no row has, so that ROWIDs are used again. */
    private String freeRowid() {
        return IntStream.iterate(1000, slot -> slot + 1)
                .mapToObj(slot -> "AAAS9aAAMAAAAB" + slot)
                .filter(rowid -> !rowids.containsValue(rowid))
                .findFirst()
                .orElseThrow();
    }

    private void commit(boolean captured) {
        if (events.isEmpty()) {
            return;
        }
        if (!chance(Staged.SHARED_CSNS, 3)) {
            csn += 1 + random.nextInt(3);
            time = time.plusSeconds(random.nextInt(3) * 7L);
        }
        commits.add(new Commit(commits.size(), csn, time, events, captured, List.copyOf(rows.values())));
        events = new ArrayList<>();
    }

    private List<SourceRow> rowsOf(SourceTable table) {
        return rows.values().stream().filter(row -> row.table() == table).toList();
    }

    private SourceTable table() {
        return List.of(SourceTable.values()).get(random.nextInt(5) % 3);
    }

    private boolean chance(Staged what, int oneIn) {
        return staged.contains(what) && random.nextInt(oneIn) == 0;
    }
}
