package io.ggtrail.format.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change for {@link TrailWriter} to write.
 *
 * @param type the record's type; a single-image update with a before image is written as two records
 * @param table its table
 * @param before values by column name, with null for NULL; or null for no image
 * @param after the same for the after image
 * @param data the data of a record that has no images
 */
@SuppressWarnings("ArrayRecordComponent")
public record Edit(
        RecordType type,
        Table table,
        @Nullable Map<String, @Nullable String> before,
        @Nullable Map<String, @Nullable String> after,
        byte[] data) {
    /** Images are given as {@code A=1|B=<null>}. */
    public static Edit of(RecordType type, Table table, @Nullable String before, @Nullable String after) {
        return new Edit(type, table, values(before), values(after), new byte[0]);
    }

    public static Edit insert(Table table, String row) {
        return of(RecordType.INSERT, table, null, row);
    }

    public static Edit update(Table table, String before, String after) {
        return of(RecordType.UNIFIED_UPDATE, table, before, after);
    }

    public static Edit updateWithoutBefore(Table table, String after) {
        return of(RecordType.FIELD_COMPRESSED, table, null, after);
    }

    public static Edit delete(Table table, String row) {
        return of(RecordType.DELETE, table, row, null);
    }

    /** DDL names its object's owner and name, and no container. */
    public static Edit ddl(Table table, String statement) {
        List<String> parts = TableName.parts(table.name());
        String text = ",B3='" + parts.get(parts.size() - 2) + "',,B4='" + parts.get(parts.size() - 1) + "',,C1='"
                + statement + "',";
        return raw(RecordType.DDL, table, text.getBytes(UTF_8));
    }

    public static Edit raw(RecordType type, Table table, byte[] data) {
        return new Edit(type, table, null, null, data);
    }

    private static @Nullable Map<String, @Nullable String> values(@Nullable String text) {
        if (text == null) {
            return null;
        }
        Key parsed = Key.parse(text);
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int index = 0; index < parsed.columns().size(); index++) {
            values.put(parsed.columns().get(index), parsed.values().get(index));
        }
        return values;
    }
}
