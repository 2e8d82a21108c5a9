package io.ggtrail.cli.history;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The places where a key's history may have changes that cannot be seen. */
public final class Breaks {
    private static final String EVERY_TABLE = "";

    /** Each is a tree entry and a message; a trail with more is beyond explaining. */
    private static final int MAX_PLACES = 1_000_000;

    private final Map<String, NavigableMap<Position, String>> unseen = new HashMap<>();
    private final Map<String, NavigableSet<Position>> redefinitions = new HashMap<>();
    private int places;

    void add(Problem problem) {
        if (problem.hidesChanges()) {
            add(EVERY_TABLE, problem.from(), problem.message());
        }
    }

    /** A change that may concern any key of its table. */
    void addUnjudged(Change change, String reason) {
        add(change.table().hasName() ? change.table().name() : EVERY_TABLE, change.position(), reason);
    }

    private void add(String table, Position position, String reason) {
        if (++places > MAX_PLACES) {
            throw new TrailException("more than " + MAX_PLACES
                    + " changes or ranges cannot be read, which is the limit for a history; the last is at " + position
                    + ": " + reason);
        }
        unseen.computeIfAbsent(table, absent -> new TreeMap<>()).put(position, reason);
    }

    void addRedefinition(String table, Position position) {
        redefinitions.computeIfAbsent(table, absent -> new TreeSet<>()).add(position);
    }

    /** The first such place strictly between two positions, in words; or null. */
    public @Nullable String between(Position from, Position to, String table) {
        for (String scope : List.of(EVERY_TABLE, table)) {
            Map.Entry<Position, String> next =
                    unseen.getOrDefault(scope, Collections.emptyNavigableMap()).higherEntry(from);
            if (next != null && next.getKey().isBefore(to)) {
                return next.getValue() + (scope.isEmpty() ? "" : " (at " + next.getKey() + ")");
            }
        }
        return null;
    }

    boolean isRedefinedBetween(Position from, Position to, String table) {
        Position next = redefinitions
                .getOrDefault(table, Collections.emptyNavigableSet())
                .higher(from);
        return next != null && !next.isAfter(to);
    }
}
