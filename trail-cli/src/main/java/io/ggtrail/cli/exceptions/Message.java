package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.format.Position;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What GoldenGate's processes and their databases say about a failure. Where two give one field, the upper wins. */
enum Message {
    // The failing record.
    INTEGRATED_RECORD(Role.FAILURE, 1, "record at SEQNO {seqno}, RBA {rba}", Field.RBA),
    DISCARDED_RECORD(Role.FAILURE, 7, "failed at seqno {seqno}, rba {rba}", Field.RBA),
    ABORTED_RECORD(Role.FAILURE, 7, "error at seqno {seqno}, rba {rba}", Field.RBA),

    // Faults of the trail or of its definitions, which stop a pump too.
    INCOMPATIBLE_RECORD(Role.READER_FAILURE, 5, "Incompatible record{any}in {file}, rba {rba}", Field.DAMAGE_AT),
    BAD_COLUMN_LENGTH(
            Role.READER_FAILURE,
            5,
            "Bad column length ({length}) specified for column {column} in table {table}, maximum allowable length is {allowed}"),
    BAD_COLUMN_INDEX(
            Role.READER_FAILURE, 5, "Bad column index ({index}) specified for table {table}, max columns = {allowed}"),

    // The steps by which a Replicat narrows a failure down.
    BATCH_ABORTED(Role.FAILURE, 2, "Aborting BATCHSQL transaction"),
    DATABASE_ERROR(Role.FAILURE, 3, "OGG-00869"),
    GROUP_ABORTED(Role.FAILURE, 4, "Aborted grouped transaction on {gap}{target}"),
    SQL_ERROR_MAPPING(Role.FAILURE, 5, "SQL error {gap}{count} mapping"),
    KEY_COLUMN_MISSING(Role.FAILURE, 6, "Key column {key} ({count}) is missing from {op} on table {target}"),
    KEY_COLUMNS_MISSING(Role.FAILURE, 6, "key columns in {op} for table {target}"),
    MAPPING_TABLES(Role.FAILURE, 0, "mapping source table {table} to target table {target}"),
    MAPPING_FROM(Role.FAILURE, 0, "mapping from {table} to {target}"),
    MAPPING(Role.FAILURE, 0, "mapping {table} to {target}"),
    REPLICATING(Role.FAILURE, 0, "Problem replicating {table} to {target}"),
    DISCARDED(Role.FAILURE, 0, "Discarded record from action {state} on error"),
    OCI_ERROR(Role.FAILURE, 0, "OCI Error ORA-"),

    // Places that only bound it.
    TRANSACTION_ABORTED(Role.BOUND, 0, "beginning at seqno {seqno}, rba {rba}", Field.GROUP_START),
    REPOSITIONING(Role.BOUND, 0, "Repositioning to rba {rba} in seqno {seqno}", Field.GROUP_START),
    READING_RECORDS(Role.BOUND, 0, "Reading {file}, current RBA {rba}, {count} records", Field.LAST_READ),
    READING(Role.BOUND, 0, "Reading {file}, current RBA {rba}", Field.LAST_READ),
    LAST_LOCATION(Role.BOUND, 0, "Last log location read:{any}SEQNO: {seqno} RBA: {rba}", Field.LAST_READ),

