package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.Position;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Failures in a Replicat's report, ggserr.log, a discard file or INFO REPLICAT. Each message gives some facts; messages
 * that follow one another and agree are about one failure.
 */
final class ReplicatMessages {
    private static final String NUMBER = "(\\d{1,3}(?:,\\d{3})+|\\d+)";
    private static final String WORD = "[\\w$#\\P{ASCII}]+";
    private static final String NAME = "((?:\"[^\"]+\"|" + WORD + ")(?:\\.(?:\"[^\"]+\"|" + WORD + ")){1,2})";
    private static final String FILE = "\\S*?[^/\\\\\\s]{2}(\\d{9}|\\d{6})\\b";
    private static final String TIME =
            "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?:Z|[-+]\\d\\d:?\\d\\d)?";

    private static final Pattern ANY = pattern(
            "\\b(?:WARNING|ERROR|INFO)\\s+OGG-\\d{5}\\b|^\\s*OGG-\\d{5}\\b|^\\s*(?:Operation failed|error) at seqno \\d|^\\s*Log Read Checkpoint");
    private static final Pattern START = pattern(
            "^(?!.*\\d\\s+RBA [\\d,]+\\s*$)\\s*(?:" + TIME
                    + "|Current time:|(?:(?:WARNING|ERROR|INFO)\\s+)?OGG-\\d{5}|REPLICAT\\s+\\w+\\s+(?:Last Started|Initialized))");
    private static final Pattern EXACT =
            pattern("(?:record|failed|error) at seqno\\s+" + NUMBER + ",?\\s+rba\\s+" + NUMBER);
    private static final Pattern REPOSITION = pattern("Repositioning to rba " + NUMBER + " in seqno " + NUMBER);
    private static final Pattern READING = pattern("Reading " + FILE + ", current RBA " + NUMBER);
    private static final Pattern CHECKPOINT =
            pattern("Log Read Checkpoint\\s+File " + FILE + "[^\\n]*\\n[^\\n]*?RBA " + NUMBER);
    private static final Pattern ERROR = pattern("(?:(?:Database|SQL|on) error\\s+-?|ORA-)(\\d{1,5})\\b");
    private static final Pattern MAPPING =
            pattern("(?:mapping(?: from| source table)?|replicating) " + NAME + " to (?:target table )?" + NAME);
    private static final Pattern TARGET = pattern("(?:grouped transaction on|(?:in|for) table) '?" + NAME);
    private static final Pattern KEY =
            pattern("(?:with key|column values) \\(([^)]*)\\) = \\((.*?)\\)(?= does not exist|\\s*$|\\s*ORA-)");
    private static final Pattern DISCARDED_COLUMN = Pattern.compile("^(" + WORD + ") = (.*)$", Pattern.MULTILINE);
    private static final Pattern GROUP =
            pattern("(\\w+)\\.prm:|^\\s*REPLICAT\\s+(\\w+)\\s+(?:Last Started|Initialized)");
    private static final Pattern LOGGED = pattern("^\\s*(?:Current time:\\s*)?(" + TIME + ")");
    private static final Pattern OTHER_PROCESS =
            pattern("GoldenGate (?:Capture|Manager|Collector|Command)|^\\s*EXTRACT\\s");
    /** With such a byte, a position would be cut short or not be seen at all. */
    private static final Pattern UNDECODABLE_POSITION =
            pattern("\\x{DFFF}\\s*(?:seqno|rba)\\b|\\b(?:seqno|rba)[ \\d,]*\\x{DFFF}");

    private static final Pattern RUN_ENDS = pattern("PROCESS ABENDING|REPLICAT \\w+ (?:start|stopp)");

    private static final List<Field> MUST_AGREE =
            List.of(Field.SEQNO, Field.RBA, Field.ERROR, Field.TABLE, Field.TARGET, Field.LAST_READ, Field.CHECKPOINT);

    private static final class Failure {
        final Map<Field, String> facts = new EnumMap<>(Field.class);
        final Map<String, String> undecodableColumns = new LinkedHashMap<>();
        final long line;
        boolean aborted;

        Failure(long line) {
            this.line = line;
        }
    }

    private final List<Failure> failures = new ArrayList<>();
    private final Map<String, Failure> openByReplicat = new HashMap<>();

    private final TextFile file;

