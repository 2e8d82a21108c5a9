package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.Position;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The failures in a Replicat's or a pump's report, ggserr.log or a discard file, and what INFO says of the process. */
final class ReplicatMessages {

    private static final Pattern DISCARDED_COLUMN =
            Pattern.compile("^([\\w$#\\P{ASCII}]+) = ([^\\r\\n]*+)(?!\\r)", Pattern.MULTILINE | Pattern.UNIX_LINES);

    /** The first line of INFO, or of the parameter file that a report repeats. */
    private static final Pattern NAMED =
            Pattern.compile("(?im)^[ \\t]*(REPLICAT|EXTRACT)\\s+(\\w{1,8}?)(?:[ \\t]*$|\\s+Last|\\s+Initialized)");

    /** With such a byte, a position would be cut short or not be seen at all. */
    private static final Pattern UNDECODABLE_POSITION =
            Pattern.compile("(?i)\\x{DFFF}\\s*(?:seqno|rba)\\b|\\b(?:seqno|rba)[ \\d,]*\\x{DFFF}");

    private final TextFile file;
    private final List<LoggedFailure> failures = new ArrayList<>();
    private final Set<LoggedFailure> withdrawn = new HashSet<>();
    private final Map<String, LoggedFailure> openByProcess = new HashMap<>();
    private final Map<String, LoggedFailure> abendByProcess = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private final ColumnMappings mappings = new ColumnMappings();

    /** The process that a report or a discard file is of. Each line of ggserr.log names its own. */
    private Group owner = Group.UNKNOWN;

    private boolean recognised;

    ReplicatMessages(TextFile file) {
        this.file = file;
        LogEntry.split(file).forEach(this::take);
        failures.forEach(failure -> mappings.addTo(failure.facts));
        abendByProcess.forEach((name, abend) -> {
            if (!abend.isAboutTheTrail()) {
                String time = abend.facts.get(Field.LOGGED);
                groups.add(Group.remark(
                        name,
                        "The last abend" + (time == null ? "" : ", at " + time + ",") + " is not about a record: "
                                + abend.facts.getOrDefault(Field.MESSAGE, "no message says why.")));
            }
        });
    }

    /** Whether the file is of this kind at all. */
    boolean recognised() {
        return recognised;
    }

    List<Group> groups() {
        return groups;
    }

    private void take(LogEntry entry) {
        String writer = entry.writer();
        boolean capture = writer.startsWith("capture");
        recognised |= !entry.head().isEmpty();
        if (!writer.isEmpty() && !capture && !writer.startsWith("delivery")) {
            return;
        }
        Matcher ruined = UNDECODABLE_POSITION.matcher(entry.text());
        if (Undecodable.isIn(entry.text()) && ruined.find()) {
            throw file.error(entry.lineOf(ruined.start()), Undecodable.why(ruined.group()));
        }
        Map<Message, Map<Phrase.Slot, String>> found = Message.findAll(entry.text());
        boolean info = found.containsKey(Message.READ_CHECKPOINT) || found.containsKey(Message.CURRENT_CHECKPOINT);
        recognised |= info
                || found.keySet().stream().anyMatch(message -> message.step > 0 || message.role == Message.Role.BOUND);
        String named = slot(found, Message.PARAMETER_FILE, Phrase.Slot.NAME_OF);
        Group process = named != null ? Group.named(named, capture) : owner;
        mappings.read(entry);
        takeFailure(entry, found, process);
        takeOutcome(found, requireNonNullElse(process.name(), ""));
        if (named == null) {
            takeGroup(entry, found, info);
        }
    }

    private void takeFailure(LogEntry entry, Map<Message, Map<Phrase.Slot, String>> found, Group process) {
        String name = requireNonNullElse(process.name(), "");
        boolean reader = found.keySet().stream().anyMatch(message -> message.role == Message.Role.READER_FAILURE);
        boolean stops = entry.isError() && !found.containsKey(Message.ABENDING);
        // An Extract's other errors are its source's.
        boolean fails = reader
                || (!process.pump()
                        && (stops
                                || found.keySet().stream().anyMatch(message -> message.role == Message.Role.FAILURE)));
        Map<Field, String> facts = new EnumMap<>(Field.class);
        found.forEach((message, slots) -> {
            if (message.role == Message.Role.BOUND
                    ? !process.pump() || openByProcess.containsKey(name)
                    : fails && message.role != Message.Role.PROCESS) {
                message.addFacts(slots, facts);
            }
        });
        if (!fails && facts.isEmpty()) {
            return;
        }
        int step = found.keySet().stream()
                .mapToInt(message -> message.step)
                .filter(each -> fails && each > 0)
                .findFirst()
                .orElse(0);
        describe(entry, fails, facts);
        String columns = facts.containsKey(Field.OP) ? ColumnMappings.columnsIn(Phrase.unwrap(entry.text())) : "";
        if (!columns.isEmpty()) {
            facts.put(Field.TARGET_COLUMNS, columns);
        }
        LoggedFailure failure = openByProcess.get(name);
        if (failure == null || !failure.goesOnWith(facts, step, fails)) {
            if (failure != null && failure.isOnlyABatch() && fails) {
                withdrawn.add(failure);
            }
            failure = new LoggedFailure(entry.line());
            failures.add(failure);
            openByProcess.put(name, failure);
            if (!name.isEmpty()) {
                facts.put(Field.REPLICAT, name);
                groups.add(Group.named(name, process.pump()));
            }
        }
        failure.add(facts, step, fails);
        if (step == Message.DISCARDED_RECORD.step) {
            addDiscardedRow(entry, failure);
        }
        if ((fails && entry.isError()) || "ABEND".equalsIgnoreCase(slot(found, Message.DISCARDED, Phrase.Slot.STATE))) {
            markAbend(failure, name);
        }
    }

