package io.ggtrail.cli.exceptions;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One exception as it was read, before its fields are given meanings.
 *
 * @param place where in the input it is
 * @param fields its values by their headings
 * @param flaw why it cannot be trusted, or null
 * @param undecodableColumns for each column of a discarded row that is not text, where and why
 */
record InputRow(
        String place,
        Map<String, @Nullable String> fields,
        @Nullable String flaw,
        Map<String, String> undecodableColumns) {
    InputRow(String place, Map<String, @Nullable String> fields, @Nullable String flaw) {
        this(place, fields, flaw, Map.of());
    }
}
