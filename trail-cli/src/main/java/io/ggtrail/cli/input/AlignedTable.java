package io.ggtrail.cli.input;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A result as SQL*Plus or psql prints it: a rule of dashes under the headings tells where each column is. */
final class AlignedTable {
    private static final Pattern DASHES = Pattern.compile("[-_]+");
    private static final int TAB_STOP = 8;

    /** A column: on which line of a record it is, and between which offsets. */
    private record Span(int line, int from, int to, String heading) {}

    private final List<Span> spans = new ArrayList<>();
    private final Set<String> headingLines = new HashSet<>();
    private final Set<String> rules = new HashSet<>();
    private int linesPerRecord;
    private boolean psql;

    private AlignedTable() {}

    /** The table whose headings start at that line, or null. A narrow LINESIZE folds them over several lines. */
    static @Nullable AlignedTable at(List<String> lines, int first) {
        AlignedTable table = new AlignedTable();
        for (int at = first; at + 1 < lines.size() && isRule(lines.get(at + 1)) && !isRule(lines.get(at)); at += 2) {
            String headings = expandTabs(lines.get(at));
            table.psql |= lines.get(at + 1).contains("+");
            table.headingLines.add(lines.get(at).strip());
            table.rules.add(lines.get(at + 1).strip());
            for (Matcher dashes = DASHES.matcher(expandTabs(lines.get(at + 1))); dashes.find(); ) {
                table.spans.add(new Span(
                        table.linesPerRecord,
                        dashes.start(),
                        dashes.end(),
                        slice(headings, dashes.start(), dashes.end()).strip()));
            }
            table.linesPerRecord++;
        }
        return table.spans.isEmpty() ? null : table;
    }

    List<String> header() {
        return spans.stream().map(Span::heading).toList();
    }

    Grid read(List<String> lines, int first) {
        List<Grid.Line> rows = new ArrayList<>();
        int at = first + 2 * linesPerRecord;
        while (at < lines.size()) {
            if (!isData(lines, at)) {
                at++;
                continue;
            }
            int start = at;
            List<String> pieces = pieces(lines, at);
            boolean wrapIsPlain = psql || hasNumber(pieces);
            List<String> cells = new ArrayList<>(contents(pieces));
            String flaw = fits(lines.get(at)) ? null : "it does not line up with the dashes under the headings";
            for (at += linesPerRecord; at < lines.size() && isData(lines, at); at++) {
                if (linesPerRecord > 1) {
                    flaw =
                            "a value wraps inside a folded row; SET LINESIZE 32767, or SET MARKUP CSV ON, and spool again";
                    continue;
                }
                List<String> more = pieces(lines, at);
                if (!continues(pieces, more)) {
                    break;
                }
                append(cells, pieces, more);
                pieces = more;
            }
            rows.add(new Grid.Line(start + 1L, cells, flaw, !wrapIsPlain && at > start + linesPerRecord));
        }
        return new Grid(
                Grid.above(lines, first, List::of), new Grid.Line(first + 1L, header(), null), true, rows, List.of());
    }

    /** psql marks a value that goes on with a plus. In SQL*Plus, the rest of a wrapped row is a line with no numbers. */
    private boolean continues(List<String> previous, List<String> next) {
        if (psql) {
            return IntStream.range(0, spans.size()).anyMatch(column -> isMarked(previous, column));
        }
        boolean hadNumber = false;
        for (int column = 0; column < spans.size(); column++) {
            boolean number = isNumber(previous.get(column), column);
            hadNumber |= number || previous.get(column).isBlank();
            if (!next.get(column).isBlank() && (number || previous.get(column).isBlank())) {
                return false;
            }
        }
        return hadNumber;
    }

    /** The mark stands in the column's margin, which no value reaches. */
    private boolean isMarked(List<String> pieces, int column) {
        return psql
                && pieces.get(column).length() == width(column)
                && pieces.get(column).endsWith("+");
    }

    private boolean hasNumber(List<String> pieces) {
        return IntStream.range(0, spans.size()).anyMatch(column -> isNumber(pieces.get(column), column));
    }

    private boolean isNumber(String piece, int column) {
        return piece.length() == width(column) && piece.strip().matches("-?[\\d,.E+]+");
    }

    private void append(List<String> cells, List<String> previous, List<String> more) {
        for (int column = 0; column < spans.size(); column++) {
            if (!more.get(column).isBlank()) {
                boolean cutAtEdge =
                        !psql && previous.get(column).stripTrailing().length() == width(column);
                cells.set(
                        column,
                        cells.get(column)
                                + (cutAtEdge ? "" : "\n")
                                + contents(more).get(column));
            }
        }
    }

    private int width(int column) {
        return spans.get(column).to - spans.get(column).from;
    }

    private List<String> contents(List<String> pieces) {
        return IntStream.range(0, spans.size())
                .mapToObj(column ->
                        (isMarked(pieces, column) ? StringUtils.chop(pieces.get(column)) : pieces.get(column)).strip())
                .toList();
    }

    /** Wide characters, or an edit, shift a line; cutting it by the rule would then split its numbers. */
    private boolean fits(String line) {
        String text = expandTabs(line);
        return spans.stream()
                .noneMatch(span ->
                        span.line == 0 && span.to < text.length() && Character.isLetterOrDigit(text.charAt(span.to)));
    }

    private List<String> pieces(List<String> lines, int at) {
        List<String> record = lines.subList(at, Math.min(lines.size(), at + linesPerRecord)).stream()
                .map(AlignedTable::expandTabs)
                .toList();
        return spans.stream()
                .map(span -> span.line < record.size() ? slice(record.get(span.line), span.from, span.to) : "")
                .toList();
    }

    /** A value can spell its heading, or be a few dashes. Headings on a new page have their rule under them. */
    private boolean isData(List<String> lines, int at) {
        String line = lines.get(at).strip();
        boolean heading = headingLines.contains(line) && at + 1 < lines.size() && isRule(lines.get(at + 1));
        boolean rule = rules.contains(line) || (line.length() > "---".length() && isRule(line));
        return !line.isEmpty() && !heading && !rule && !Chatter.is(line);
    }

    static boolean isRule(String line) {
        return line.chars().allMatch(next -> "-+|,;_ \t".indexOf(next) >= 0)
                && (line.contains("--") || line.contains("__"));
    }

    private static String slice(String line, int from, int to) {
        return line.substring(Math.min(from, line.length()), Math.min(to, line.length()));
    }

    /** SQL*Plus pads with tabs unless it is told not to. */
    private static String expandTabs(String line) {
        if (line.indexOf('\t') < 0) {
            return line;
        }
        StringBuilder expanded = new StringBuilder();
        for (int at = 0; at < line.length(); at++) {
            expanded.append(
                    line.charAt(at) == '\t' ? " ".repeat(TAB_STOP - expanded.length() % TAB_STOP) : line.charAt(at));
        }
        return expanded.toString();
    }
}
