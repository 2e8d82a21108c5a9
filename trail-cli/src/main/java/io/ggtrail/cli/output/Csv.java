package io.ggtrail.cli.output;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Markers;
import io.ggtrail.format.table.TextBuffer;
import io.ggtrail.format.table.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** CSV whose cells a spreadsheet shows and doesn't run. For one thread. */
public final class Csv {
    private static final CSVFormat MINIMAL = CSVFormat.DEFAULT;
    private static final CSVFormat QUOTED =
            MINIMAL.builder().setQuoteMode(QuoteMode.ALL).get();
    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    private final Style style;
    private final TextBuffer lines = new TextBuffer();
    private final TextBuffer cell = new TextBuffer();
    private boolean lineStarted;

    /**
     * How text cells are written.
     *
     * @param rawCells whether text that looks like a formula stays as it is
     * @param terminal whether control characters must be spelled out
     */
    public record Style(boolean rawCells, boolean terminal) {}

    public Csv(Style style) {
        this.style = style;
    }

    /** Text from outside. An apostrophe keeps it from being taken for a formula. */
    public Csv text(@Nullable String text) {
        if (text == null) {
            return cell(null);
        }
        String start = text.startsWith(" ") ? text.stripLeading() : text;
        boolean formula = !style.rawCells && !start.isEmpty() && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0;
        String shown = style.terminal ? Printable.of(text) : text;
        return cell(formula ? "'" + shown : shown);
    }

    /** A column's value; {@code nullCell} stands for NULL. */
    public Csv value(Column column, Value value, @Nullable String nullCell) {
        String text = value.text();
        if (value.status() != Value.Status.PRESENT || text == null) {
            return cell(value.status() == Value.Status.NULL ? nullCell : RowText.of(value));
        }
        return present(column, text);
    }

    /** Text that looks like a marker gets an apostrophe too. */
    private Csv present(Column column, String text) {
        if (column.kind().isNumeric()) {
            return cell(text);
        }
        return text(Markers.escape(text));
    }

    /** A column's value from the trail's bytes. False, with nothing written, if it is NULL, absent or undecodable. */
    public boolean valueIfPresent(Column column, Image source) {
        if (!source.has(column) || source.isNull(column) || source.appendTo(cell.clear(), column) != null) {
            return false;
        }
        // No formula or marker starts with a letter or a digit.
        if (cellNeedsNoQuotes() && Character.isLetterOrDigit(cell.array()[0])) {
            startCell().append(cell);
        } else {
            present(column, cell.toString());
        }
        return true;
    }

    public Csv number(long number) {
        startCell().append(number);
        return this;
    }

    /** A number or a word of our own; null is an empty cell, and empty text a pair of quotes. */
    public Csv cell(@Nullable Object value) {
        String text = value == null ? null : value.toString();
        cell.clear().append(text == null ? "" : text);
        if (cellNeedsNoQuotes()) {
            startCell().append(cell);
            return this;
        }
        StringBuilder printed = new StringBuilder();
        try {
            ("".equals(text) ? QUOTED : MINIMAL).print(text, printed, !lineStarted);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        lines.append(printed.toString());
        lineStarted = true;
        return this;
    }

    /** True of most cells, and finding that out here takes a fraction of the time that printing one does. */
    private boolean cellNeedsNoQuotes() {
        return cell.length() > 0
                && !cell.mayHoldQuoteOrBackslash()
                && !cell.mayHoldComma()
                && cell.array()[0] > '#'
                && cell.array()[cell.length() - 1] != ' ';
    }

    private TextBuffer startCell() {
        if (lineStarted) {
            lines.append(',');
        }
        lineStarted = true;
        return lines;
    }

    /** A whole line, of numbers and of text from outside. */
    public Csv line(List<? extends @Nullable Object> cells) {
        for (Object cell : cells) {
            if (cell == null || cell instanceof Number) {
                cell(cell);
            } else {
                text(cell.toString());
            }
        }
        return endLine();
    }

    public Csv endLine() {
        lines.append('\n');
        lineStarted = false;
        return this;
    }

    /** Writes the lines so far, and forgets them. */
    public void drainTo(OutputStream out) throws IOException {
        out.write(lines.array(), 0, lines.length());
        lines.clear();
    }
}
