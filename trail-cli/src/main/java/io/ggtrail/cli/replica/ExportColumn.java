package io.ggtrail.cli.replica;

import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.format.table.Column;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What all the cells of an export's column show of the type behind them, and of how they are spelled. */
final class ExportColumn {
    private static final Pattern FRACTION = Pattern.compile("\\d[:.]\\d\\d[:.]\\d\\d[.,](\\d*[1-9])");
    private static final int WHOLE_SECONDS = "1995-12-31 15:00:00".length();

    /** Whether blanks around a cell are layout. */
    final boolean aligned;

    private final Column.Kind kind;
    private int shortest = Integer.MAX_VALUE;
    private int longest;
    private int fractionDigits;
    private boolean decimalComma;

    ExportColumn(Column source, boolean aligned) {
        this.kind = source.kind();
        this.aligned = aligned;
    }

    void note(String cell) {
        if (kind.isText() && !Spreadsheets.isNull(cell)) {
            int length = cell.codePointCount(0, cell.length());
            shortest = Math.min(shortest, length);
            longest = Math.max(longest, length);
        } else if (kind.isNumeric()) {
            int comma = cell.lastIndexOf(',');
            decimalComma |=
                    comma > cell.lastIndexOf('.') && !NumberRule.readsInTwoWays(cell) && cell.indexOf(',') == comma;
        } else if (kind == Column.Kind.DATE_TIME && cell.length() > WHOLE_SECONDS) {
            Matcher fraction = FRACTION.matcher(cell);
            fractionDigits =
                    Math.max(fractionDigits, fraction.find() ? fraction.group(1).length() : 0);
        }
    }

    /** Whether every text is equally long, as those of a CHAR are. */
    boolean mayBePadded() {
        return shortest == longest;
    }

    /** The most that any second has. */
    int fractionDigits() {
        return fractionDigits;
    }

    boolean hasDecimalComma() {
        return decimalComma;
    }
}
