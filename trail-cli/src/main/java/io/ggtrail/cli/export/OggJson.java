package io.ggtrail.cli.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import io.ggtrail.cli.io.Omission;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.JsonFields;
import io.ggtrail.cli.output.JsonNames;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changes in the JSON of GoldenGate for Big Data, which Flink's ogg-json format reads. */
final class OggJson implements Export.Renderer {
    private static final SerializableString TABLE = Json.encoded("table");
    private static final SerializableString OP_TYPE = Json.encoded("op_type");
    private static final SerializableString OP_TS = Json.encoded("op_ts");
    private static final SerializableString CURRENT_TS = Json.encoded("current_ts");
    private static final SerializableString POS = Json.encoded("pos");
    private static final SerializableString PRIMARY_KEYS = Json.encoded("primary_keys");
    private static final SerializableString BEFORE = Json.encoded("before");
    private static final SerializableString AFTER = Json.encoded("after");

    private final JsonGenerator json;
    private final Omissions omissions;
    private final Fields fields;
    private final Times times = new Times(ZoneOffset.UTC);
    private final SerializableString now =
            Json.encoded(times.local(TrailTime.of(Instant.now())).replace(' ', 'T'));
    private @Nullable ChangeView current;

    OggJson(OutputStream out, Omissions omissions) throws IOException {
        this.json = Json.generator(out);
        this.omissions = omissions;
        this.fields = new Fields(json);
    }

    @Override
    public void render(ChangeCursor change) throws IOException {
        Operation operation = change.operation();
        if (operation == Operation.DDL) {
            omissions.add(Omission.DDL_LEFT_OUT, change, null);
            return;
        }
        if (!omissions.check(change)) {
            return;
        }
        current = change;
        json.writeStartObject();
        writeHeader(change, fields.useNamesOf(change.table()));
        Image before = change.before();
        if (before != null || operation == Operation.UPDATE) {
            // Flink stops at an update that has no such field.
            boolean whole = before != null && isWhole(before, change);
            writeRow(BEFORE, change, column -> whole || tellsOldValue(before, change, column) ? before : null);
        }
        if (change.after() != null) {
            writeRow(AFTER, change, change::sourceOf);
        }
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
        List<Column> missing = change.missing();
        if (!missing.isEmpty()) {
            omissions.add(Omission.LACKS_COLUMNS, change, "it lacks " + missing.get(0));
        } else if (before != null && before.size() > 0 && change.after() != null && !isWhole(before, change)) {
            checkWhole(before, change);
        }
    }

    private void writeHeader(ChangeView change, JsonNames names) throws IOException {
        json.writeFieldName(TABLE);
        json.writeString(names.table());
        json.writeFieldName(OP_TYPE);
        json.writeString(
                switch (change.operation()) {
                    case INSERT, UPSERT -> "I";
                    case UPDATE -> "U";
                    case DELETE -> "D";
                    default -> "T";
                });
        json.writeFieldName(OP_TS);
        writePlain(times.local(change.time()));
        json.writeFieldName(CURRENT_TS);
        json.writeString(now);
        json.writeFieldName(POS);
        StringBuilder position = Printable.appendPadded(new StringBuilder(20), change.seqno(), 10);
        writePlain(Printable.appendPadded(position, change.rba(), 10).toString());
        json.writeFieldName(PRIMARY_KEYS);
        names.writeArray(change.table().keyColumns(), json);
    }

    /** For digits and separators, which need no escape. */
    private void writePlain(String text) throws IOException {
        json.writeRawUTF8String(text.getBytes(ISO_8859_1), 0, text.length());
    }

    private static boolean isWhole(Image image, ChangeView change) {
        return image.size() == change.table().columns().size() && change.lobs() == null;
    }

    /** A consumer retracts the row that the before image describes, with NULL for whatever that leaves out. */
    private void checkWhole(Image before, ChangeView change) {
        for (Column column : change.table().columns()) {
            if (!tellsOldValue(before, change, column)) {
                omissions.add(Omission.LACKS_COLUMNS, change, "its before image lacks " + column);
                return;
            }
        }
    }

    private static boolean tellsOldValue(@Nullable Image before, ChangeView change, Column column) {
        return before != null && before.has(column) && !(before.isNull(column) && change.mayBeLob(column));
    }

    private void writeRow(SerializableString name, ChangeView change, Function<Column, @Nullable Image> sources)
            throws IOException {
        json.writeFieldName(name);
        json.writeStartObject();
        List<Column> columns = change.table().columns();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            Image source = sources.apply(column);
            if (source != null) {
                source.visit(column, fields);
            }
        }
        json.writeEndObject();
    }

    /** Numbers are JSON's own, and binary is Base64. */
    private final class Fields extends JsonFields {
        Fields(JsonGenerator json) {
            super(json);
        }

        /** Oracle writes .5, which JSON doesn't allow; nor has it a number for infinity. */
        @Override
        public void number(Column column, byte[] ascii, int offset, int length) throws IOException {
            String stored = Printable.ascii(ascii, offset, length);
            String canonical = column.kind().isBinaryInteger() ? stored : column.canonical(stored);
            if (canonical == null) {
                field(column).writeString(stored);
            } else {
                field(column)
                        .writeNumber(
                                canonical.equals(stored) ? stored : new BigDecimal(stored.strip()).toPlainString());
            }
        }

        @Override
        public void bytes(Column column, byte[] bytes, int offset, int length) throws IOException {
            if (column.kind() == Column.Kind.GUID) {
                super.bytes(column, bytes, offset, length);
            } else {
                field(column).writeBinary(bytes, offset, length);
            }
        }

        /** Left out, as hex would pass for the value here. */
        @Override
        public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) {
            omissions.addValue(requireNonNull(current), column, reason);
        }
    }
}
