package io.ggtrail.cli.exceptions;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One exception as it was read, before its fields are given meanings.
 *
 * @param place where in the input it is
 * @param fields its values by their headings
 * @param flaw why it cannot be trusted, or null
 * @param undecodableColumns for each column of a discarded row that is not text, where and why
 * @param fromMessages whether a process logged it, so that its values are the target's
 */
record InputRow(
        String place,
        Map<String, @Nullable String> fields,
        @Nullable String flaw,
        Map<String, String> undecodableColumns,
        boolean fromMessages) {

    InputRow(String place, Map<String, @Nullable String> fields, @Nullable String flaw) {
        this(place, fields, flaw, Map.of(), false);
    }

    static InputRow ofMessages(String place, Map<Field, String> facts, Map<String, String> undecodableColumns) {
        return new InputRow(place, Map.of(), null, undecodableColumns, true).with(facts);
    }

    /** With these fields set, under their usual names. */
    InputRow with(Map<Field, String> facts) {
        Map<String, @Nullable String> all = new LinkedHashMap<>(fields);
        facts.forEach((field, value) -> all.put(field.names.get(0), value));
        return new InputRow(place, all, flaw, undecodableColumns, fromMessages);
    }

    InputRow at(String otherPlace) {
        return new InputRow(otherPlace, fields, flaw, undecodableColumns, fromMessages);
    }
}
