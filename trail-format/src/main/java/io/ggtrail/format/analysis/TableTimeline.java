package io.ggtrail.format.analysis;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.analysis.DdlStatement.Impact;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Table;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What happened to one table as a whole, in trail order: its definitions, truncates and DDL, and what the trail lost. */
final class TableTimeline {
    /** One of those. It has either a problem or a change, and an impact only if that change has no row. */
    record Entry(
            Position position,
            @Nullable Problem problem,
            @Nullable Change change,
            @Nullable Impact impact,
            boolean defines) {
        static Entry of(Problem problem) {
            return new Entry(problem.from(), problem, null, null, false);
        }

        static Entry of(Change change, @Nullable Impact impact, boolean defines) {
            return new Entry(change.position(), null, change, impact, defines);
        }

        void tell(Account account, String table) {
            if (problem != null) {
                account.accept(problem);
            } else if (impact != null) {
                account.accept(requireNonNull(change), Map.of(table, impact));
            } else if (defines) {
                account.define(requireNonNull(change));
            } else {
                account.accept(requireNonNull(change));
            }
        }
    }

    final String table;
    final List<Entry> entries;

    /** Where columns may have lost their names or their values. */
    private final NavigableSet<Position> alterations = new TreeSet<>();

    /** The entries must include a definition. */
    TableTimeline(String table, List<Entry> unsorted) {
        this.table = table;
        // A loss is reported at the change behind it.
        this.entries = unsorted.stream()
                .sorted(comparing(Entry::position).thenComparing(entry -> entry.problem == null))
                .toList();
        Table previous = null;
        for (Entry entry : entries) {
            if (entry.defines) {
                Table next = requireNonNull(entry.change).table();
                if (previous != null && !next.extendsColumnsOf(previous)) {
                    alterations.add(entry.position);
                }
                previous = next;
            } else if (entry.impact == Impact.RESHAPES
                    && !new DdlStatement(requireNonNull(entry.change).ddl()).onlyAddsColumns()) {
                alterations.add(entry.position);
            }
        }
    }

    /** Whether columns have kept their places and values from behind one position up to another. */
    boolean keepsColumns(Position after, Position upTo) {
        Position next = alterations.higher(after);
        return next == null || next.isAfter(upTo);
    }

    /**
     * The table's columns at a position.
     *
     * @param table the nearest definition
     * @param certain false if that comes from behind later DDL, so that some of its columns may not have been there
     */
    record Shape(Table table, boolean certain) {}

    Shape shapeAt(Position position) {
        Table known = null;
        boolean outdated = true;
        boolean laterDdl = false;
        for (Entry entry : entries) {
            boolean later = !entry.position.isBefore(position);
            if (later && known != null && (!outdated || laterDdl)) {
                break;
            } else if (entry.defines) {
                known = requireNonNull(entry.change).table();
                outdated = false;
                if (later) {
                    return new Shape(known, !laterDdl);
                }
            } else if (entry.impact == Impact.RESHAPES) {
                outdated = true;
                laterDdl |= later;
            }
        }
        return new Shape(requireNonNull(known), true);
    }

    /** Whether a truncate comes at or behind the position. */
    boolean isEmptiedFrom(Position position) {
        return entries.stream().anyMatch(entry -> entry.impact == Impact.EMPTIES && !entry.position.isBefore(position));
    }
}
