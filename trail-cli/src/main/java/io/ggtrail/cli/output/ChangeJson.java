package io.ggtrail.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes changes as JSON objects, straight from the trail's bytes. For one thread. */
public final class ChangeJson {
    private static final SerializedString SEQNO = new SerializedString("seqno");
    private static final SerializedString RBA = new SerializedString("rba");
    private static final SerializedString TABLE = new SerializedString("table");
    private static final SerializedString OP = new SerializedString("op");
    private static final SerializedString IO_TYPE = new SerializedString("io_type");
    private static final SerializedString COMMIT_TS = new SerializedString("commit_ts");
    private static final SerializedString CSN = new SerializedString("csn");
    private static final SerializedString XID = new SerializedString("xid");
    private static final SerializedString ROWID = new SerializedString("rowid");
    private static final SerializedString STATE = new SerializedString("state");
    private static final SerializedString KEY = new SerializedString("key");
    private static final SerializedString BEFORE = new SerializedString("before");
    private static final SerializedString AFTER = new SerializedString("after");
    private static final SerializedString ROW = new SerializedString("row");
    private static final SerializedString MISSING = new SerializedString("missing");

    private final JsonGenerator json;
    private final Times times;
    private final Shortfalls shortfalls;
    private final ImageFields before = new ImageFields();
    private final ImageFields after = new ImageFields();
    private final TextBuffer picked = new TextBuffer();
    private final Map<Column, String> undecoded = new LinkedHashMap<>();

    public ChangeJson(JsonGenerator json, Times times, Shortfalls shortfalls) {
        this.json = json;
        this.times = times;
        this.shortfalls = shortfalls;
    }

    public void write(ChangeView change) throws IOException {
        json.writeStartObject();
        writeFields(change, null);
        json.writeEndObject();
    }

    /** An array of changes, to be written later by this object's generator. */
    public Json.Writable list(List<Change> changes) {
        return target -> {
            json.writeStartArray();
            for (Change change : changes) {
                write(change);
            }
            json.writeEndArray();
        };
    }

    /** Also writes where each column of the row comes from, and {@code more} fields. */
    public void write(Row row, Map<String, ? extends @Nullable Object> more) throws IOException {
        json.writeStartObject();
        writeFields(row.change(), row);
        json.writeObjectFieldStart("origin");
        for (Column column : row.change().table().columns()) {
            String origin = row.origin(column);
            if (origin != null) {
                json.writeStringField(column.name(), origin);
            }
        }
        json.writeEndObject();
        writeIfAny("rowid_warning", row.rowidWarning());
        for (Map.Entry<String, ? extends @Nullable Object> field : more.entrySet()) {
            Json.field(json, field.getKey(), field.getValue());
        }
        json.writeEndObject();
    }

    private void writeFields(ChangeView change, @Nullable Row row) throws IOException {
        shortfalls.check(change);
        writeHeader(change);
        JsonNames names = JsonNames.of(change.table());
        before.encode(change, change.before(), names, undecoded);
        after.encode(change, change.after(), names, undecoded);
        boolean hasRow = change.before() != null || change.after() != null;
        json.writeFieldName(KEY);
        writeRow(change, hasRow, change.table().keyColumns());
        if (change.changesKey()) {
            Map<String, @Nullable Object> oldKey = Json.object();
            change.table().keyColumns().stream()
                    .filter(column -> change.sourceOf(column) != null)
                    .forEach(column ->
                            oldKey.put(column.name(), change.oldValue(column).text()));
            Json.field(json, "old_key", oldKey);
        }
        json.writeFieldName(BEFORE);
        writeImage(change.before(), before);
        json.writeFieldName(AFTER);
        writeImage(change.after(), after);
        json.writeFieldName(ROW);
        int written = 0;
        if (row == null || row.lastSeen().isEmpty()) {
            written = writeRow(change, hasRow, change.table().columns());
        } else {
            Json.write(json, row.values());
        }
        json.writeFieldName(MISSING);
        json.writeStartArray();
        for (Column column : written == change.table().columns().size() ? List.<Column>of() : change.missing()) {
            if (row == null || !row.lastSeen().containsKey(column)) {
                json.writeString(column.name());
            }
        }
        json.writeEndArray();
        writeRareFields(change);
    }

    private void writeHeader(ChangeView change) throws IOException {
        number(SEQNO, change.seqno());
        number(RBA, change.rba());
        Position beforePosition = change.beforePosition();
        if (beforePosition != null) {
            json.writeNumberField("before_rba", beforePosition.rba());
            writeIfAny("before_seqno", beforePosition.seqno() == change.seqno() ? null : beforePosition.seqno());
        }
        text(TABLE, change.table().name());
        text(OP, change.operation().name());
        number(IO_TYPE, change.ioType());
        text(COMMIT_TS, times.iso(change.time()));
        text(CSN, change.csn());
        text(XID, change.xid());
        text(ROWID, change.rowid());
        text(STATE, change.state().toString());
    }

    private void writeRareFields(ChangeView change) throws IOException {
        writeIfAny("csn_note", change.transaction().whyNoCsn());
        writeIfAny("ddl", change.ddl());
        Lobs lobs = change.lobs();
        if (lobs != null) {
            Json.field(
                    json,
                    "lobs",
                    Json.object(
                            "count",
                            lobs.count(),
                            "bytes",
                            lobs.bytes(),
                            "positions",
                            lobs.positions(),
                            "possible_columns",
                            change.table().columns().stream()
                                    .filter(change::mayBeLob)
                                    .toList()));
        }
        writeIfAny("user_tokens", change.userTokens().isEmpty() ? null : change.userTokens());
        if (!undecoded.isEmpty() && change.table().isDefined()) {
            Json.field(json, "undecoded", undecoded);
            undecoded.forEach((column, reason) -> shortfalls.addValue(change, column, reason));
        }
        undecoded.clear();
        writeIfAny("error", Shortfalls.whyUnreadable(change));
        Fault fault = change.fault();
        writeIfAny("data_hex", fault == null ? null : fault.hex());
        Fault tokens = change.tokenFault();
        writeIfAny("tokens_hex", tokens == null ? null : tokens.hex());
    }

    private void writeImage(@Nullable Image image, ImageFields fields) throws IOException {
        if (image == null) {
            json.writeNull();
        } else {
            Json.writeEncodedObject(json, fields.all());
        }
    }

    /** Returns how many of the columns the change tells. */
    @SuppressWarnings("ReferenceEquality")
    private int writeRow(ChangeView change, boolean hasRow, List<Column> columns) throws IOException {
        if (!hasRow) {
            json.writeNull();
            return 0;
        }
        picked.clear();
        int count = 0;
        Image afterImage = change.after();
        for (int index = 0; index < columns.size(); index++) {
            Image source = change.sourceOf(columns.get(index));
            if (source != null) {
                (source == afterImage ? after : before).appendField(picked, columns.get(index));
                count++;
            }
        }
        Json.writeEncodedObject(json, picked);
        return count;
    }

    private void number(SerializedString name, long value) throws IOException {
        json.writeFieldName(name);
        json.writeNumber(value);
    }

    private void text(SerializedString name, @Nullable String value) throws IOException {
        json.writeFieldName(name);
        json.writeString(value);
    }

    private void writeIfAny(String name, @Nullable Object value) throws IOException {
        if (value != null) {
            Json.field(json, name, value);
        }
    }
}
