package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes as JSON objects, straight from the trail's bytes. For one thread. */
public final class ChangeJson {
    private static final TextBuffer SEQNO = JsonText.name("seqno");
    private static final TextBuffer RBA = JsonText.name("rba");
    private static final TextBuffer BEFORE_RBA = JsonText.name("before_rba");
    private static final TextBuffer IO_TYPE = JsonText.name("io_type");
    private static final TextBuffer COMMIT_TS = JsonText.name("commit_ts");
    private static final TextBuffer CSN = JsonText.name("csn");
    private static final TextBuffer XID = JsonText.name("xid");
    private static final TextBuffer ROWID = JsonText.name("rowid");
    private static final TextBuffer KEY = JsonText.name("key");
    private static final TextBuffer BEFORE = JsonText.name("before");
    private static final TextBuffer AFTER = JsonText.name("after");
    private static final TextBuffer ROW = JsonText.name("row");
    private static final TextBuffer NONE_MISSING = JsonText.fields("missing", List.of());
    private static final Map<Operation, TextBuffer> OPERATIONS = fieldForEach("op", Operation.class);
    private static final Map<TransactionState, TextBuffer> STATES = fieldForEach("state", TransactionState.class);

    private final Times times;
    private final Shortfalls shortfalls;
    private final JsonText json = new JsonText();
    private final JsonText picked = new JsonText();
    private final ImageFields before = new ImageFields();
    private final ImageFields after = new ImageFields();
    private final Map<Column, String> undecoded = new LinkedHashMap<>();

    // The fields that a transaction's changes share, and what they were made from.
    private final JsonText commit = new JsonText();
    private @Nullable Transaction transaction;
    private long time;

    public ChangeJson(Times times, Shortfalls shortfalls) {
        this.times = times;
        this.shortfalls = shortfalls;
    }

    private static <E extends Enum<E>> Map<E, TextBuffer> fieldForEach(String name, Class<E> type) {
        Map<E, TextBuffer> fields = new EnumMap<>(type);
        for (E value : type.getEnumConstants()) {
            fields.put(value, JsonText.fields(name, value));
        }
        return fields;
    }

    public void writeLine(ChangeView change, OutputStream out) throws IOException {
        fields(change, null).writeLine(out);
    }

    public List<Json.Writable> list(List<Change> changes) {
        return changes.stream().map(change -> fields(change, null).toValue()).toList();
    }

    /** Also says where each column of the row comes from, and has {@code more} fields. */
    public Json.Writable of(Row row, Map<String, ? extends @Nullable Object> more) {
        Map<Column, String> origins = new LinkedHashMap<>();
        for (Column column : row.change().table().columns()) {
            origins.computeIfAbsent(column, row::origin);
        }
        fields(row.change(), row).field("origin", origins);
        addIfAny("rowid_warning", Evidence.rowidWarning(row));
        more.forEach(json::field);
        return json.toValue();
    }

    private JsonText fields(ChangeView change, @Nullable Row row) {
        shortfalls.check(change);
        JsonNames names = JsonNames.of(change.table());
        addHeader(change, names);
        before.encode(change, change.before(), names, undecoded);
        after.encode(change, change.after(), names, undecoded);
        addColumns(KEY, change, change.table().keyColumns());
        if (change.changesKey()) {
            addOldKey(change);
        }
        addObject(BEFORE, change.before() == null ? null : before.all());
        addObject(AFTER, change.after() == null ? null : after.all());
        if (row == null || row.lastSeen().isEmpty()) {
            addRow(change);
        } else {
            json.add(ROW).value(row.values());
            json.field(
                    "missing",
                    change.missing().stream()
                            .filter(column -> !row.lastSeen().containsKey(column))
                            .toList());
        }
        addRareFields(change);
        return json;
    }

    @SuppressWarnings("ReferenceEquality")
    private void addHeader(ChangeView change, JsonNames names) {
        json.clear().add(SEQNO).number(change.seqno()).add(RBA).number(change.rba());
        Position beforePosition = change.beforePosition();
        if (beforePosition != null) {
            json.add(BEFORE_RBA).number(beforePosition.rba());
            addIfAny("before_seqno", beforePosition.seqno() == change.seqno() ? null : beforePosition.seqno());
        }
        json.add(names.tableField()).add(requireNonNull(OPERATIONS.get(change.operation())));
        json.add(IO_TYPE).number(change.ioType());
        if (change.transaction() != transaction || change.time() != time) {
            transaction = change.transaction();
            time = change.time();
            commit.clear().add(COMMIT_TS).string(times.iso(time));
            commit.add(CSN).string(change.csn()).add(XID).string(change.xid());
        }
        json.add(commit, 0, commit.length());
        json.add(ROWID).string(change.rowid()).add(requireNonNull(STATES.get(change.state())));
    }

    private void addOldKey(ChangeView change) {
        Map<Column, @Nullable String> oldKey = new LinkedHashMap<>();
        for (Column column : change.table().keyColumns()) {
            if (change.sourceOf(column) != null) {
                oldKey.put(column, change.oldValue(column).text());
            }
        }
        json.field("old_key", oldKey);
    }

    private void addRow(ChangeView change) {
        if ((change.before() == null) != (change.after() == null)) {
            addObject(ROW, (change.before() == null ? after : before).all());
        } else {
            addColumns(ROW, change, change.table().columns());
        }
        List<Column> missing = change.missing();
        if (missing.isEmpty()) {
            json.add(NONE_MISSING);
        } else {
            json.field("missing", missing);
        }
    }

    /** Those of the columns that the change tells. */
    @SuppressWarnings("ReferenceEquality")
    private void addColumns(TextBuffer name, ChangeView change, List<Column> columns) {
        picked.clear();
        Image afterImage = change.after();
        for (int index = 0; index < columns.size(); index++) {
            Image source = change.sourceOf(columns.get(index));
            if (source != null) {
                (source == afterImage ? after : before).appendField(picked, columns.get(index));
            }
        }
        addObject(name, afterImage == null && change.before() == null ? null : picked);
    }

    private void addObject(TextBuffer name, @Nullable JsonText fields) {
        if (fields == null) {
            json.add(name).nothing();
        } else {
            json.add(name).object(fields);
        }
    }

    private void addRareFields(ChangeView change) {
        addIfAny("csn_note", change.transaction().whyNoCsn());
        addIfAny("ddl", change.ddl());
        Lobs lobs = change.lobs();
        if (lobs != null) {
            List<Column> possible =
                    change.table().columns().stream().filter(change::mayBeLob).toList();
            json.field(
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
        addIfAny("user_tokens", userTokens.isEmpty() ? null : userTokens);
        if (!undecoded.isEmpty()) {
            addIfAny("undecoded", change.table().isDefined() ? undecoded : null);
            undecoded.forEach((column, reason) -> shortfalls.addValue(change, column, reason));
            undecoded.clear();
        }
        addIfAny("error", Shortfalls.whyUnreadable(change));
        Fault fault = change.fault();
        addIfAny("data_hex", fault == null ? null : fault.hex());
        Fault tokens = change.tokenFault();
        addIfAny("tokens_hex", tokens == null ? null : tokens.hex());
    }

    private void addIfAny(String name, @Nullable Object value) {
        if (value != null) {
            json.field(name, value);
        }
    }
}
