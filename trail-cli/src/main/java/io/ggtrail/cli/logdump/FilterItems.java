package io.ggtrail.cli.logdump;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.Verdict;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses one item of a FILTER into a test. Tables, keys and CSNs are matched by the code that scan uses. */
final class FilterItems {
    /** A test of a record in the open file. */
    interface Test {
        boolean matches(TrailRecord record, OpenFile file);

        /** Whether every record of the change matches, or none; UNKNOWN if only {@link #matches} can tell. */
        default Verdict screen(PlainChange change) {
            return Verdict.UNKNOWN;
        }
    }

    /** A test that a selection of whole changes can often stand in for. */
    private record Screened(Test test, Selection selection) implements Test {
        @Override
        public boolean matches(TrailRecord record, OpenFile file) {
            return test.matches(record, file);
        }

        @Override
        public Verdict screen(PlainChange change) {
            return selection.screen(change);
        }
    }

    private static final Pattern SLASHED = Pattern.compile("/([^/]*)/");
    private static final Pattern BYTE_RANGE = Pattern.compile("\\[?(\\d{1,9}):(\\d{1,9})]?");
    private static final Pattern SYMBOLS = Pattern.compile("[!^~]?[=<>][=<>!]*");
    private static final List<String> ITEMS = List.of(
            "FILENAME",
            "ANSINAME",
            "RECTYPE",
            "IOTYPE",
            "STRING",
            "HEX",
            "INT16",
            "INT32",
            "INT64",
            "STARTTIME",
            "ENDTIME",
            "RBA",
            "AUDITRBA",
            "RECLEN",
            "TRANSIND",
            "CSN",
            "LOGCSN",
            "GGSTOKEN",
            "USERTOKEN",
            "KEY");

    private final Words words;
    private final Clock clock;
    private final LongAdder unjudged;

    /** {@code unjudged} counts records that lack what a test asks about. */
    FilterItems(Words words, Clock clock, LongAdder unjudged) {
        this.words = words;
        this.clock = clock;
        this.unjudged = unjudged;
    }

    Test parse() {
        String item = words.next("a filter item such as FILENAME").toUpperCase(Locale.ROOT);
        return switch (item) {
            case "FILENAME", "FILE", "ANSINAME" -> tables(words);
            case "RECTYPE", "IOTYPE" -> types(words);
            case "STRING" -> string();
            case "HEX" -> hex();
            case "INT16", "INT32", "INT64" -> integer(Integer.parseInt(item.substring(3)) / Byte.SIZE);
            case "STARTTIME", "ENDTIME" -> time(item.equals("STARTTIME"), clock.parse(words));
            case "RBA" -> number(TrailRecord::rba, false);
            case "AUDITRBA" -> number(TrailRecord::auditRba, false);
            case "RECLEN" -> number(TrailRecord::dataLength, false);
            case "TRANSIND" -> number(TrailRecord::transInd, true);
            case "CSN", "LOGCSN" -> csn();
            case "GGSTOKEN", "USERTOKEN" -> token(item.equals("USERTOKEN"));
            case "KEY" -> key(new Selection().keys(new Keys(List.of(Key.parseTyped(words.unquotedRemainder())))));
            default -> throw new TrailException("unknown filter item " + item + Suggestions.nearest(item, ITEMS));
        };
    }

    /** One or more table patterns. */
    static Test tables(Words words) {
        Selection selection = new Selection();
        do {
            selection.table(words.next("a table's name"));
        } while (!words.isEmpty()
                && !ITEMS.contains(words.peek())
                && !words.peek()
                        .matches("INC(LUDE)?|EXC(LUDE)?|MATCH|DETAIL|START.*|END(TIME)?|INT(ERVAL)?|LOG(TRAIL)?"));
        return new Screened(
                (record, file) -> record.type() != RecordType.METADATA && selection.selects(record.table()), selection);
    }

    private static Test types(Words words) {
        BitSet types = new BitSet();
        do {
            types.set(type(words.next("a record type")));
        } while (words.hasNumber()
                || Arrays.stream(RecordType.values())
                        .anyMatch(type -> type.label().equalsIgnoreCase(words.peek())));
        return (record, file) -> types.get(record.ioType());
    }

    /** The IOType for a name or a number. */
    static int type(String word) {
        Map<String, Integer> codes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Arrays.stream(RecordType.values())
                .filter(type -> type != RecordType.UNKNOWN)
                .forEach(type -> codes.put(type.label(), type.code()));
        Integer code = word.matches("\\d{1,3}") ? Integer.valueOf(word) : codes.get(word);
        if (code == null) {
            throw new TrailException("unknown record type " + word + Suggestions.nearest(word, codes.keySet()));
        }
        return code;
    }

    /** The TransInd for its name, or -1. */
    static int transInd(String word) {
        return List.of("FIRST", "MIDDLE", "END", "ONLY").indexOf(word.toUpperCase(Locale.ROOT));
    }

    private Test string() {
        boolean both = words.take("BOTH");
        MatchResult slashed = words.take(SLASHED);
        String text = slashed != null ? slashed.group(1) : words.unquoted("/text/ or \"text\"");
        return both
                ? bytes(text.getBytes(UTF_8), text.getBytes(UTF_16BE), text.getBytes(UTF_16LE))
                : bytes(text.getBytes(UTF_8));
    }