    private static void describe(LogEntry entry, boolean fails, Map<Field, String> facts) {
        String time = entry.time();
        if (time != null) {
            facts.put(Field.LOGGED, time);
        }
        String words = fails ? entry.words() : "";
        if (!words.isEmpty()) {
            facts.put(Field.MESSAGE, words);
        }
    }

    private void addDiscardedRow(LogEntry entry, LoggedFailure failure) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (Matcher column = DISCARDED_COLUMN.matcher(entry.text()); column.find(); ) {
            if (Undecodable.isIn(column.group())) {
                failure.undecodableColumns.putIfAbsent(
                        column.group(1),
                        file.place(entry.lineOf(column.start())) + ": " + Undecodable.why(column.group()));
            } else {
                columns.putIfAbsent(
                        column.group(1),
                        column.group(1) + "=" + (column.group(2).equals("NULL") ? RowText.NULL : column.group(2)));
            }
        }
        if (!columns.isEmpty()) {
            failure.facts.put(Field.KEY, String.join("|", columns.values()));
        }
    }

    private void markAbend(LoggedFailure failure, String name) {
        failure.facts.put(Field.OUTCOME, Field.ABENDED);
        abendByProcess.put(name, failure);
    }

    private void takeOutcome(Map<Message, Map<Phrase.Slot, String>> found, String name) {
        LoggedFailure open = openByProcess.get(name);
        boolean stopped = found.containsKey(Message.STOPPED) || found.containsKey(Message.STOP_COMMAND);
        boolean started = found.containsKey(Message.STARTED) || found.containsKey(Message.PUMP_STARTED);
        if (open != null && found.containsKey(Message.ABENDING)) {
            markAbend(open, name);
        } else if (open != null && open.isOnlyABatch() && (stopped || found.containsKey(Message.RECOVERED))) {
            withdrawn.add(open);
        }
        if (found.containsKey(Message.ALTERED)) {
            groups.add(
                    Group.remark(
                            name,
                            "The Replicat had been altered (OGG-06594). If it was moved back, that explains duplicates and missing rows alike, and it should be moved on and not repaired."));
        }
        if (stopped) {
            groups.add(new Group(name.isEmpty() ? null : name, false, "STOPPED", null, null, null, List.of()));
        }
        if (stopped || started || found.containsKey(Message.ABENDING) || found.containsKey(Message.RECOVERED)) {
            openByProcess.remove(name);
        }
        LoggedFailure abend = started ? abendByProcess.remove(name) : null;
        if (abend != null) {
            abend.facts.put(Field.OUTCOME, Field.RESTARTED);
        }
    }

    private void takeGroup(LogEntry entry, Map<Message, Map<Phrase.Slot, String>> found, boolean info) {
        Matcher named = NAMED.matcher(entry.text().replace(String.valueOf(Phrase.FOLD), ""));
        Group group = named.find()
                ? Group.named(named.group(2), named.group(1).equalsIgnoreCase("EXTRACT"))
                : Group.named(
                        requireNonNullElse(
                                slot(found, Message.DISCARD_FILE, Phrase.Slot.NAME_OF),
                                requireNonNullElse(owner.name(), "")),
                        owner.pump());
        if (!entry.head().matches("(?i).*(Last ?Started|Initialized)")) {
            owner = group;
        }
        Map<Field, String> facts = new EnumMap<>(Field.class);
        found.forEach((message, slots) -> {
            if (message.role == Message.Role.PROCESS) {
                message.addFacts(slots, facts);
            }
        });
        String status = slot(found, Message.STATUS, Phrase.Slot.STATUS);
        String size = slot(found, Message.GROUP_SIZE, Phrase.Slot.COUNT);
        String user = slot(found, Message.USER, Phrase.Slot.NAME_OF);
        if (info || size != null || user != null) {
            groups.add(new Group(
                    group.name(),
                    group.pump(),
                    info && status != null ? status.replace(" ", "").toUpperCase(Locale.ROOT) : null,
                    info ? Position.parse(requireNonNull(facts.get(Field.CHECKPOINT))) : null,
                    user,
                    size == null ? null : Long.valueOf(size),
                    List.of()));
        }
    }

    private static @Nullable String slot(
            Map<Message, Map<Phrase.Slot, String>> found, Message message, Phrase.Slot slot) {
        return found.getOrDefault(message, Map.of()).get(slot);
    }

    /** A process also repositions and says where it is when all is well. Only in an excerpt with nothing else does that count. */
    List<InputRow> rows() {
        boolean excerpt = failures.stream().noneMatch(failure -> failure.failed || failure.isAbend())
                && groups.stream().allMatch(group -> group.status() == null || group.mayHaveAbended());
        return failures.stream()
                .filter(failure -> (excerpt || failure.failed || failure.isAbend())
                        && failure.isAboutTheTrail()
                        && !withdrawn.contains(failure))
                .map(failure -> InputRow.ofMessages("line " + failure.line, failure.facts, failure.undecodableColumns))
                .toList();
    }
}
