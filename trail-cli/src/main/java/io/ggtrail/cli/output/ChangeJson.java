package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes as JSON objects, straight from the trail's bytes. For one thread. */
public final class ChangeJson {
    private static final SerializableString SEQNO = Json.encoded("seqno");
    private static final SerializableString RBA = Json.encoded("rba");
    private static final SerializableString BEFORE_RBA = Json.encoded("before_rba");
    private static final SerializableString TABLE = Json.encoded("table");
    private static final SerializableString OP = Json.encoded("op");
    private static final SerializableString IO_TYPE = Json.encoded("io_type");
    private static final SerializableString COMMIT_TS = Json.encoded("commit_ts");
    private static final SerializableString CSN = Json.encoded("csn");
    private static final SerializableString XID = Json.encoded("xid");
    private static final SerializableString ROWID = Json.encoded("rowid");
    private static final SerializableString STATE = Json.encoded("state");
    private static final SerializableString KEY = Json.encoded("key");
    private static final SerializableString BEFORE = Json.encoded("before");
    private static final SerializableString AFTER = Json.encoded("after");
    private static final SerializableString ROW = Json.encoded("row");
    private static final SerializableString MISSING = Json.encoded("missing");
    private static final Map<Operation, SerializableString> OPERATIONS = encodedNames(Operation.class);
    private static final Map<TransactionState, SerializableString> STATES = encodedNames(TransactionState.class);

    private final JsonGenerator json;
    private final Times times;
    private final Omissions omissions;
    private final Fields fields;
    private final Map<Column, String> undecoded = new LinkedHashMap<>();

    public ChangeJson(JsonGenerator json, Times times, Omissions omissions) {
        this.json = json;
        this.times = times;
        this.omissions = omissions;
        this.fields = new Fields(json);
    }

    private static <E extends Enum<E>> Map<E, SerializableString> encodedNames(Class<E> type) {
        Map<E, SerializableString> names = new EnumMap<>(type);
        for (E value : type.getEnumConstants()) {
            names.put(value, Json.encoded(value.toString()));
        }
        return names;
    }

    public void writeLine(ChangeView change) throws IOException {
        write(change, null, Map.of());
        json.writeRaw('\n');
        json.flush();
    }

    /** Changes as part of a report, which tells of their omissions itself. */
    public static List<Json.Writable> list(List<Change> changes, Times times) {
        return changes.stream()
                .<Json.Writable>map(
                        change -> json -> new ChangeJson(json, times, new Omissions()).write(change, null, Map.of()))
                .toList();
    }

    /** Also says where each column of the row comes from, and has {@code more} fields. */
    public static Json.Writable of(Row row, Map<String, ? extends @Nullable Object> more, Times times) {
        Map<Column, String> origins = new LinkedHashMap<>();
        for (Column column : row.change().table().columns()) {
            origins.computeIfAbsent(column, row::origin);
        }
        Map<String, @Nullable Object> last = Json.object("origin", origins);
        last.computeIfAbsent("rowid_warning", absent -> Evidence.rowidWarning(row));
        last.putAll(more);
        return json -> new ChangeJson(json, times, new Omissions()).write(row.change(), row, last);
    }

    private void write(ChangeView change, @Nullable Row row, Map<String, @Nullable Object> last) throws IOException {
        omissions.check(change);
        JsonNames names = fields.useNamesOf(change.table());
        json.writeStartObject();
        writeHeader(change, names);
        writeColumns(KEY, change, change.table().keyColumns());
        if (change.changesKey()) {
            writeOldKey(change);
        }
        // Reasons are listed in the order of the images, which hold the key again.
        undecoded.clear();
        writeImage(BEFORE, change, change.before());
        writeImage(AFTER, change, change.after());
        List<Column> missing = change.missing();
        if (row == null || row.lastSeen().isEmpty()) {
            writeColumns(ROW, change, change.table().columns());
        } else {
            writeIfAny("row", row.values());
            missing = missing.stream()
                    .filter(column -> !row.lastSeen().containsKey(column))
                    .toList();
        }
        json.writeFieldName(MISSING);
        names.writeArray(missing, json);
        writeRareFields(change);
        if (!last.isEmpty()) {
            Json.writeFields(json, last);
        }
        json.writeEndObject();
    }