    private Test hex() {
        String digits = words.unquoted("hex digits").replaceAll("(?i)^0?x|[/ ]", "");
        if (!digits.matches("(\\p{XDigit}{2})+")) {
            throw new TrailException("expected pairs of hex digits, found '" + digits + "'");
        }
        return bytes(HexFormat.of().parseHex(digits));
    }

    /** Binary integers in values are big-endian in every trail. */
    private Test integer(int size) {
        String typed = words.next("a whole number");
        if (!typed.matches("-?\\d{1,19}") || new BigInteger(typed).bitLength() > size * Byte.SIZE) {
            throw new TrailException("'" + typed + "' is not an integer of " + size + " bytes");
        }
        return bytes(Arrays.copyOfRange(
                ByteBuffer.allocate(Long.BYTES)
                        .putLong(new BigInteger(typed).longValue())
                        .array(),
                Long.BYTES - size,
                Long.BYTES));
    }

    private Test bytes(byte[]... spellings) {
        MatchResult range = words.take(BYTE_RANGE);
        int from = range == null ? 0 : Integer.parseInt(range.group(1));
        int to = range == null ? Integer.MAX_VALUE : Integer.parseInt(range.group(2)) + 1;
        return (record, file) -> {
            for (byte[] wanted : spellings) {
                if (record.dataContains(wanted, from, to)) {
                    return true;
                }
            }
            return false;
        };
    }

    static Test time(boolean start, long bound) {
        return (record, file) -> start ? record.time() >= bound : record.time() <= bound;
    }

    private Test number(ToLongFunction<TrailRecord> field, boolean hasNames) {
        IntPredicate before = operator();
        String word = words.next("a number");
        int place = hasNames ? transInd(word) : -1;
        long value = place >= 0 ? place : Position.parseNumber(word);
        IntPredicate holds = orAfter(before);
        return (record, file) -> holds.test(Long.compare(field.applyAsLong(record), value));
    }

    /** Unlike the token, this holds for every record of the transaction. */
    private Test csn() {
        IntPredicate before = operator();
        String wanted = Csn.parse(words.unquoted("a CSN"));
        IntPredicate holds = orAfter(before);
        return (record, file) -> {
            ChangeCursor change = file.changeOf(record);
            String csn = change == null ? null : change.csn();
            unjudged.add(change != null && csn == null ? 1 : 0);
            return csn != null && holds.test(Csn.compareTyped(csn, wanted));
        };
    }

    private Test token(boolean user) {
        String name = words.unquoted("a token's name");
        int id = IntStream.of(GgsTokens.ROWID, GgsTokens.CSN, GgsTokens.XID, GgsTokens.TAG, GgsTokens.DDL)
                .filter(known -> GgsTokens.name(known).equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
        if (!user && id < 0) {
            throw new TrailException(
                    "unknown GGS token " + name + "; the known ones are ORAROWID, LOGCSN, TRANID, ORATAG and DDL");
        }
        if (name.endsWith("^") || name.endsWith("~")) {
            throw new TrailException("put a blank between the token's name and the operator");
        }
        IntPredicate before = operator();
        boolean isCsn = !user && id == GgsTokens.CSN;
        String typed = words.isEmpty() && before == null ? null : words.unquoted("a value");
        String wanted = isCsn && typed != null ? Csn.parse(typed) : typed;
        IntPredicate holds = orAfter(before);
        GgsTokens tokens = new GgsTokens();
        return (record, file) -> {
            String value = !user
                    ? tokens.copyFrom(record).text(id)
                    : record.userTokens().entrySet().stream()
                            .filter(token -> token.getKey().equalsIgnoreCase(name))
                            .map(Map.Entry::getValue)
                            .findFirst()
                            .orElse(null);
            return value != null
                    && (wanted == null
                            || holds.test(isCsn ? Csn.compareTyped(value, wanted) : value.compareTo(wanted)));
        };
    }

    private Test key(Selection keys) {
        Test test = (record, file) -> {
            ChangeCursor change = file.changeOf(record);
            Verdict verdict = change == null ? Verdict.NO : keys.test(change);
            if (verdict == Verdict.UNKNOWN) {
                unjudged.increment();
            }
            return verdict == Verdict.YES;
        };
        return new Screened(test, keys);
    }

    /** An operator may stand before the value or after it; with neither, it is equality. */
    private IntPredicate orAfter(@Nullable IntPredicate before) {
        IntPredicate either = before != null ? before : operator();
        return either != null ? either : order -> order == 0;
    }

    private @Nullable IntPredicate operator() {
        // Taken whole, or => would be read as = and leave > for the value.
        MatchResult symbols = words.take(SYMBOLS);
        IntPredicate operator = switch (symbols != null ? symbols.group() : words.peek()) {
            case "=", "==", "EQ" -> order -> order == 0;
            case "<", "LT" -> order -> order < 0;
            case "<=", "LE" -> order -> order <= 0;
            case ">", "GT" -> order -> order > 0;
            case ">=", "GE" -> order -> order >= 0;
            case "<>", "!=", "^=", "~=", "NE" -> order -> order != 0;
            default -> null;
        };
        if (symbols != null && operator == null) {
            throw new TrailException("unknown operator " + symbols.group() + "; use =, <>, <, <=, > or >=");
        }
        if (symbols == null && operator != null) {
            words.next("an operator");
        }
        return operator;
    }
}
