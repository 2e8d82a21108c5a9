package io.ggtrail.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.cli.replica.Incomparable;
import io.ggtrail.cli.replica.TableMap;
import io.ggtrail.cli.replica.TargetColumn;
import io.ggtrail.cli.sql.GuardedSql;
import io.ggtrail.cli.sql.PostgresSql;
import io.ggtrail.cli.sql.Sql;
import io.ggtrail.cli.sql.Unwritable;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Dependencies;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The script that brings the rows of a comparison to what the trail says, in one transaction. */
public final class RepairScript {
    /** They are ordered in memory. With more, loading the table again is the quicker cure. */
    private static final int MAX_ROWS = 1_000_000;

    private final Comparison comparison;
    private final boolean postgres;
    private final Map<ComparedTable, Map<ColumnPair, Column>> targetColumns = new HashMap<>();
    private final Map<ComparedTable, Boolean> cascades = new HashMap<>();
    private long unrepaired;
    private @Nullable String firstUnrepaired;

    public RepairScript(Comparison comparison, boolean postgres) {
        this.comparison = comparison;
        this.postgres = postgres;
    }

    /** {@code session} is what an Oracle session needs first. */
    public void write(Position checkpoint, String session, Report report, OutputStream out) throws IOException {
        List<RowDifference> rows = new ArrayList<>();
        long inFlight = comparison.forEachDifference(row -> {
            if (rows.size() == MAX_ROWS) {
                throw new TrailException(
                        "more than " + MAX_ROWS
                                + " rows differ, which is the limit for a repair; narrow it with --table, or load those tables again");
            }
            rows.add(row);
        });
        Dependencies<RowDifference> order = RepairOrder.of(withKeyChanges(rows));
        print(head(checkpoint, inFlight, report) + (postgres ? "BEGIN;\n" : session), out);
        for (RowDifference row : order.ordered()) {
            print(statement(row), out);
        }
        if (!order.stuck().isEmpty()) {
            print(
                    "-- Rows below refer to each other in a circle, or exchange unique values, which only a deferred constraint allows.\nSET CONSTRAINTS ALL DEFERRED;\n",
                    out);
        }
        for (RowDifference row : order.stuck()) {
            print(statement(row), out);
        }
        print("COMMIT;\n", out);
        if (unrepaired > 0) {
            report.incomplete("the script leaves " + Printable.count(unrepaired, "row") + " unrepaired"
                    + (unrepaired > 1 ? "; the first is " : ": ") + firstUnrepaired);
        }
    }

    /** Where a delete and an insert would lose something, a key change that the target missed is made as one. */
    private List<RowDifference> withKeyChanges(List<RowDifference> rows) {
        Map<List<Object>, Integer> missing = new HashMap<>();
        for (int index = 0; index < rows.size(); index++) {
            if (rows.get(index).kind() == RowDifference.Kind.MISSING) {
                missing.put(List.of(rows.get(index).table(), rows.get(index).keyText()), index);
            }
        }
        List<@Nullable RowDifference> merged = new ArrayList<>(rows);
        for (int index = 0; index < rows.size(); index++) {
            RowDifference extra = rows.get(index);
            Integer partner = whyNotDeleted(extra) == null
                    ? null
                    : missing.remove(
                            List.of(extra.table(), requireNonNull(extra.move()).key()));
            if (partner != null) {
                merged.set(index, rows.get(partner).movedFrom(extra));
                merged.set(partner, null);
            }
        }
        return merged.stream().filter(Objects::nonNull).toList();
    }

    private @Nullable String whyNotDeleted(RowDifference row) {
        RowDifference.Move move = row.move();
        if (move == null
                || (move.whole() && !cascades.computeIfAbsent(row.table(), table -> table.target.cascadesDeletes()))) {
            return null;
        }
        return "the source gave this row the key " + move.key() + ", and deleting it could "
                + (move.whole() ? "cascade to the rows that refer to it" : "lose values that the trail doesn't have")
                + "; change the keys by hand";
    }

    private String delete(RowDifference row) throws Unwritable, Incomparable {
        String harm = whyNotDeleted(row);
        if (harm != null) {
            throw new Unwritable(harm);
        }
        return sql(row).delete(seen(row));
    }

    private String head(Position checkpoint, long inFlight, Report report) {
        StringBuilder head = new StringBuilder(
                "-- Run this only while the Replicat is stopped at the checkpoint " + checkpoint + ",\n"
                        + "-- and only if it maps columns one to one, with no COLMAP, FILTER or WHERE on these tables.\n"
                        + "-- Each statement does nothing unless its row is still as it was seen. Review them, and compare again afterwards.\n");
        if (inFlight > 0) {
            head.append(Sql.comment("WARNING: the target has " + Printable.count(inFlight, "row")
                    + " as later changes leave them, so the Replicat may be past that checkpoint."));
        }
        comparison.patterns().forEach(pattern -> head.append(Sql.comment(pattern + ".")));
        report.shortfalls().forEach(reason -> head.append(Sql.comment("Incomplete: " + reason + ".")));
        return head.toString();
    }

