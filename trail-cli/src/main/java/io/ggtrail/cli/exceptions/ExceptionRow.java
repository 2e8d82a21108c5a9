package io.ggtrail.cli.exceptions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.format.DateText;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.Complaint;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.TableName;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One failure that a Replicat logged. A value that cannot be read is named in {@link #flaws} and not used. */
public final class ExceptionRow {
    private static final Pattern ORACLE_ERROR = Pattern.compile("(?i)ORA-(\\d{1,5})");
    private static final Pattern FILE_SEQNO = Pattern.compile("(?:^|[/\\\\])[^/\\\\]{2}(\\d{9}|\\d{6})$");

    private static final Pattern MAY_NAME_A_COLUMN = Pattern.compile("(?i)column|NULL|identifier");

    /** The macros of capture cut KEY_VALUES at this size or beyond, perhaps in the middle of a value. */
    private static final int CUT_AT = 990;

    /** These are only shown, or searched for a pattern, so a byte that is not text does them no harm. */
    private static final Set<Field> FREE_TEXT = EnumSet.of(Field.ID, Field.MESSAGE, Field.COMMIT_TIME, Field.LOGGED);

    private final InputRow input;
    private final Map<Field, String> values = new EnumMap<>(Field.class);
    private final List<String> flaws = new ArrayList<>(0);
    private final Claims claims;
    private final @Nullable Position position;
    private final ColumnMap columns;

    /** The error's number where it is another database's than Oracle's, else 0. */
    private int foreignError;

    ExceptionRow(InputRow input, ColumnMap columns) {
        this.input = input;
        this.columns = columns;
        if (input.flaw() != null) {
            flaws.add(input.flaw());
        } else {
            input.fields().forEach((heading, value) -> {
                take(
                        input.fromMessages() ? Field.named(heading) : columns.field(heading),
                        heading,
                        value == null ? "" : value.strip());
                // Windows writes a no-break space as such a byte.
                if (Undecodable.isIn(heading) && columns.field(heading.replace(Undecodable.MARK, ' ')) != null) {
                    flaws.add("the heading " + Undecodable.why(heading));
                }
            });
        }
        String message = text(Field.MESSAGE);
        if (message != null
                && !input.fromMessages()
                && MAY_NAME_A_COLUMN.matcher(message).find()) {
            Message.aboutColumns(message).forEach(values::putIfAbsent);
        }
        Long seqno = seqno();
        Long rba = number(Field.RBA);
        this.position = seqno == null || rba == null ? null : new Position(seqno, rba);
        String rowid = text(Field.ROWID);
        boolean rowidIsCsn = rowid != null && rowid.chars().allMatch(Character::isDigit);
        this.claims = new Claims(
                values.getOrDefault(Field.TABLE, text(Field.EITHER_TABLE)),
                !values.containsKey(Field.TABLE),
                operation(),
                key(),
                input.fromMessages(),
                rowidIsCsn && !values.containsKey(Field.CSN) ? rowid : csn(),
                text(Field.XID),
                rowidIsCsn ? null : rowid,
                number(Field.LOGRBA),
                number(Field.LOGPOS),
                CommitTime.of(text(Field.COMMIT_TIME)),
                error(),
                complaint());
        if (flaws.isEmpty()
                && !input.fromMessages()
                && values.keySet().stream()
                        .noneMatch(field -> field.locates() || field == Field.TABLE || field == Field.EITHER_TABLE)) {
            flaws.add("nothing in this row places a record; if it is a total or a remark, remove it");
        }
    }

    private void take(@Nullable Field field, String heading, String value) {
        if (field == null || Spreadsheets.isNull(value)) {
            return;
        }
        String ruined = value.chars().allMatch(next -> next == '#')
                ? "'" + value + "' is a number that did not fit its column"
                : Spreadsheets.whyRuined(value);
        if (ruined == null && field == Field.XID && value.matches("\\d+[-/]\\d+[-/]\\d+")) {
            ruined = "'" + value + "' is an XID that a spreadsheet took for a date";
        }
        if (Undecodable.isIn(value)
                && !FREE_TEXT.contains(field)
                && !(field == Field.FILE && FILE_SEQNO.matcher(value).find())) {
            ruined = Undecodable.why(value);
        }
        if (ruined != null) {
            flaws.add(heading + ": " + ruined);
        } else {
            values.putIfAbsent(field, Undecodable.legible(value));
        }
    }

    private @Nullable Long seqno() {
        Matcher file = FILE_SEQNO.matcher(values.getOrDefault(Field.FILE, ""));
        return !values.containsKey(Field.SEQNO) && file.find() ? Long.valueOf(file.group(1)) : number(Field.SEQNO);
    }

    private @Nullable Long number(Field field) {
        String text = text(field);
        String digits = text == null ? null : Spreadsheets.wholeNumber(text);
        if (text != null && digits == null) {
            flaws.add(field.names.get(0) + ": '" + text + "' is not a whole number");
        }
        return digits == null ? null : Long.valueOf(digits);
    }

    private @Nullable String csn() {
        String text = text(Field.CSN);
        try {
            return text == null ? null : Spreadsheets.csn(text);
        } catch (TrailException unreadable) {
            flaws.add(requireNonNull(unreadable.getMessage()));
            return null;
        }
    }

    private int error() {
        String text = text(Field.ERROR);
        Matcher inMessage = ORACLE_ERROR.matcher(requireNonNullElse(text, values.getOrDefault(Field.MESSAGE, "")));
        boolean oracle = inMessage.find();
        String digits = oracle
                ? inMessage.group(1)
                : text == null ? "0" : Spreadsheets.wholeNumber(text.startsWith("-") ? text.substring(1) : text);
        if (digits == null || digits.length() > 9) {
            flaws.add("'" + text + "' is not an error number");
            return 0;
        }
        int number = Integer.parseInt(digits);
        oracle |= ORACLE_ERROR
                .matcher(values.getOrDefault(Field.MESSAGE, ""))
                .results()
                .anyMatch(found -> Integer.parseInt(found.group(1)) == number);
        foreignError = !oracle && Errors.isOfOtherDatabase(number) ? number : 0;
        return Errors.meaning(number, oracle);
    }

    private @Nullable Complaint complaint() {
        Position damage = bound(Field.DAMAGE_AT);
        String column = unquoted(Field.BAD_COLUMN);
        String key = unquoted(Field.MISSING_KEY);
        Long length = number(Field.BAD_LENGTH);
        Long index = number(Field.BAD_INDEX);
        long allowed = requireNonNullElse(number(Field.ALLOWED), 0L);
        if (damage != null) {
            return new Complaint.Damage(damage, null, true);
        } else if (index != null) {
            return new Complaint.UnknownIndex(index, allowed);
        } else if (column != null) {
            return length == null ? new Complaint.Refused(column) : new Complaint.TooLong(column, length, allowed);
        }
        return key == null ? null : new Complaint.KeyMissing(key.equals(Field.UNNAMED) ? null : key);
    }

    private @Nullable String unquoted(Field field) {
        String name = text(field);
        return name == null ? null : TableName.parts(name).get(0);
    }

    private @Nullable Operation operation() {
        String text = values.getOrDefault(Field.OP, "").toUpperCase(Locale.ROOT);
        if (text.contains("UPD") || text.contains("COMP") || text.startsWith("PK") || text.equals("U")) {
            return Operation.UPDATE;
        }
        return text.isEmpty()
                ? null
                : Arrays.stream(Operation.values())
                        .filter(operation -> operation.name().startsWith(text) || text.endsWith(operation.name()))
                        .findFirst()
                        .orElse(null);
    }

    private @Nullable Key key() {
        String text = text(Field.KEY);
        if (text == null) {
            return null;
        }
        Key parsed = Key.parse(text);
        List<String> names = new ArrayList<>();
        List<@Nullable String> known = new ArrayList<>();
        int whole = parsed.columns().size() - (text.getBytes(UTF_8).length >= CUT_AT ? 1 : 0);
        for (int index = 0; index < whole; index++) {
            if (!RowText.MISSING.equals(parsed.values().get(index))) {
                names.add(parsed.columns().get(index));
                known.add(parsed.values().get(index));
            }
        }
        return parsed.columns().isEmpty() ? parsed : names.isEmpty() ? null : new Key(names, known, null);
    }

    /** Such as {@code line 12}. */
    public String place() {
        return input.place();
    }

    /** The input's fields, under its own names. */
    public Map<String, @Nullable String> fields() {
        Map<String, @Nullable String> legible = new LinkedHashMap<>();
        input.fields()
                .forEach((heading, value) ->
                        legible.put(Undecodable.legible(heading), value == null ? null : Undecodable.legible(value)));
        return legible;
    }

    /** Where and why its key is not text. A discard file lists a whole row, and only the table tells which is the key. */
    public List<String> keyFlaws(@Nullable Change change) {
        List<String> inKey = new ArrayList<>(0);
        input.undecodableColumns().forEach((name, flaw) -> {
            Column column = change == null ? null : change.table().column(name);
            if (change == null || Undecodable.isIn(name) || (column != null && column.isKey())) {
                inKey.add(flaw);
            }
        });
        return inKey;
    }

    public @Nullable String text(Field field) {
        return values.get(field);
    }

    public List<String> flaws() {
        return flaws;
    }

    public Claims claims() {
        return claims;
    }

    /** The trail position that it gives for the failing record. */
    public @Nullable Position position() {
        return position;
    }

    /** One of the positions that only bound the failure. */
    public @Nullable Position bound(Field field) {
        String text = text(field);
        return text == null ? null : Position.parse(text);
    }

    /** Whether the process stopped for it, and the input doesn't show it started again. */
    public boolean isAbend() {
        return Field.ABENDED.equals(text(Field.OUTCOME));
    }

    /** False where the error shows that the target is another database. */
    public boolean isOfOracle() {
        return foreignError == 0 || values.getOrDefault(Field.MESSAGE, "").contains("ORA-");
    }

    /** Whether the input shows that the Replicat gives the target other columns or values than the source's. */
    public boolean showsColumnMapping(Change change) {
        Key key = claims.keyOfTarget() ? claims.key() : null;
        String named = values.getOrDefault(Field.TARGET_COLUMNS, "") + ","
                + ColumnMappings.columnsIn(values.getOrDefault(Field.MESSAGE, ""));
        return values.containsKey(Field.COLMAP)
                || claims.disagreement(change) != null
                || Stream.concat(
                                Stream.of(named.replace("\"", "").split(",", -1)),
                                key == null ? Stream.empty() : key.columns().stream())
                        .anyMatch(name -> !name.isBlank() && change.table().column(name.strip()) == null);
    }

    public boolean isFromMessages() {
        return input.fromMessages();
    }

    /** With these fields set. */
    ExceptionRow with(Map<Field, String> facts) {
        return new ExceptionRow(input.with(facts), columns);
    }

    /** With what another file says of the same failure. A table's row stays as it is, but for what it lacks. */
    ExceptionRow merged(ExceptionRow other) {
        if (isFromMessages() && !other.isFromMessages()) {
            return other.merged(this);
        }
        Map<Field, String> facts = new EnumMap<>(other.values);
        facts.keySet().removeAll(values.keySet());
        if (isFromMessages()) {
            Map<Field, String> preferred = new EnumMap<>(values);
            prefer(preferred, other.values);
            facts.putAll(preferred);
        } else if (other.isFromMessages()) {
            facts.remove(Field.KEY);
        }
        return new ExceptionRow(input.with(facts).at(place() + "; " + other.place()), columns);
    }

    /** Replaces each known fact of which {@code more} has a better version. */
    static void prefer(Map<Field, String> known, Map<Field, String> more) {
        more.forEach((field, value) -> {
            String old = known.getOrDefault(field, "");
            boolean better = switch (field) {
                case MESSAGE -> value.contains("ORA-") && !old.contains("ORA-");
                case ERROR -> value.equals(Integer.toString(Failure.CONFLICT));
                case OUTCOME -> value.equals(Field.RESTARTED);
                case MISSING_KEY -> old.equals(Field.UNNAMED);
                // A discard file has the whole row, and a message only the key.
                case KEY -> value.length() > old.length();
                case GROUP_START -> !old.isEmpty() && more.containsKey(Field.TRANSACTION_START);
                default -> false;
            };
            if (better) {
                known.put(field, value);
            }
        });
    }

    /** A time as it is written, whatever its zone. */
    static @Nullable LocalDateTime localTime(@Nullable String text) {
        DateText parts = text == null ? null : DateText.parse(text);
        return parts == null ? null : parts.local();
    }

    /** Such as {@code ORA-01403}. */
    public String errorName() {
        return foreignError != 0
                ? "error " + foreignError
                : claims.error() == 0
                        ? "no error given"
                        : Printable.appendPadded(new StringBuilder("ORA-"), claims.error(), 5)
                                .toString();
    }
}
