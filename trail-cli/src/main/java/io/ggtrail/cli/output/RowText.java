package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.TableCache;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import io.ggtrail.format.table.ValueVisitor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows on one line, as {@code A=1|B=<null>}. For one thread. */
public final class RowText implements ValueVisitor<IOException> {
    public static final String NULL = Markers.NULL;
    public static final String MISSING = Markers.MISSING;
    public static final String POSSIBLY_LOB = Markers.POSSIBLY_LOB;

    private static final int DATE_LENGTH = 10;

    private static final byte[] WAS = Printable.bytes("  was ");
    private static final byte[] REST = Printable.bytes("  rest ");

    /** Each column's {@code |NAME=}. */
    private static final TableCache<byte[][]> LABELS = new TableCache<>(table -> table.columns().stream()
            .map(column -> Printable.bytes("|" + column.name() + "="))
            .toArray(byte[][]::new));

    private final OutputStream out;
    private final Omissions omissions;
    private final char beforeTimeOfDay;

    private @Nullable ChangeView change;

    private RowText(OutputStream out, Omissions omissions, char beforeTimeOfDay) {
        this.out = out;
        this.omissions = omissions;
        this.beforeTimeOfDay = beforeTimeOfDay;
    }

    static RowText forPeople(OutputStream out, Omissions omissions) {
        return new RowText(out, omissions, ' ');
    }

    /** With dates as the trail spells them. */
    public static RowText asInExceptionsTable(OutputStream out, Omissions omissions) {
        return new RowText(out, omissions, ':');
    }

    /** A value, or the marker for why there is none. Control characters are not yet escaped. */
    public static String of(Value value) {
        return switch (value.status()) {
            case PRESENT -> Markers.escape(requireNonNull(value.text()));
            case NULL -> NULL;
            case MISSING -> MISSING;
            case POSSIBLY_LOB -> POSSIBLY_LOB;
            case UNDECODED -> hexMarker(requireNonNull(value.text()));
        };
    }

    /** The same for a value that is known, where null is NULL. */
    public static String of(@Nullable String text) {
        return text == null ? NULL : Markers.escape(text);
    }

    static String hexMarker(String hex) {
        return Markers.HEX_START + hex + ">";
    }

    /** Some columns of a row. Not yet escaped. */
    public static String of(List<Column> columns, Function<Column, Value> values) {
        StringJoiner text = new StringJoiner("|");
        for (Column column : columns) {
            text.add(column.name() + "=" + of(values.apply(column)));
        }
        return text.toString();
    }

    /** A row that need not be one change's. */
    public void writeRow(Table table, Function<Column, Value> values) throws IOException {
        change = null;
        byte[][] labels = LABELS.get(table);
        for (Column column : table.columns()) {
            writeLabel(column, labels, column.index() == 0);
            values.apply(column).visit(column, this);
        }
    }

    public void writeRow(ChangeView row) throws IOException {
        change = row;
        List<Column> columns = row.table().columns();
        byte[][] labels = LABELS.get(row.table());
        for (int index = 0; index < columns.size(); index++) {
            writeColumn(row, columns.get(index), labels, index == 0);
        }
    }

    /** The key; then for an update what it sets, what that was, and the rest; and for any other change the row. */
    void writeKeyFirst(ChangeView row) throws IOException {
        change = row;
        Table table = row.table();
        byte[][] labels = LABELS.get(table);
        List<Column> columns = table.columns();
        List<Column> key = table.hasRealKey() ? table.keyColumns() : List.of();
        List<Column> set = row.changedColumns();
        int written = 0;
        for (int index = 0; index < key.size(); index++) {
            writeColumn(row, key.get(index), labels, written++ == 0);
        }
        for (int index = 0; index < set.size(); index++) {
            if (key.isEmpty() || !set.get(index).isKey()) {
                writeColumn(row, set.get(index), labels, written++ == 0);
            }
        }
        writeOldValues(row, set, labels);
        boolean first = written == 0 || !set.isEmpty();
        for (int index = 0, nextSet = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            if (nextSet < set.size() && set.get(nextSet).index() == index) {
                nextSet++;
            } else if (key.isEmpty() || !column.isKey()) {
                if (first && written > 0) {
                    out.write(REST);
                }
                writeColumn(row, column, labels, first);
                first = false;
            }
        }
    }

    private void writeOldValues(ChangeView update, List<Column> set, byte[][] labels) throws IOException {
        Image before = update.before();
        boolean first = true;
        for (int index = 0; before != null && index < set.size(); index++) {
            Column column = set.get(index);
            if (before.has(column)) {
                if (first) {
                    out.write(WAS);
                }
                writeLabel(column, labels, first);
                RowColumns.visitOld(update, column, this);
                first = false;
            }
        }
    }

    private void writeColumn(ChangeView row, Column column, byte[][] labels, boolean first) throws IOException {
        writeLabel(column, labels, first);
        RowColumns.visit(row, column, this);
    }

    private void writeLabel(Column column, byte[][] labels, boolean first) throws IOException {
        byte[] label = labels[column.index()];
        int bar = first ? 1 : 0;
        out.write(label, bar, label.length - bar);
    }

    /** Any text, with its control characters spelled out. */
    void write(String text) throws IOException {
        out.write(Printable.bytes(text));
    }

    void writeAscii(String text) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
    }

    @Override
    public void text(Column column, byte[] utf8, int offset, int length) throws IOException {
        write(Markers.escape(new String(utf8, offset, length, UTF_8)));
    }

    @Override
    public void printableAscii(Column column, byte[] ascii, int offset, int length) throws IOException {
        boolean mayBeMarker = length > 0 && ascii[offset + length - 1] == '>';
        if (mayBeMarker) {
            text(column, ascii, offset, length);
        } else {
            out.write(ascii, offset, length);
        }
    }

    @Override
    public void number(Column column, byte[] ascii, int offset, int length) throws IOException {
        out.write(ascii, offset, length);
    }

    @Override
    public void time(Column column, byte[] ascii, int offset, int length) throws IOException {
        if (length > DATE_LENGTH && ascii[offset + DATE_LENGTH] == ' ') {
            out.write(ascii, offset, DATE_LENGTH);
            out.write(beforeTimeOfDay);
            out.write(ascii, offset + DATE_LENGTH + 1, length - DATE_LENGTH - 1);
        } else {
            out.write(ascii, offset, length);
        }
    }

    @Override
    public void bytes(Column column, byte[] bytes, int offset, int length) throws IOException {
        write(Printable.hex(bytes, offset, length));
    }

    @Override
    public void nullValue(Column column) throws IOException {
        write(NULL);
    }

    @Override
    public void missing(Column column, boolean possiblyLob) throws IOException {
        write(possiblyLob ? POSSIBLY_LOB : MISSING);
    }

    @Override
    public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) throws IOException {
        if (change != null) {
            omissions.addValue(change, column, reason);
        }
        write(hexMarker(Printable.hex(bytes, offset, length)));
    }
}
