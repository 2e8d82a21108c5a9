package io.ggtrail.cli.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.ggtrail.cli.io.Shortfall;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changes in the JSON of GoldenGate for Big Data, which Flink's ogg-json format reads. */
final class OggJson implements Export.Renderer {
    private final JsonGenerator json;
    private final Shortfalls shortfalls;
    private final Times times = new Times(ZoneOffset.UTC);
    private final String now = times.local(TrailTime.of(Instant.now())).replace(' ', 'T');
    private final TextBuffer text = new TextBuffer();

    OggJson(JsonGenerator json, Shortfalls shortfalls) {
        this.json = json;
        this.shortfalls = shortfalls;
    }

    @Override
    public void render(ChangeCursor change) throws IOException {
        if (change.operation() == Operation.DDL) {
            shortfalls.add(Shortfall.DDL_LEFT_OUT, change, null);
            return;
        }
        if (!shortfalls.check(change)) {
            return;
        }
        json.writeStartObject();
        json.writeStringField("table", change.table().name());
        json.writeStringField(
                "op_type",
                change.operation() == Operation.UPSERT
                        ? "I"
                        : change.operation().name().substring(0, 1));
        json.writeStringField("op_ts", times.local(change.time()));
        json.writeStringField("current_ts", now);
        json.writeStringField("pos", tenDigits(change.seqno()) + tenDigits(change.rba()));
        Json.field(json, "primary_keys", change.table().keyColumns());
        Image before = change.before();
        if (before != null) {
            writeRow(
                    "before",
                    change,
                    column ->
                            before.has(column) && !(before.isNull(column) && change.mayBeLob(column)) ? before : null);
        }
        if (change.after() != null) {
            writeRow("after", change, change::sourceOf);
        }
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
        List<Column> missing = change.missing();
        if (!missing.isEmpty()) {
            shortfalls.add(Shortfall.LACKS_COLUMNS, change, "it lacks " + missing.get(0));
        }
    }

    private static String tenDigits(long number) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, 10 - digits.length())) + digits;
    }

    private void writeRow(String name, ChangeView change, Function<Column, @Nullable Image> sources)
            throws IOException {

        json.writeObjectFieldStart(name);
        for (Column column : change.table().columns()) {
            Image source = sources.apply(column);
            if (source == null) {
                continue;
            }
            String reason = source.isNull(column) ? null : source.appendTo(text.clear(), column);
            if (reason != null) {
                // Hex would pass for the value here.
                shortfalls.addValue(change, column, reason);
                continue;
            }
            json.writeFieldName(column.name());
            if (source.isNull(column)) {
                json.writeNull();
            } else if (column.kind().isNumeric() && column.width() > 0 && column.kind() != Column.Kind.FLOAT) {
                json.writeNumber(text.toString());
            } else if (column.kind().isNumeric() && column.canonical(text.toString()) != null) {
                // Oracle writes .5, which JSON doesn't allow.
                json.writeNumber(new BigDecimal(text.toString().strip()).toPlainString());
            } else {
                json.writeString(text.toString());
            }
        }
        json.writeEndObject();
    }
}