    private ReplicatMessages(TextFile file) {
        this.file = file;
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.MULTILINE);
    }

    static boolean areIn(String text) {
        return ANY.matcher(text).find();
    }

    static List<InputRow> read(TextFile file) {
        List<String> lines = file.lines();
        ReplicatMessages reader = new ReplicatMessages(file);
        StringBuilder message = new StringBuilder();
        int first = 0;
        boolean placed = false;
        for (int index = 0; index < lines.size(); index++) {
            // Text pasted from a ticket or a web page has no-break spaces.
            String line = lines.get(index).replace('\u00a0', ' ');
            boolean places = EXACT.matcher(line).find();
            // A discard file need not stamp each failure with the time.
            if (START.matcher(line).lookingAt() || (placed && (places || line.startsWith("OCI Error")))) {
                reader.take(message.toString(), first + 1);
                message.setLength(0);
                first = index;
                placed = false;
            }
            placed |= places;
            message.append(line).append('\n');
        }
        reader.take(message.toString(), first + 1);
        return reader.rows();
    }

    private void take(String message, long line) {
        if (OTHER_PROCESS.matcher(message).find()) {
            return;
        }
        boolean undecodable = Undecodable.isIn(message);
        if (undecodable) {
            first(UNDECODABLE_POSITION, message, found -> {
                throw file.error(lineOf(found, message, line), Undecodable.why(found.group()));
            });
        }
        Map<Field, String> facts = facts(message);
        Matcher group = GROUP.matcher(message);
        String replicat = group.find()
                ? requireNonNullElse(group.group(1), group.group(2)).toUpperCase(Locale.ROOT)
                : "";
        if (RUN_ENDS.matcher(message).find()) {
            openByReplicat.remove(replicat);
        }
        if (facts.isEmpty()) {
            return;
        }
        boolean aborts = message.contains("OGG-01004");
        Failure failure = openByReplicat.get(replicat);
        if (failure == null || (aborts && failure.aborted) || !agree(failure.facts, facts)) {
            failure = new Failure(line);
            failures.add(failure);
            openByReplicat.put(replicat, failure);
            first(LOGGED, message, found -> facts.put(Field.LOGGED, found.group(1)));
            facts.put(Field.REPLICAT, replicat);
        }
        failure.aborted |= aborts;
        failure.facts.putAll(facts);
        for (Matcher column = DISCARDED_COLUMN.matcher(message); undecodable && column.find(); ) {
            if (facts.containsKey(Field.RBA) && Undecodable.isIn(column.group())) {
                failure.undecodableColumns.putIfAbsent(
                        column.group(1),
                        file.place(lineOf(column, message, line)) + ": " + Undecodable.why(column.group()));
            }
        }
    }

    private static long lineOf(Matcher found, String message, long firstLine) {
        return firstLine
                + message.chars()
                        .limit(found.start())
                        .filter(next -> next == '\n')
                        .count();
    }

    private static boolean agree(Map<Field, String> known, Map<Field, String> more) {
        // An exact position that follows only bounds belongs to a retry of that group, or to another failure.
        boolean lateExact =
                more.containsKey(Field.RBA) && !known.containsKey(Field.RBA) && known.containsKey(Field.LAST_READ);
        return !lateExact
                && MUST_AGREE.stream()
                        .allMatch(field -> !known.containsKey(field)
                                || !more.containsKey(field)
                                || known.get(field).equalsIgnoreCase(more.get(field)));
    }

    private static Map<Field, String> facts(String message) {
        Map<Field, String> facts = new EnumMap<>(Field.class);
        first(EXACT, message, found -> {
            facts.put(Field.SEQNO, found.group(1).replace(",", ""));
            facts.put(Field.RBA, found.group(2).replace(",", ""));
            discardedColumns(message, facts);
        });
        first(REPOSITION, message, found -> facts.put(Field.GROUP_START, position(found.group(2), found.group(1))));
        first(READING, message, found -> facts.put(Field.LAST_READ, position(found.group(1), found.group(2))));
        first(CHECKPOINT, message, found -> facts.put(Field.CHECKPOINT, position(found.group(1), found.group(2))));
        first(MAPPING, message, found -> {
            facts.put(Field.TABLE, found.group(1));
            facts.put(Field.TARGET, found.group(2));
        });
        if (!facts.isEmpty()
                || message.contains("OGG-01004")
                || message.contains("OCI Error")
                || message.contains("Discarded record")) {
            first(TARGET, message, found -> facts.putIfAbsent(Field.TARGET, found.group(1)));
            first(
                    ERROR,
                    message,
                    found -> facts.put(
                            Field.ERROR, Integer.toString(ExceptionRow.sameError(Integer.parseInt(found.group(1))))));
            first(KEY, message, found -> key(found.group(1), found.group(2), facts));
            facts.remove(Field.ERROR, "0");
        }
        return facts;
    }

    /** Values are not quoted, so they are used only if there is one for each name. */
    private static void key(String names, String values, Map<Field, String> facts) {
        List<String> columns = List.of(names.replace("\"", "").split(",\\s*", -1));
        List<String> parts = columns.size() == 1 ? List.of(values) : List.of(values.split(",\\s*", -1));
        if (columns.size() == parts.size()) {
            facts.put(
                    Field.KEY,
                    IntStream.range(0, parts.size())
                            .mapToObj(index -> columns.get(index) + "=" + parts.get(index))
                            .collect(joining("|")));
        }
    }

    private static void discardedColumns(String message, Map<Field, String> facts) {
        Map<String, String> columns = new LinkedHashMap<>();
        DISCARDED_COLUMN
                .matcher(message)
                .results()
                .forEach(found -> columns.putIfAbsent(
                        found.group(1),
                        found.group(1) + "=" + (found.group(2).equals("NULL") ? RowText.NULL : found.group(2))));
        columns.values().removeIf(Undecodable::isIn);
        if (!columns.isEmpty()) {
            facts.put(Field.KEY, String.join("|", columns.values()));
        }
    }

    private static String position(String seqno, String rba) {
        return Position.parse(seqno + ":" + rba).toString();
    }

    private static void first(Pattern pattern, String message, Consumer<Matcher> action) {
        Matcher found = pattern.matcher(message);
        if (found.find()) {
            action.accept(found);
        }
    }

    /** A Replicat also repositions, and reports where it is, when all is well; those count only if nothing failed. */
    private List<InputRow> rows() {
        List<Failure> failed = failures.stream()
                .filter(failure ->
                        Stream.of(Field.ERROR, Field.TABLE, Field.RBA).anyMatch(failure.facts::containsKey))
                .toList();
        List<InputRow> rows = new ArrayList<>();
        for (Failure failure : failed.isEmpty() ? failures : failed) {
            Map<String, @Nullable String> fields = new LinkedHashMap<>();
            failure.facts.forEach((field, value) -> fields.put(field.names.get(0), value.isEmpty() ? null : value));
            rows.add(new InputRow("line " + failure.line, fields, null, failure.undecodableColumns));
        }
        return rows;
    }
}
