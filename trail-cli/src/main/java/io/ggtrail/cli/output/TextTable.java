package io.ggtrail.cli.output;

import io.ggtrail.cli.io.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. Cells may be trail data, so they are escaped. */
public final class TextTable {
    /** A longer cell pushes only its own row out of line. */
    private static final int WIDEST = 60;

    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet rightAligned = new BitSet();

    /** With no headings there is no heading row. */
    public TextTable(String... headings) {
        if (headings.length > 0) {
            row((Object[]) headings);
        }
    }

    public TextTable row(@Nullable Object... cells) {
        return row(Arrays.asList(cells));
    }

    public TextTable row(List<? extends @Nullable Object> cells) {
        List<String> row = new ArrayList<>();
        for (Object cell : cells) {
            if (cell instanceof Number) {
                rightAligned.set(row.size());
            }
            row.add(cell == null ? "" : Printable.of(cell.toString()));
        }
        rows.add(row);
        return this;
    }

    public String indented(String indent) {
        int[] widths = new int[0];
        for (List<String> row : rows) {
            widths = Arrays.copyOf(widths, Math.max(widths.length, row.size()));
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(
                        widths[column], Math.min(WIDEST, row.get(column).length()));
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                String padding = " ".repeat(Math.max(0, widths[column] - cell.length()));
                line.append(rightAligned.get(column) ? padding + cell : cell + padding)
                        .append("  ");
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return indented("");
    }
}
