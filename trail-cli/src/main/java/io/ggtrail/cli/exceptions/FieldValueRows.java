package io.ggtrail.cli.exceptions;

import io.ggtrail.cli.input.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows turned on their side: a field and its value on each line. A field that comes again starts the next row. */
final class FieldValueRows {
    private static final Pattern LINE = Pattern.compile("\\s*\"?([A-Za-z_][\\w$#]*)\"?(?:\\s*[:=|,;]\\s*|\\s+|$)(.*)");

    private FieldValueRows() {}

    static List<InputRow> read(TextFile file, ColumnMap columns) {
        List<String> lines = file.lines();
        List<InputRow> rows = new ArrayList<>();
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        for (int index = 0; index < lines.size(); index++) {
            Matcher line = LINE.matcher(lines.get(index));
            if (!line.matches() || columns.field(line.group(1)) == null) {
                continue;
            }
            if (rows.isEmpty() || fields.containsKey(line.group(1))) {
                fields = new LinkedHashMap<>();
                rows.add(new InputRow(file.place(index + 1L), fields, null));
            }
            fields.put(line.group(1), TextFile.unquote(line.group(2)));
        }
        return rows;
    }
}