    // What the database says.
    UNIQUE_VIOLATION(Role.DETAIL, 0, "SQLSTATE{gap}23505"),
    ORACLE_NUMBER(Role.DETAIL, 0, "ORA-{ora}"),
    DATABASE_NUMBER(Role.DETAIL, 0, "Database error {gap}{error}"),
    SQL_NUMBER(Role.DETAIL, 0, "SQL error {gap}{error}"),
    DISCARD_NUMBER(Role.DETAIL, 0, "on error {gap}{error}"),
    ROW_ABSENT(Role.DETAIL, 0, "with key ({names}) = ({values}) does not exist in table {target}"),
    ROW_DIFFERS(Role.DETAIL, 0, "with key ({names}) = ({values}) exists but{any}in table {target}"),
    ROW_PRESENT(Role.DETAIL, 0, "for table {target} with column values ({names}) = ({values}){end}"),
    CONSTRAINT_VIOLATED(Role.DETAIL, 0, "constraint {gap}{constraint}{any}violated"),
    VALUE_TOO_LARGE(Role.DETAIL, 0, "too large for column {target}.{column} (actual: {length}, maximum: {allowed})"),
    NULL_REFUSED(Role.DETAIL, 0, "cannot insert NULL into ({target}.{column})"),
    UNKNOWN_COLUMN(Role.DETAIL, 0, "{column}: invalid identifier"),
    KEY_MISSING(Role.DETAIL, 0, "key column is missing"),
    KEYS_MISSING(Role.DETAIL, 0, "key columns are missing"),
    PROBLEM_WITH(Role.DETAIL, 0, "problem with {op} record"),
    INSERT(Role.DETAIL, 0, "INSERT {gap}INTO {target}"),
    UPDATE(Role.DETAIL, 0, "UPDATE {gap}{target}{any}SET "),
    DELETE(Role.DETAIL, 0, "DELETE {gap}FROM {target}"),

    // The process, and how its run went.
    PARAMETER_FILE(Role.PROCESS, 0, ", {name_of}.prm:"),
    DISCARD_FILE(Role.PROCESS, 0, "group {name_of} discard file"),
    GROUP_SIZE(Role.PROCESS, 0, "\nGROUPTRANSOPS {count}"),
    USER(Role.PROCESS, 0, "USERID {name_of}"),
    ABENDING(Role.PROCESS, 0, "PROCESS ABENDING"),
    RECOVERED(Role.PROCESS, 0, "recovered from error"),
    STOPPED(Role.PROCESS, 0, "{name_of} stopped normally"),
    STOP_COMMAND(Role.PROCESS, 0, "Command received from {state}: STOP"),
    ALTERED(Role.PROCESS, 0, "OGG-06594"),
    STARTED(Role.PROCESS, 0, "OGG-00996"),
    PUMP_STARTED(Role.PROCESS, 0, "OGG-00993"),

    // INFO REPLICAT.
    STATUS(Role.PROCESS, 0, "Status {status}"),
    READ_CHECKPOINT(Role.PROCESS, 0, "Log Read Checkpoint File {file}{any}RBA {rba}", Field.CHECKPOINT),
    CURRENT_CHECKPOINT(Role.PROCESS, 0, "read in the data source): Sequence #: {seqno} RBA: {rba}", Field.CHECKPOINT);

    /** What a message shows. */
    enum Role {
        /** That a change was not applied. */
        FAILURE,
        /** That a Replicat or a pump could not read a record. */
        READER_FAILURE,
        /** Where the process was, which it also says when all is well. */
        BOUND,
        /** More about a failure, if there is one. */
        DETAIL,
        PROCESS
    }

    private static final List<Message> ABOUT_COLUMNS = List.of(
            BAD_COLUMN_LENGTH,
            BAD_COLUMN_INDEX,
            KEY_COLUMN_MISSING,
            KEY_COLUMNS_MISSING,
            VALUE_TOO_LARGE,
            NULL_REFUSED,
            UNKNOWN_COLUMN,
            KEY_MISSING,
            KEYS_MISSING);

    private static final Pattern FILE_NAME = Pattern.compile("([^/\\\\]{0,2}?)(\\d{9}|\\d{6})$");

    final Role role;

    /** The messages of one failure come in this order, so a step back starts the next failure. 0 may come anywhere. */
    final int step;

    private final String template;
    private final @Nullable Field position;

    /** Compiled when it is first needed, which for most inputs is never. */
    @SuppressWarnings("ImmutableEnumChecker")
    private @Nullable Phrase phrase;

    Message(Role role, int step, String template) {
        this(role, step, template, null);
    }

    Message(Role role, int step, String template, @Nullable Field position) {
        this.role = role;
        this.step = step;
        this.template = template;
        this.position = position;
    }

