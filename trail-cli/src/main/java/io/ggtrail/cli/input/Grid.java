package io.ggtrail.cli.input;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table read from text, whichever way it was saved.
 *
 * @param header the columns' names
 * @param rows the rows below it, without empty ones and repeated headings
 */
public record Grid(List<String> header, List<Line> rows) {
    /** How far down a header is looked for, behind a title or a spooled query. */
    private static final int MAX_LINES_ABOVE = 200;

    private static final Pattern CHATTER = Pattern.compile(
            "(?i)\\s*(SQL>.*|```\\w*|\\(?[\\d,]+ rows?( selected)?[.)]?|no rows selected\\.?|Elapsed: .*|Time: [\\d.]+ ms.*)\\s*");

    /**
     * One row.
     *
     * @param number the line that it starts on, from 1
     * @param cells its cells, at least as many as the header has
     * @param flaw why it cannot be trusted, or null
     */
    public record Line(
            long number, List<String> cells, @Nullable String flaw) {}

    /** The table under the first line that {@code isHeader} accepts, or null if there is no such line. */
    public static @Nullable Grid find(TextFile file, Predicate<List<String>> isHeader) {
        List<String> top = file.text().lines().limit(MAX_LINES_ABOVE).toList();
        for (int index = 0; index < top.size(); index++) {
            if (top.get(index).isBlank() || isChatter(top.get(index))) {
                continue;
            }
            AlignedTable aligned = AlignedTable.at(top, index);
            if (aligned != null && isHeader.test(aligned.header())) {
                return aligned.read(file.lines(), index);
            }
            Grid delimited = DelimitedTable.read(file, top.get(index), index, isHeader);
            if (delimited != null) {
                return delimited;
            }
        }
        return null;
    }

    /** What SQL*Plus and psql print around a result. */
    public static boolean isChatter(String line) {
        return CHATTER.matcher(line).matches();
    }

    /** A heading as a column's name: {@code Trail Seqno} is {@code TRAIL_SEQNO}. */
    public static String fold(String heading) {
        return heading.strip()
                .replace("\"", "")
                .replace(' ', '_')
                .replace('-', '_')
                .toUpperCase(Locale.ROOT);
    }
}
