package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When an exception's key is a change's. The check at a position and the search both take their rules from here: values
 * that {@link #fits} accepts have one {@link #hash}.
 */
public final class ClaimedKey {
    /** A discard file's word for NULL. */
    private static final String NULL_WORD = "NULL";

    private static final long OF_MARKER = Fingerprint.of(Markers.NULL);
    private static final long OF_NULL_WORD = Fingerprint.of(NULL_WORD);
    private static final long OF_BLANK = Fingerprint.of("");

    private ClaimedKey() {}

    /** A value that the record lacks, or that is spelled in a way that cannot be read, contradicts nothing. */
    static boolean fits(Claims claims, ChangeView change, boolean old) {
        Key claimed = requireNonNull(claims.key());
        List<@Nullable Column> columns = comparedColumns(claims, change.table());
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            String typed = claimed.values().get(index);
            if (column == null || !isReadable(column, typed)) {
                continue;
            }
            Value value = old ? change.lookupValue(column) : change.value(column);
            if (value.isKnown() && !isEqual(column, typed, value.text())) {
                return false;
            }
        }
        return true;
    }

    /** Whether each value of the change's key is among the claimed ones. */
    static boolean fitsUnderOtherNames(Key claimed, ChangeView change) {
        return change.table().identifyingColumns().stream()
                .allMatch(column -> claimed.values().stream()
                        .anyMatch(typed -> isEqual(
                                column, typed, change.lookupValue(column).text())));
    }

    /** The column to compare each value with, or null. COLMAP may change other columns than the key's, so they seldom count. */
    public static List<@Nullable Column> comparedColumns(Claims claims, Table table) {
        List<@Nullable Column> columns = new ArrayList<>(Claims.columnsOf(requireNonNull(claims.key()), table));
        if (claims.keyOfTarget() || columns.stream().anyMatch(column -> column != null && column.isKey())) {
            columns.replaceAll(column -> column != null && column.isKey() ? column : null);
        }
        return columns;
    }

    public static boolean isReadable(Column column, @Nullable String typed) {
        return typed == null || typed.isBlank() || column.canonical(typed) != null;
    }

    /**
     * Exports trim their cells, and a NULL key column comes out of {@code @STRCAT} as nothing. Nor is anything escaped,
     * so a word for NULL may be that very text.
     */
    private static boolean isEqual(Column column, @Nullable String typed, @Nullable String actual) {
        String trimmed = requireNonNullElse(actual, "").strip();
        return typed == null
                ? trimmed.isEmpty() || trimmed.equals(Markers.NULL) || trimmed.equals(NULL_WORD)
                : typed.strip().equals(trimmed) || column.isEqual(typed, actual);
    }

    /** The hash of a readable value in an exception. */
    public static long hash(Column column, @Nullable String typed) {
        return hash(Fingerprint.of(typed == null ? null : column.canonical(typed)));
    }

    /** The hash of a value in a trail, from its fingerprint. */
    public static long hash(long fingerprint) {
        boolean likeNull =
                fingerprint == Fingerprint.OF_NULL || fingerprint == OF_MARKER || fingerprint == OF_NULL_WORD;
        return likeNull ? OF_BLANK : fingerprint;
    }
}