    /** The messages in a text, each with what fills its slots. */
    static Map<Message, Map<Phrase.Slot, String>> findAll(String text) {
        return find(List.of(values()), text);
    }

    /** What the error message in an exceptions table says about a column. */
    static Map<Field, String> aboutColumns(String text) {
        Map<Field, String> facts = new EnumMap<>(Field.class);
        find(ABOUT_COLUMNS, text).forEach((message, slots) -> message.addFacts(slots, facts));
        facts.keySet().removeAll(EnumSet.of(Field.TABLE, Field.TARGET, Field.OP));
        return facts;
    }

    private static Map<Message, Map<Phrase.Slot, String>> find(List<Message> messages, String text) {
        String squeezed = Phrase.squeeze(text);
        Map<Message, Map<Phrase.Slot, String>> found = new EnumMap<>(Message.class);
        for (Message message : messages) {
            if (message.phrase == null) {
                message.phrase = new Phrase(message.template);
            }
            Map<Phrase.Slot, String> slots = message.phrase.find(text, squeezed);
            if (slots != null) {
                found.put(message, slots);
            }
        }
        return found;
    }

    /** Adds the fields that it gives and that are not known yet. */
    void addFacts(Map<Phrase.Slot, String> slots, Map<Field, String> facts) {
        slots.forEach((slot, value) -> {
            if (slot.field != null && !(slot == Phrase.Slot.ERROR && value.equals("0"))) {
                facts.putIfAbsent(
                        slot.field, slot == Phrase.Slot.OP ? value.strip() : value.replaceAll("[\\[\\]`]", "\""));
            }
        });
        if (position != null && !facts.containsKey(position)) {
            addPosition(position, slots, facts);
        }
        if (slots.containsKey(Phrase.Slot.NAMES)) {
            addKey(requireNonNull(slots.get(Phrase.Slot.NAMES)), requireNonNull(slots.get(Phrase.Slot.VALUES)), facts);
        }
        switch (this) {
            case ORACLE_NUMBER ->
                facts.putIfAbsent(
                        Field.ERROR, Errors.ofOracle(Integer.parseInt(requireNonNull(slots.get(Phrase.Slot.ORA)))));
            case UNIQUE_VIOLATION -> facts.putIfAbsent(Field.ERROR, "23505");
            case INSERT, UPDATE, DELETE -> facts.putIfAbsent(Field.OP, name());
            case KEY_COLUMNS_MISSING, KEY_MISSING, KEYS_MISSING -> facts.putIfAbsent(Field.MISSING_KEY, Field.UNNAMED);
            default -> {}
        }
    }

    private static void addPosition(Field field, Map<Phrase.Slot, String> slots, Map<Field, String> facts) {
        Matcher file = FILE_NAME.matcher(slots.getOrDefault(Phrase.Slot.FILE, ""));
        boolean named = file.find();
        if (named) {
            facts.putIfAbsent(Field.TRAIL_NAME, file.group(1));
        }
        String seqno = named ? file.group(2) : requireNonNull(slots.get(Phrase.Slot.SEQNO));
        Position position = Position.parse(seqno + ":" + slots.get(Phrase.Slot.RBA));
        if (field == Field.RBA) {
            facts.put(Field.SEQNO, Long.toString(position.seqno()));
            facts.put(Field.RBA, Long.toString(position.rba()));
        } else {
            facts.put(field, position.toString());
        }
    }

    /** Values are not quoted, so they are used only if there is one for each name. */
    private static void addKey(String names, String values, Map<Field, String> facts) {
        List<String> columns = List.of(names.replace("\"", "").split(",\\s*", -1));
        List<String> parts = columns.size() == 1 ? List.of(values) : List.of(values.split(",\\s*", -1));
        if (columns.size() == parts.size()) {
            facts.putIfAbsent(
                    Field.KEY,
                    IntStream.range(0, parts.size())
                            .mapToObj(index -> columns.get(index).strip() + "=" + parts.get(index))
                            .collect(joining("|")));
        }
    }
}
