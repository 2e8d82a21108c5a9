package io.ggtrail.cli.output;

import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.TextBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An image's columns as JSON fields, each encoded once although a change has most of them two or three times. Reusable.
 */
final class ImageFields {
    private final JsonText fields = new JsonText();
    private final TextBuffer value = new TextBuffer();
    private int[] ends = new int[0];

    /** Encodes the columns that the image tells, and puts those that would not decode in {@code undecoded}. */
    void encode(ChangeView change, @Nullable Image image, JsonNames names, Map<Column, String> undecoded) {
        if (image == null) {
            return;
        }
        if (ends.length < image.columnCount()) {
            ends = new int[image.columnCount()];
        }
        fields.clear();
        List<Column> columns = change.table().columns();
        for (int index = 0; index < image.columnCount(); index++) {
            Column column = columns.get(index);
            if (image.has(column) && !image.isNull(column)) {
                String reason = image.appendTo(value.clear(), column);
                fields.add(names.name(column)).string(value);
                if (reason != null) {
                    undecoded.put(column, reason);
                }
            } else if (image.has(column) && !change.mayBeLob(column)) {
                fields.add(names.name(column)).nothing();
            }
            ends[index] = fields.length();
        }
    }

    JsonText all() {
        return fields;
    }

    void appendField(JsonText out, Column column) {
        int index = column.index();
        out.add(fields, index == 0 ? 0 : ends[index - 1], ends[index]);
    }
}
