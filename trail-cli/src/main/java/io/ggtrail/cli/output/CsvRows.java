package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.ValueVisitor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change's columns as CSV cells. For one thread. */
public final class CsvRows implements ValueVisitor<RuntimeException> {
    private final Csv csv;
    private final @Nullable String nullCell;
    private final Omissions omissions;
    private @Nullable ChangeView change;

    public CsvRows(Csv csv, @Nullable String nullCell, Omissions omissions) {
        this.csv = csv;
        this.nullCell = nullCell;
        this.omissions = omissions;
    }

    public void endLineWithRow(ChangeView row) {
        change = row;
        List<Column> columns = row.table().columns();
        for (int index = 0; index < columns.size(); index++) {
            RowColumns.visit(row, columns.get(index), this);
        }
        csv.endLine();
    }

    public void endLineWithOldRow(ChangeView update) {
        change = update;
        List<Column> columns = update.table().columns();
        for (int index = 0; index < columns.size(); index++) {
            RowColumns.visitOld(update, columns.get(index), this);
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