    private void writeHeader(ChangeView change, JsonNames names) throws IOException {
        writeNumber(SEQNO, change.seqno());
        writeNumber(RBA, change.rba());
        Position beforePosition = change.beforePosition();
        if (beforePosition != null) {
            writeNumber(BEFORE_RBA, beforePosition.rba());
            writeIfAny("before_seqno", beforePosition.seqno() == change.seqno() ? null : beforePosition.seqno());
        }
        writeString(TABLE, names.table());
        writeString(OP, requireNonNull(OPERATIONS.get(change.operation())));
        writeNumber(IO_TYPE, change.ioType());
        writeString(COMMIT_TS, times.iso(change.time()));
        writeString(CSN, change.csn());
        writeString(XID, change.xid());
        writeString(ROWID, change.rowid());
        writeString(STATE, requireNonNull(STATES.get(change.state())));
    }

    private void writeOldKey(ChangeView change) throws IOException {
        Map<Column, @Nullable String> oldKey = new LinkedHashMap<>();
        for (Column column : change.table().keyColumns()) {
            if (change.sourceOf(column) != null) {
                oldKey.put(column, change.oldValue(column).text());
            }
        }
        writeIfAny("old_key", oldKey);
    }

    private void writeImage(SerializableString name, ChangeView change, @Nullable Image image) throws IOException {
        json.writeFieldName(name);
        if (image == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        List<Column> columns = change.table().columns();
        boolean hasLobs = change.lobs() != null;
        for (int index = 0; index < image.columnCount(); index++) {
            Column column = columns.get(index);
            if (!(hasLobs && image.isNull(column) && change.mayBeLob(column))) {
                image.visit(column, fields);
            }
        }
        json.writeEndObject();
    }

    /** Those of the columns that the change tells. */
    private void writeColumns(SerializableString name, ChangeView change, List<Column> columns) throws IOException {
        json.writeFieldName(name);
        if (change.after() == null && change.before() == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            Image source = change.sourceOf(column);
            if (source != null) {
                source.visit(column, fields);
            }
        }
        json.writeEndObject();
    }

    private void writeRareFields(ChangeView change) throws IOException {
        writeIfAny("csn_note", change.transaction().whyNoCsn());
        writeIfAny("ddl", change.ddl());
        Lobs lobs = change.lobs();
        if (lobs != null) {
            List<Column> possible =
                    change.table().columns().stream().filter(change::mayBeLob).toList();
            writeIfAny(
                    "lobs",
                    Json.object(
                            "count",
                            lobs.count(),
                            "bytes",
                            lobs.bytes(),
                            "positions",
                            lobs.positions(),
                            "possible_columns",
                            possible));
        }
        Map<String, String> userTokens = change.userTokens();
        writeIfAny("user_tokens", userTokens.isEmpty() ? null : userTokens);
        if (!undecoded.isEmpty()) {
            writeIfAny("undecoded", change.table().isDefined() ? undecoded : null);
            undecoded.forEach((column, reason) -> omissions.addValue(change, column, reason));
        }
        writeIfAny("error", Omissions.whyUnreadable(change));
        Fault fault = change.fault();
        writeIfAny("data_hex", fault == null ? null : fault.hex());
        Fault tokens = change.tokenFault();
        writeIfAny("tokens_hex", tokens == null ? null : tokens.hex());
    }

    private void writeNumber(SerializableString name, long value) throws IOException {
        json.writeFieldName(name);
        json.writeNumber(value);
    }

    private void writeString(SerializableString name, @Nullable String value) throws IOException {
        json.writeFieldName(name);
        json.writeString(value);
    }

    private void writeString(SerializableString name, SerializableString value) throws IOException {
        json.writeFieldName(name);
        json.writeString(value);
    }

    private void writeIfAny(String name, @Nullable Object value) throws IOException {
        if (value != null) {
            json.writeFieldName(name);
            Json.write(json, value);
        }
    }

    /** What did not decode is hex, with its reason in a field of its own. */
    private final class Fields extends JsonFields {
        Fields(JsonGenerator json) {
            super(json);
        }

        @Override
        public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) throws IOException {
            bytes(column, bytes, offset, length);
            undecoded.put(column, reason);
        }
    }
}
