package io.ggtrail.cli.exceptions;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.input.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One message of a log or a report with the lines behind it, one record of a discard file, or one process in the answer to INFO.
 *
 * @param line the number of its first line
 * @param head its time, severity and number, or its process; on one line
 * @param text all of it, with a {@link Phrase#FOLD} where a line may have been cut
 */
record LogEntry(long line, String head, String text) {

    private static final String DIGIT = "(?:\\n?\\d)";
    private static final String TIME =
            "\\d" + DIGIT + "{3}(?:\\n?-" + DIGIT + "{2}){2}[\\sT]{1,3}" + DIGIT + "{2}(?:\\n?:" + DIGIT
                    + "{2}){2}(?:\\n?\\." + DIGIT + "+)?(?:\\n?Z|\\n?[-+]" + DIGIT + "{2}\\n?:?" + DIGIT + "{2})?";

    /** grep puts the file's name before a line. */
    private static final Pattern START = Pattern.compile(
            "^[ \\t]*+(?:[\\w./]++:(?=\\d{4}-))?(?:(?:" + TIME + "\\s*)?(?:" + anyOf("WARNING", "ERROR", "INFO")
                    + "\\s*)?" + anyOf("OGG-") + DIGIT + "{5}|" + anyOf("Current time:") + "(?:\\s*" + TIME + ")?|"
                    + anyOf("REPLICAT ", "EXTRACT ") + "[\\w\\n]++\\s+" + anyOf("Last Started", "Initialized") + ")",
            Pattern.CASE_INSENSITIVE | Pattern.MULTILINE);

    /** A discard file need not stamp a record with the time, and says which key column is missing before it does. */
    private static final Pattern PLACED =
            Pattern.compile(anyOf("failed at seqno", "error at seqno"), Pattern.CASE_INSENSITIVE);

    private static final Pattern NEXT_RECORD = Pattern.compile(
            "^" + anyOf("OCI Error", "Operation failed", "Aborting transaction", "Key column", "Discarded record"),
            Pattern.MULTILINE);

    /** A line that starts so is not the rest of a name. */
    private static final Pattern OWN_LINE = Pattern.compile(
            "ORA-\\d|OCI Error|Database error|No data|Mapping prob|Problem rep|Record not|Error (?:with|map)|Missing \\d|Discard(?:ed|ing) rec|Aborting |Operation f|Key column|GGSCI|OGG \\(|\\*$|[\\w$#]+ = ");

    private static final Pattern SENTENCE = Pattern.compile("[A-Z][a-z]+[ ,]");

    private static final Pattern ON_ONE_LINE =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[\\sT]*(\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?:Z|[-+]\\d\\d:?\\d\\d)?)");
    private static final Pattern PROCESS_PREFIX = Pattern.compile("^Oracle\\s*GoldenGate\\s[^:]{1,100}:\\s*");
    private static final Pattern ORACLE_ERROR = Pattern.compile("ORA-\\d{5}:");
    private static final Pattern END_OF_WORDS = Pattern.compile(
            "\\) ?while ?processing|Aborting ?transaction|Operation ?failed|Problem ?replicating|Process ?Abending");
    private static final int LONGEST_WORDS = 1000;

    private static String anyOf(String... words) {
        return Stream.of(words).map(Phrase::wrappable).collect(joining("|", "(?:", ")"));
    }

    static List<LogEntry> split(TextFile file) {
        // Mail quotes its lines, and text pasted from a ticket or a web page has no-break spaces.
        List<String> lines = file.lines().stream()
                .map(line -> line.startsWith(">") ? line.replaceFirst("^(?:> ?)+", "") : line)
                .toList();
        String text = String.join("\n", lines).replace('\u00a0', ' ');
        NavigableMap<Integer, Long> widths =
                lines.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting()));
        List<LogEntry> entries = new ArrayList<>();
        Matcher start = START.matcher(text);
        Matcher placed = PLACED.matcher(text);
        Matcher nextRecord = NEXT_RECORD.matcher(text).useAnchoringBounds(false).useTransparentBounds(true);
        String head = "";
        long line = 1;
        for (int from = 0, last = -1; last < text.length(); ) {
            last = start.find() ? start.start() : text.length();
            while (from < last) {
                int to = placed.region(from, last).find()
                                && nextRecord.region(placed.end(), last).find()
                        ? nextRecord.start()
                        : last;
                String part = text.substring(from, to);
                entries.add(new LogEntry(line, head, withFolds(part, widths)));
                line += part.chars().filter(next -> next == '\n').count();
                head = "";
                from = to;
            }
            head = last < text.length() ? start.group().replace("\n", "") : "";
        }
        return entries;
    }

    /** An entry's longest lines were cut by a terminal, unless it has just one such and most long lines of the file are longer. */
    private static String withFolds(String text, NavigableMap<Integer, Long> widths) {
        String[] lines = text.split("\n", -1);
        int width = Stream.of(lines).mapToInt(String::length).max().orElse(0);
        long alike = widths.getOrDefault(width, 0L);
        long wider = widths.tailMap(width, false).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        if (wider > 0
                && alike <= wider
                && text.lines().filter(line -> line.length() == width).count() < 2) {
            return text;
        }
        StringBuilder folded = new StringBuilder(lines[0]);
        for (int index = 1; index < lines.length; index++) {
            boolean cut = lines[index - 1].length() == width
                    && !lines[index].isEmpty()
                    && !OWN_LINE.matcher(lines[index]).lookingAt()
                    && !(alike == 1
                            && lines[index - 1].endsWith(".")
                            && SENTENCE.matcher(lines[index]).lookingAt());
            folded.append(cut ? Phrase.FOLD : '\n').append(lines[index]);
        }
        return folded.toString();
    }

    /** When it was logged, in the host's zone. */
    @Nullable
    String time() {
        Matcher time = ON_ONE_LINE.matcher(head);
        return time.find() ? time.group(1) + (head.contains(time.group(1) + "T") ? "T" : " ") + time.group(2) : null;
    }

    /** GoldenGate logs an error only when the process stops for it. */
    boolean isError() {
        return head.toUpperCase(Locale.ROOT).contains("ERROR");
    }

    /** In ggserr.log, the kind of process that wrote it: {@code delivery}, {@code capture} and so on. Else empty. */
    String writer() {
        String start = Phrase.squeeze(text.substring(0, Math.min(text.length(), head.length() + 50)));
        String prefix = Phrase.squeeze(head) + "oraclegoldengate";
        return head.isEmpty() || !start.startsWith(prefix) ? "" : start.substring(prefix.length());
    }

    /** The database's own words if it has any, else its own. */
    String words() {
        String paragraph = Phrase.unwrap(text.split("\n\\s*\n", 2)[0].replaceAll("\n +", "\n"));
        int code = paragraph.indexOf("OGG-");
        String body = PROCESS_PREFIX
                .matcher(paragraph
                        .substring(
                                code >= 0 && code < head.length()
                                        ? Math.min(paragraph.length(), code + "OGG-00000".length())
                                        : Math.min(paragraph.length(), head.length()))
                        .strip())
                .replaceFirst("");
        Matcher error = ORACLE_ERROR.matcher(body);
        String words = END_OF_WORDS.split(error.find() ? body.substring(error.start()) : body, 2)[0].strip();
        boolean closesOuter = words.endsWith(").")
                && words.replace("(", "").length() > words.replace(")", "").length();
        return words.substring(0, Math.min(LONGEST_WORDS, words.length() - (closesOuter ? 2 : 0)));
    }

    /** The number of the line that holds a place in its text. */
    long lineOf(int index) {
        return line
                + text.chars()
                        .limit(index)
                        .filter(next -> next == '\n' || next == Phrase.FOLD)
                        .count();
    }
}
