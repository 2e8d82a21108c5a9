package io.ggtrail.format.scan;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Values to look for in some columns.
 *
 * @param columns the columns' names as typed; empty for the bare value of a one-column key
 * @param values one for each column, as typed; null for NULL
 * @param table the one table to look in, by its exact name; null for any that has the columns
 */
public record Key(
        List<String> columns,
        List<@Nullable String> values,
        @Nullable String table) {
    /** Reads {@code A=1|B=x}. Nothing is escaped in that form, so a bar splits only where a name and {@code =} follow. */
    public static Key parse(String text) {
        return parse(text, value -> value.equals(Markers.NULL) ? null : value);
    }

    /** The same as a person types it: a value may be in single quotes, and any operator but {@code =} is refused. */
    public static Key parseTyped(String text) {
        Key key = parse(text, value -> TypedValue.read(value, text));
        if (key.columns.isEmpty() && text.matches("[\\w\"$#]+\\s*([!^~<>]=|<>).*")) {
            throw new TrailException("'" + text + "' is not a key, which takes no operator but =;"
                    + " if it is all one value, put that in single quotes");
        }
        return key;
    }

    /** Reads {@code A=1|B=x}, with each value as {@code reader} takes it. */
    public static Key parse(String text, Function<String, @Nullable String> reader) {
        List<String> columns = new ArrayList<>();
        List<@Nullable String> values = new ArrayList<>();
        int start = 0;
        do {
            int equals = nameEnd(text, start);
            if (equals < 0) {
                return new Key(List.of(), Collections.singletonList(reader.apply(text)), null);
            }
            int end = text.indexOf('|', equals);
            while (end >= 0 && nameEnd(text, end + 1) < 0) {
                end = text.indexOf('|', end + 1);
            }
            columns.add(text.substring(start, equals).strip());
            String value = text.substring(equals + 1, end < 0 ? text.length() : end);
            // In A = 1 the blanks are layout; in A= 1 the blank may be data.
            values.add(reader.apply(text.charAt(equals - 1) == ' ' ? value.strip() : value));
            start = end + 1;
        } while (start > 0);
        return new Key(columns, values, null);
    }

    /** The columns of a table that a key with these names is tried on; none if the table doesn't fit it. */
    public static List<Column> columnsIn(List<String> names, Table table) {
        List<Column> columns = new ArrayList<>(names.isEmpty() ? table.keyColumns() : List.of());
        names.forEach(name -> Optional.ofNullable(table.column(name)).ifPresent(columns::add));
        return columns.size() == Math.max(1, names.size()) ? columns : List.of();
    }

    public static Key bare(String value) {
        return new Key(List.of(), Collections.singletonList(value(value)), null);
    }

    /** A typed value, of which {@code <null>} is NULL and {@code '<null>} that text. Other markers are refused. */
    public static @Nullable String value(String typed) {
        if (typed.equals(Markers.NULL)) {
            return null;
        }
        if (Markers.isMarker(typed)) {
            throw new TrailException(typed + " stands for a value that is not known: leave that column out, or write '"
                    + typed + " for this very text");
        }
        return Markers.unescape(typed);
    }

    /** The index of the {@code =} behind a column's name that starts at {@code from}, or -1. */
    private static int nameEnd(String text, int from) {
        boolean quoted = false;
        for (int at = from; at < text.length(); at++) {
            char next = text.charAt(at);
            quoted ^= next == '"';
            if (next == '=' && !quoted) {
                return at > from ? at : -1;
            }
            if (!quoted && !Character.isLetterOrDigit(next) && "_$#\" ".indexOf(next) < 0) {
                return -1;
            }
        }
        return -1;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("|");
        for (int index = 0; index < values.size(); index++) {
            String value = values.get(index);
            text.add((columns.isEmpty() ? "" : columns.get(index) + "=")
                    + (value == null ? Markers.NULL : Markers.escape(value)));
        }
        return text.toString();
    }
}
