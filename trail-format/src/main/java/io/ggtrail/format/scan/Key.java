package io.ggtrail.format.scan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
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
    private static final String NULL = "<null>";

    /** Reads {@code A=1|B=x}. Nothing is escaped in that form, so a bar splits only where a name and {@code =} follow. */
    public static Key parse(String text) {
        List<String> columns = new ArrayList<>();
        List<@Nullable String> values = new ArrayList<>();
        int start = 0;
        do {
            int equals = nameEnd(text, start);
            if (equals < 0) {
                return bare(text);
            }
            int end = text.indexOf('|', equals);
            while (end >= 0 && nameEnd(text, end + 1) < 0) {
                end = text.indexOf('|', end + 1);
            }
            columns.add(text.substring(start, equals).strip());
            values.add(value(text.substring(equals + 1, end < 0 ? text.length() : end)));
            start = end + 1;
        } while (start > 0);
        return new Key(columns, values, null);
    }

    public static Key bare(String value) {
        return new Key(List.of(), Collections.singletonList(value(value)), null);
    }

    /** A typed value, of which {@code <null>} is NULL. */
    public static @Nullable String value(String typed) {
        return typed.equals(NULL) ? null : typed;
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
            text.add((columns.isEmpty() ? "" : columns.get(index) + "=") + requireNonNullElse(values.get(index), NULL));
        }
        return text.toString();
    }
}
