package io.ggtrail.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An image's values as text, decoded once although JSON has most of them two or three times. Reusable. */
final class DecodedImage {
    private static final int NULL = -1;

    private final TextBuffer text = new TextBuffer();
    private int[] starts = new int[0];
    private int[] ends = new int[0];
    private @Nullable String[] reasons = new String[0];
    private boolean anyUndecoded;

    void decode(@Nullable Image image, Table table) {
        if (image == null) {
            return;
        }
        if (starts.length < image.columnCount() || anyUndecoded) {
            starts = new int[image.columnCount()];
            ends = new int[starts.length];
            reasons = new String[starts.length];
            anyUndecoded = false;
        }
        text.clear();
        for (int index = 0; index < image.columnCount(); index++) {
            Column column = table.columns().get(index);
            starts[index] = image.has(column) && !image.isNull(column) ? text.length() : NULL;
            String reason = starts[index] == NULL ? null : image.appendTo(text, column);
            ends[index] = text.length();
            if (reason != null) {
                reasons[index] = reason;
                anyUndecoded = true;
            }
        }
    }

    @Nullable
    String whyUndecoded(Column column) {
        return reasons[column.index()];
    }

    void write(JsonGenerator json, Column column) throws IOException {
        int start = starts[column.index()];
        if (start == NULL) {
            json.writeNull();
        } else {
            JsonNames.writeText(json, text, start, ends[column.index()]);
        }
    }
}
