package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes as JSON objects, straight from the trail's bytes. For one thread. */
public final class ChangeJson implements Closeable {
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
    private final Map<Column, String> undecoded = new LinkedHashMap<>();
    private final ImageJson before = new ImageJson(undecoded);
    private final ImageJson after = new ImageJson(undecoded);
    private final OutputBuffer fields = new OutputBuffer();

    public ChangeJson(JsonGenerator json, Times times, Omissions omissions) throws IOException {
        this.json = json;
        this.times = times;
        this.omissions = omissions;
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
                .<Json.Writable>map(change -> json -> writeOne(json, times, change, null, Map.of()))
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
        return json -> writeOne(json, times, row.change(), row, last);
    }

    private static void writeOne(
            JsonGenerator json, Times times, ChangeView change, @Nullable Row row, Map<String, @Nullable Object> last)
            throws IOException {
        try (ChangeJson writer = new ChangeJson(json, times, new Omissions())) {
            writer.write(change, row, last);
        }
    }

    private void write(ChangeView change, @Nullable Row row, Map<String, @Nullable Object> last) throws IOException {
        omissions.check(change);
        JsonNames names = JsonNames.of(change.table());
        undecoded.clear();
        encode(before, change, change.before());
        encode(after, change, change.after());
        json.writeStartObject();
        writeHeader(change, names);
        writeColumns(KEY, change, change.table().keyColumns());
        if (change.changesKey()) {
            writeOldKey(change);
        }
        writeImage(BEFORE, before, change.before());
        writeImage(AFTER, after, change.after());
        List<Column> missing = change.missing();
        if (change.lobs() == null && row == null && (change.before() == null) != (change.after() == null)) {
            json.writeFieldName(ROW);
            (change.after() == null ? before : after).copyObject(rawValue());
        } else if (row == null || row.lastSeen().isEmpty()) {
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
        byte[] time = times.iso(change.time()).getBytes(ISO_8859_1);
        json.writeFieldName(COMMIT_TS);
        json.writeRawUTF8String(time, 0, time.length);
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

    private static void encode(ImageJson encoded, ChangeView change, @Nullable Image image) throws IOException {
        if (image != null) {
            encoded.encode(change, image);
        }
    }

    private void writeImage(SerializableString name, ImageJson encoded, @Nullable Image image) throws IOException {
        json.writeFieldName(name);
        if (image == null) {
            json.writeNull();
        } else {
            encoded.copyObject(rawValue());
        }
    }

    /** Those of the columns that the change tells. */
    @SuppressWarnings("ReferenceEquality") // Which image, not what it holds.
    private void writeColumns(SerializableString name, ChangeView change, List<Column> columns) throws IOException {
        json.writeFieldName(name);
        Image afterImage = change.after();
        if (afterImage == null && change.before() == null) {
            json.writeNull();
            return;
        }
        fields.reset();
        fields.write('{');
        // Neighbours that come from one image are copied together.
        int first = 0;
        int last = -1;
        Image run = null;
        for (int index = 0, count = columns.size(); index <= count; index++) {
            Column column = index < count ? columns.get(index) : null;
            Image source = column == null ? null : change.sourceOf(column);
            if (run != null && (source != run || requireNonNull(column).index() != last + 1)) {
                (run == afterImage ? after : before).copyFields(first, last, fields);
                run = null;
            }
            if (source != null) {
                last = requireNonNull(column).index();
                first = run == null ? last : first;
                run = source;
            }
        }
        fields.write('}');
        fields.copyBytes(0, fields.size(), rawValue());
    }

    /** The generator's stream, for a value that is encoded already. */
    private OutputStream rawValue() throws IOException {
        json.writeRawValue("");
        json.flush();
        return (OutputStream) json.getOutputTarget();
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

    /** Gives Jackson its buffers back. The generator that it was given stays open. */
    @Override
    public void close() throws IOException {
        before.close();
        after.close();
    }
}
