package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TextBuffer;
import io.ggtrail.format.table.Value;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows on one line, as {@code A=1|B=<null>}. For one thread. */
public final class RowText {
    public static final String NULL = Markers.NULL;
    public static final String MISSING = Markers.MISSING;
    public static final String POSSIBLY_LOB = Markers.POSSIBLY_LOB;

    private static final int DATE_LENGTH = 10;

    private final Times times;
    private final Shortfalls shortfalls;
    private final TextBuffer line = new TextBuffer();
    private final TextBuffer value = new TextBuffer();

    public RowText(Times times, Shortfalls shortfalls) {
        this.times = times;
        this.shortfalls = shortfalls;
    }

    /** A value, or the marker for why there is none. Control characters are not yet escaped. */
    public static String of(Value value) {
        return switch (value.status()) {
            case PRESENT -> Markers.escape(requireNonNull(value.text()));
            case NULL -> NULL;
            case MISSING -> MISSING;
            case POSSIBLY_LOB -> POSSIBLY_LOB;
            case UNDECODED -> "<hex " + value.text() + ">";
        };
    }

    /** Some columns of a row. Not yet escaped. */
    public static String of(List<Column> columns, Function<Column, Value> values) {
        StringJoiner text = new StringJoiner("|");
        for (Column column : columns) {
            text.add(column.name() + "=" + of(values.apply(column)));
        }
        return text.toString();
    }

    /** The row as an exceptions table holds it, with dates as the trail spells them. */
    public static String rowValues(Table table, Function<Column, Value> values) {
        return Printable.of(of(table.columns(), column -> {
            Value plain = values.apply(column);
            String text = plain.text();
            boolean timed = column.kind() == Column.Kind.DATE_TIME
                    && plain.isKnown()
                    && text != null
                    && text.indexOf(' ') == DATE_LENGTH;
            return text != null && timed
                    ? new Value(
                            plain.status(),
                            text.substring(0, DATE_LENGTH) + ':' + text.substring(DATE_LENGTH + 1),
                            null)
                    : plain;
        }));
    }

    /** A whole change on one line, without a line end; valid until the next call. */
    public TextBuffer line(ChangeView change) {
        line.clear()
                .append(change.seqno())
                .append(':')
                .append(change.rba())
                .append(' ')
                .append(' ')
                .append(times.readable(change.time()));
        line.append("  CSN ")
                .append(requireNonNullElse(change.csn(), "none"))
                .append(' ')
                .append(' ');
        line.append(change.operation().name())
                .append(' ')
                .append(change.table().name())
                .append(' ')
                .append(' ');
        shortfalls.check(change);
        Fault fault = change.fault();
        if (fault != null) {
            line.append("<hex ")
                    .append(fault.hex())
                    .append("> (")
                    .append(fault.reason())
                    .append(')');
        } else if (change.operation().hasRow()) {
            appendRow(change);
        } else {
            line.append(requireNonNullElse(change.ddl(), ""));
        }
        Lobs lobs = change.lobs();
        if (lobs != null) {
            line.append("  [")
                    .append(Printable.count(lobs.count(), "LOB fragment"))
                    .append(']');
        }
        if (change.state() != TransactionState.COMMITTED) {
            line.append("  [").append(change.state().toString()).append(" transaction]");
        }
        if (!line.isPrintableAscii()) {
            String escaped = Printable.of(line.toString());
            line.clear().append(escaped);
        }
        return line;
    }

    private void appendRow(ChangeView change) {
        List<Column> columns = change.table().columns();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            if (index > 0) {
                line.append('|');
            }
            appendColumn(change, column, change.sourceOf(column));
        }
        boolean anyChanged = false;
        for (int index = 0; index < columns.size() && change.operation() == Operation.UPDATE; index++) {
            if (change.differs(columns.get(index))) {
                line.append(anyChanged ? "|" : "  was ");
                appendColumn(change, columns.get(index), change.before());
                anyChanged = true;
            }
        }
    }

    private void appendColumn(ChangeView change, Column column, @Nullable Image source) {
        line.append(column.name()).append('=');
        if (source == null || source.isNull(column)) {
            line.append(change.mayBeLob(column) ? POSSIBLY_LOB : source == null ? MISSING : NULL);
            return;
        }
        String reason = source.appendTo(value.clear(), column);
        shortfalls.addValue(change, column, reason);
        if (reason == null) {
            boolean mayBeMarker = value.length() > 0 && value.array()[value.length() - 1] == '>';
            if (mayBeMarker) {
                line.append(Markers.escape(value.toString()));
            } else {
                line.append(value);
            }
        } else {
            line.append("<hex ").append(value).append('>');
        }
    }
}
