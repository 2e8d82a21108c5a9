package io.ggtrail.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.util.HexFormat;

/** Values as Oracle literals in plain ASCII, so that neither SQL*Plus nor a client's NLS_LANG can change them. */
final class Literals {
    /** Well inside SQL*Plus's line of 2,499. */
    static final int LINE = 250;

    private static final int LONGEST_TEXT_BYTES = 4000;
    private static final int LONGEST_RAW_BYTES = 2000;
    private static final int DATE_LENGTH = "2022-12-22".length();

    private Literals() {}

    static String of(Column column, Value value) throws Unwritable {
        String text = value.text();
        if (!value.isKnown()) {
            throw new Unwritable(column.name() + " is "
                    + requireNonNullElse(
                            value.reason(), value.status() == Value.Status.MISSING ? "missing" : "possibly a LOB"));
        }
        if (text == null) {
            return "NULL";
        }
        if (column.kind().isNumeric()) {
            return number(column, text.strip());
        }
        if (column.kind() == Column.Kind.DATE_TIME && text.startsWith("-", 4)) {
            return dateTime(column, text);
        }
        return column.kind() == Column.Kind.BINARY ? raw(column, text) : text(column, text);
    }

    private static String number(Column column, String text) throws Unwritable {
        if (column.kind() == Column.Kind.FLOAT) {
            return floatingPoint(text, column.width() == Float.BYTES ? "BINARY_FLOAT" : "BINARY_DOUBLE");
        }
        if (!isPlainNumber(text) && column.canonical(text) == null) {
            throw new Unwritable(column.name() + " is " + text + ", which has no literal");
        }
        return text;
    }

    private static boolean isPlainNumber(String text) {
        for (int at = text.startsWith("-") ? 1 : 0; at < text.length(); at++) {
            if ((text.charAt(at) < '0' || text.charAt(at) > '9') && text.charAt(at) != '.') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** A literal without a suffix is a NUMBER, whose range is narrower than a double's. */
    private static String floatingPoint(String text, String type) throws Unwritable {
        if (!isPlainNumber(text) && !text.matches("[-+]?(NaN|Infinity|(\\d+\\.?\\d*|\\.\\d+)([Ee][-+]?\\d+)?)")) {
            throw new Unwritable(text + " is not a number");
        }
        double size = Math.abs(Double.parseDouble(text));
        if (!Double.isFinite(size)) {
            return (text.startsWith("-") ? "-" : "") + type + (Double.isNaN(size) ? "_NAN" : "_INFINITY");
        }
        return size >= 1e125 || (size > 0 && size < 1e-110) ? text + "d" : text;
    }

    /** An ANSI literal reads the same under every date format and calendar. */
    private static String dateTime(Column column, String text) throws Unwritable {
        if (text.length() >= LINE || text.indexOf('\'') >= 0 || text.indexOf('&') >= 0) {
            throw new Unwritable(column.name() + " is " + text + ", which has no literal");
        }
        if (text.length() == DATE_LENGTH) {
            return "DATE '" + text + "'";
        }
        int zone = zoneStart(text);
        return zone == text.length()
                ? "TIMESTAMP '" + text + "'"
                : "TIMESTAMP '" + text.substring(0, zone) + " "
                        + text.substring(zone).strip() + "'";
    }

    /** Whether the text of a time names its zone. */
    static boolean hasZone(String text) {
        return zoneStart(text) < text.length();
    }

    private static int zoneStart(String text) {
        int at = Math.min(text.length(), DATE_LENGTH + 1);
        while (at < text.length()
                && (Character.isDigit(text.charAt(at)) || text.charAt(at) == ':' || text.charAt(at) == '.')) {
            at++;
        }
        return at;
    }

    private static String raw(Column column, String hex) throws Unwritable {
        if (hex.length() > 2 * LONGEST_RAW_BYTES) {
            throw new Unwritable(column.name() + " has " + hex.length() / 2
                    + " bytes, and SQL has no binary literal of more than 2,000");
        }
        return "HEXTORAW(" + pieces(hex, false) + ")";
    }

    /** Joined text is limited to 4,000 bytes unless it starts as a CLOB. */
    static String text(Column column, String text) {
        boolean national = column.isNational();
        boolean tooLong = national
                ? text.length() > LONGEST_TEXT_BYTES / 2
                : text.length() > LONGEST_TEXT_BYTES / 3 && text.getBytes(UTF_8).length > LONGEST_TEXT_BYTES;
        return (!tooLong ? "" : national ? "TO_NCLOB('') || " : "TO_CLOB('') || ") + pieces(text, national);
    }

    /** Runs of plain characters stay literals. SQL*Plus acts on an ampersand and on line ends, even inside quotes. */
    private static String pieces(String text, boolean national) {
        if (text.length() <= LINE && endOfPlain(text, 0, text.length()) == text.length()) {
            return "'" + text.replace("'", "''") + "'";
        }
        StringBuilder sql = new StringBuilder(text.length() + 2);
        int lineStart = 0;
        for (int from = 0, to; from < text.length(); from = to) {
            if (from > 0) {
                sql.append(" ||");
                boolean full = sql.length() - lineStart > LINE / 2;
                lineStart = full ? sql.length() : lineStart;
                sql.append(full ? "\n  " : " ");
            }
            to = isPlain(text.charAt(from)) ? appendPlain(text, from, sql) : appendEscaped(text, from, national, sql);
        }
        return sql.toString();
    }

    private static boolean isPlain(char character) {
        return character >= ' ' && character <= '~' && character != '&';
    }

    /** Where the run of plain characters at {@code from} ends, at {@code limit} if not before. */
    static int endOfPlain(String text, int from, int limit) {
        int at = from;
        while (at < limit && isPlain(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static int appendPlain(String text, int from, StringBuilder sql) {
        int to = endOfPlain(text, from, Math.min(text.length(), from + LINE));
        sql.append('\'').append(text.substring(from, to).replace("'", "''")).append('\'');
        return to;
    }

    /** TO_CHAR keeps an ordinary column's index in use, and would pass a national column's text through the wrong set. */
    private static int appendEscaped(String text, int from, boolean national, StringBuilder sql) {
        if (text.charAt(from) < 0x80) {
            sql.append("CHR(").append((int) text.charAt(from)).append(')');
            return from + 1;
        }
        int at = from;
        sql.append(national ? "UNISTR('" : "TO_CHAR(UNISTR('");
        for (;
                at < text.length()
                        && text.charAt(at) >= 0x80
                        && (at - from < LINE / 5 || Character.isLowSurrogate(text.charAt(at)));
                at++) {
            sql.append('\\').append(HexFormat.of().withUpperCase().toHexDigits(text.charAt(at)));
        }
        sql.append(national ? "')" : "'))");
        return at;
    }
}
