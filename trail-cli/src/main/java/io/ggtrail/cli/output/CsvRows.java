package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.ValueVisitor;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A change's columns as CSV cells. For one thread. */
public final class CsvRows implements ValueVisitor<RuntimeException> {
    private final Csv csv;
    private final @Nullable String nullCell;
    private final Omissions omissions;
    private final Function<Table, List<@Nullable Column>> headed;
    private @Nullable ChangeView change;

    /** {@code headed} gives a table's column under each heading, or null where its definition has none. */
    public CsvRows(
            Csv csv, @Nullable String nullCell, Omissions omissions, Function<Table, List<@Nullable Column>> headed) {
        this.headed = headed;
        this.csv = csv;
        this.nullCell = nullCell;
        this.omissions = omissions;
    }

    public List<@Nullable Column> columnsOf(Table table) {
        return headed.apply(table);
    }

    public void endLineWithRow(ChangeView row) {
        endLine(row, false);
    }

    public void endLineWithOldRow(ChangeView update) {
        endLine(update, true);
    }

    private void endLine(ChangeView row, boolean old) {
        change = row;
        List<@Nullable Column> columns = columnsOf(row.table());
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            if (column == null) {
                csv.cell(Markers.MISSING);
            } else if (old) {
                RowColumns.visitOld(row, column, this);
            } else {
                RowColumns.visit(row, column, this);
            }
        }
        csv.endLine();
    }

    @Override
    public void text(Column column, byte[] utf8, int offset, int length) {
        csv.text(Markers.escape(new String(utf8, offset, length, UTF_8)));
    }

    @Override
    public void printableAscii(Column column, byte[] ascii, int offset, int length) {
        csv.text(Markers.escape(Printable.ascii(ascii, offset, length)));
    }

    @Override
    public void number(Column column, byte[] ascii, int offset, int length) {
        csv.cell(Printable.ascii(ascii, offset, length));
    }

    @Override
    public void time(Column column, byte[] ascii, int offset, int length) {
        csv.cell(Printable.ascii(ascii, offset, length));
    }

    @Override
    public void bytes(Column column, byte[] bytes, int offset, int length) {
        csv.cell(Printable.hex(bytes, offset, length));
    }

    @Override
    public void nullValue(Column column) {
        csv.cell(nullCell);
    }

    @Override
    public void missing(Column column, boolean possiblyLob) {
        csv.cell(possiblyLob ? Markers.POSSIBLY_LOB : Markers.MISSING);
    }

    @Override
    public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) {
        omissions.addValue(requireNonNull(change), column, reason);
        csv.cell(RowText.hexMarker(Printable.hex(bytes, offset, length)));
    }
}