    private static void print(String text, OutputStream out) throws IOException {
        out.write(text.getBytes(UTF_8));
    }

    private String statement(RowDifference row) {
        String what = row.table().name() + " " + row.keyText();
        String heading = Sql.comment(row.kind() + ": " + what + ", last changed at " + row.position());
        String reason;
        try {
            return heading
                    + switch (row.kind()) {
                        case MISSING -> insert(row);
                        case DIFFERENT -> update(row);
                        case EXTRA -> delete(row);
                    };
        } catch (Unwritable unwritable) {
            reason = unwritable.reason();
        } catch (Incomparable doubt) {
            reason = doubt.reason();
        }
        unrepaired++;
        firstUnrepaired = requireNonNullElse(firstUnrepaired, what + ": " + reason);
        return heading + Sql.comment("not repaired: " + reason);
    }

    private String insert(RowDifference row) throws Unwritable, Incomparable {
        ComparedTable table = row.table();
        List<ColumnPair> written = table.target.pairs().stream()
                .filter(pair -> !table.ignores(pair.source()) && !pair.target().computed())
                .toList();
        for (Column column : table.target.unpaired()) {
            if (!table.ignores(column)) {
                throw new Unwritable("the target has no column " + column + ", so the Replicat may map it to another");
            }
        }
        for (ColumnPair pair : written) {
            String doubt = !row.cell(pair).known()
                    ? "the trail doesn't tell its value"
                    : table.seemsMapped(pair) ? "the Replicat seems to map it" : pair.whyIncomparable();
            if (doubt != null) {
                throw new Unwritable("for " + pair.source() + ", " + doubt);
            }
        }
        String ignored = table.target.source().columns().stream()
                .filter(table::ignores)
                .map(Column::name)
                .collect(joining(", "));
        return lastSeen(row, written)
                + (ignored.isEmpty() ? "" : Sql.comment("Ignored, and so left to the target's default: " + ignored))
                + sql(row).insert(wanted(row, written), wanted(row, table.target.key()));
    }

    private String update(RowDifference row) throws Unwritable, Incomparable {
        List<ColumnPair> set = row.differing().stream()
                .filter(pair -> !pair.target().computed())
                .toList();
        for (ColumnPair pair : set) {
            if (pair.target().origin() == TargetColumn.Origin.IDENTITY) {
                throw new Unwritable(pair.source() + " is an identity on the target, which may refuse an update");
            }
        }
        if (set.isEmpty()) {
            throw new Unwritable("the target computes " + row.differing().get(0).source() + " itself");
        }
        return lastSeen(row, set) + sql(row).update(wanted(row, set), seen(row));
    }

    private static String lastSeen(RowDifference row, List<ColumnPair> written) {
        String columns = written.stream()
                .filter(pair -> row.cell(pair).lastSeen() != null)
                .map(pair -> pair.source() + " at " + row.cell(pair).lastSeen())
                .collect(joining(", "));
        return columns.isEmpty()
                ? ""
                : Sql.comment("Only last seen, so the source may have changed it since without logging: " + columns);
    }

    private Map<Column, @Nullable String> wanted(RowDifference row, List<ColumnPair> pairs) throws Incomparable {
        Map<Column, @Nullable String> values = new LinkedHashMap<>();
        for (ColumnPair pair : pairs) {
            values.put(
                    columnsOf(row.table()).get(pair),
                    pair.written(row.cell(pair).trail()));
        }
        return values;
    }

    /** The key, the columns that differ, and all others whose exact values were read. */
    private Map<Column, @Nullable String> seen(RowDifference row) throws Incomparable {
        Map<Column, @Nullable String> values = new LinkedHashMap<>();
        List<ColumnPair> key = row.table().target.key();
        for (ColumnPair pair :
                Stream.concat(key.stream(), row.table().columns.stream()).toList()) {
            RowDifference.Cell cell = row.cell(pair);
            boolean needed = key.contains(pair) || cell.differs();
            if (needed || (cell.read() && pair.isSeenExactly() && row.table().counts(pair).incomparable == 0)) {
                String seen = pair.seen(cell.target());
                values.put(
                        columnsOf(row.table()).get(pair),
                        pair.isSeenExactly() || pair.source().kind().isText() ? seen : pair.normal(seen));
            }
        }
        return values;
    }

    private GuardedSql sql(RowDifference row) throws Unwritable {
        TableMap.Name name = row.table().target.name();
        String quoted =
                (name.schema() == null ? "" : Sql.identifier(name.schema()) + ".") + Sql.identifier(name.table());
        return postgres ? new PostgresSql(quoted) : GuardedSql.oracle(quoted);
    }

    /** The target's columns, with its own names and types. */
    private Map<ColumnPair, Column> columnsOf(ComparedTable table) {
        return targetColumns.computeIfAbsent(table, absent -> {
            List<ColumnPair> pairs = table.target.pairs();
            Table defined = Table.of(
                    "", pairs.stream().map(pair -> pair.target().definition()).toList());
            return defined.columns().stream()
                    .collect(Collectors.toMap(column -> pairs.get(column.index()), column -> column));
        });
    }
}
