package io.ggtrail.cli.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.table.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV whose cells a spreadsheet shows and doesn't run. For one thread. */
public final class Csv {
    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    private final Style style;
    private final CsvWriter writer;
    private CsvWriter.@Nullable CsvWriterRecord line;

    /**
     * How text cells are written.
     *
     * @param rawCells whether text that looks like a formula stays as it is
     * @param terminal whether control characters must be spelled out
     */
    public record Style(boolean rawCells, boolean terminal) {}

    public Csv(OutputStream out, Style style) {
        this.writer = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new FragileCells())
                .build(out);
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

    /** A column's value, or a marker. A number keeps its sign. */
    public Csv value(String text, Column column) {
        return column.kind().isNumeric() && column.canonical(text) != null ? cell(text) : text(text);
    }

    /** A number or a word of our own; null is an empty cell, and empty text a pair of quotes. */
    public Csv cell(@Nullable Object value) {
        line().writeField(value == null ? null : value.toString());
        return this;
    }

    private CsvWriter.CsvWriterRecord line() {
        if (line == null) {
            line = writer.writeRecord();
        }
        return line;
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
        line().endRecord();
        line = null;
        return this;
    }

    public void flush() throws IOException {
        writer.flush();
    }

    /** Also quotes what a reader might trim, or take for a comment or for NULL. */
    private static final class FragileCells implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int lineNumber, int cellIndex) {
            return true;
        }

        @Override
        public boolean quoteValue(int lineNumber, int cellIndex, String value) {
            return value.charAt(0) <= '#' || value.charAt(value.length() - 1) <= ' ';
        }
    }
}
