package io.ggtrail.cli.export;

import io.ggtrail.cli.io.Shortfall;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.cli.output.JsonNames;
import io.ggtrail.cli.output.JsonText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.PerTable;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changes in the JSON of GoldenGate for Big Data, which Flink's ogg-json format reads. */
final class OggJson implements Export.Renderer {
    private static final TextBuffer OP_TYPE = JsonText.name("op_type");
    private static final TextBuffer OP_TS = JsonText.name("op_ts");
    private static final TextBuffer POS = JsonText.name("pos");
    private static final TextBuffer BEFORE = JsonText.name("before");
    private static final TextBuffer AFTER = JsonText.name("after");
    private static final PerTable<TextBuffer> PRIMARY_KEYS =
            new PerTable<>(table -> JsonText.fields("primary_keys", table.keyColumns()));

    private final OutputStream out;
    private final Shortfalls shortfalls;
    private final Times times = new Times(ZoneOffset.UTC);
    private final TextBuffer now = JsonText.fields(
            "current_ts", times.local(TrailTime.of(Instant.now())).replace(' ', 'T'));
    private final JsonText json = new JsonText();
    private final JsonText row = new JsonText();
    private final TextBuffer text = new TextBuffer();

    OggJson(OutputStream out, Shortfalls shortfalls) {
        this.out = out;
        this.shortfalls = shortfalls;
    }

    @Override
    public void render(ChangeCursor change) throws IOException {
        Operation operation = change.operation();
        if (operation == Operation.DDL) {
            shortfalls.add(Shortfall.DDL_LEFT_OUT, change, null);
            return;
        }
        if (!shortfalls.check(change)) {
            return;
        }
        JsonNames names = JsonNames.of(change.table());
        json.clear().add(names.tableField());
        json.add(OP_TYPE)
                .string(text.clear()
                        .append(
                                operation == Operation.UPSERT
                                        ? 'I'
                                        : operation.name().charAt(0)));
        json.add(OP_TS).string(times.local(change.time())).add(now);
        json.add(POS).string(text.clear().appendPadded(change.seqno(), 10).appendPadded(change.rba(), 10));
        json.add(PRIMARY_KEYS.get(change.table()));
        Image before = change.before();
        if (before != null || operation == Operation.UPDATE) {
            // Flink stops at an update that has no such field.
            addRow(BEFORE, change, names, column -> tellsOldValue(before, change, column) ? before : null);
        }
        if (change.after() != null) {
            addRow(AFTER, change, names, change::sourceOf);
        }
        json.writeLine(out);
        List<Column> missing = change.missing();
        if (!missing.isEmpty()) {
            shortfalls.add(Shortfall.LACKS_COLUMNS, change, "it lacks " + missing.get(0));
        } else if (before != null && before.size() > 0 && change.after() != null) {
            checkWhole(before, change);
        }
    }

    /** A consumer retracts the row that the before image describes, with NULL for whatever that leaves out. */
    private void checkWhole(Image before, ChangeView change) {
        for (Column column : change.table().columns()) {
            if (!tellsOldValue(before, change, column)) {
                shortfalls.add(Shortfall.LACKS_COLUMNS, change, "its before image lacks " + column);
                return;
            }
        }
    }

    private static boolean tellsOldValue(@Nullable Image before, ChangeView change, Column column) {
        return before != null && before.has(column) && !(before.isNull(column) && change.mayBeLob(column));
    }

    private void addRow(
            TextBuffer name, ChangeView change, JsonNames names, Function<Column, @Nullable Image> sources) {
        row.clear();
        for (Column column : change.table().columns()) {
            Image source = sources.apply(column);
            if (source != null && source.isNull(column)) {
                row.add(names.name(column)).nothing();
            } else if (source != null) {
                String reason = source.appendTo(text.clear(), column);
                shortfalls.addValue(change, column, reason);
                // Hex would pass for the value here.
                if (reason == null) {
                    addValue(row.add(names.name(column)), column);
                }
            }
        }
        json.add(name).object(row);
    }

    private void addValue(JsonText field, Column column) {
        if (column.kind().isBinaryInteger()) {
            field.add(text);
        } else if (column.kind().isNumeric()) {
            addNumber(field, column, text.toString());
        } else if (column.kind() == Column.Kind.BINARY) {
            field.string(Base64.getEncoder().encodeToString(HexFormat.of().parseHex(text.toString())));
        } else {
            field.string(text);
        }
    }

    /** Oracle writes .5, which JSON doesn't allow; nor has it a number for infinity. */
    private void addNumber(JsonText field, Column column, String stored) {
        String canonical = column.canonical(stored);
        if (canonical == null) {
            field.string(text);
        } else if (canonical.equals(stored)) {
            field.add(text);
        } else {
            field.add(text.clear().append(new BigDecimal(stored.strip()).toPlainString()));
        }
    }
}
