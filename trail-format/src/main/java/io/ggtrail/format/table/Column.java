package io.ggtrail.format.table;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of a table, with everything settled that decoding its values needs. Immutable. */
public final class Column {
    /** What a column's values are. */
    public enum Kind {
        TEXT,
        /** Text whose trailing blanks are padding. */
        PADDED_TEXT,
        NUMBER_AS_TEXT,
        SIGNED_INTEGER,
        UNSIGNED_INTEGER,
        FLOAT,
        DATE_TIME,
        BINARY,
        GUID,
        /** A data type whose layout is not published, or a column without a definition. */
        UNKNOWN;

        public boolean isText() {
            return this == TEXT || this == PADDED_TEXT;
        }

        public boolean isBinaryInteger() {
            return this == SIGNED_INTEGER || this == UNSIGNED_INTEGER;
        }

        public boolean isNumeric() {
            return this == NUMBER_AS_TEXT || isBinaryInteger() || this == FLOAT;
        }
    }

    static final int NO_DATA_TYPE = -1;

    private final int index;
    private final ColumnDefinition definition;
    private final Kind kind;
    private final boolean key;
    private final int width;
    private final boolean lengthPrefixed;
    private final Encoding encoding;
    private final Tables.Remedies remedies;
    private final boolean storedAsAscii;

    Column(
            int index,
            ColumnDefinition definition,
            Encodings database,
            @Nullable Charset chosen,
            Tables.Remedies remedies,
            boolean little) {
        this.index = index;
        this.remedies = remedies;
        this.definition = definition;
        this.kind = kindOf(definition);
        this.key = (definition.flags() & ColumnDefinition.KEY) != 0;
        int type = definition.dataType();
        this.width = switch (type) {
            case 130, 131 -> 2;
            case 132, 133, 142 -> 4;
            case 134, 135, 143 -> 8;
            default -> 0;
        };
        this.lengthPrefixed =
                (type >= 64 && type <= 66) || type == 191 || (type >= 0 && type <= 2 && definition.subType() == 5);
        this.encoding = encodingOf(definition, database, chosen, little);
        this.storedAsAscii =
                kind == Kind.NUMBER_AS_TEXT || kind == Kind.DATE_TIME || (kind.isText() && encoding.extendsAscii());
    }

    String whyUndecodable() {
        return encoding.whyUndecodable() + remedies.charset();
    }

    private static Kind kindOf(ColumnDefinition column) {
        int dataType = column.dataType();
        Kind text = dataType < 64 ? Kind.PADDED_TEXT : Kind.TEXT;
        return switch (dataType) {
            case 0, 1, 2, 64, 65, 66 ->
                switch (column.subType()) {
                    case 2, 3, 27, 37 -> Kind.NUMBER_AS_TEXT;
                    // MySQL keeps text under the binary sub type, and then names the column's own set.
                    case 4 -> Encodings.namesASet(column.charsetId()) ? text : Kind.BINARY;
                    case 5 -> Kind.PADDED_TEXT;
                    case 8 -> Kind.GUID;
                    default -> text;
                };
            case 130, 132, 134 -> Kind.SIGNED_INTEGER;
            case 131, 133, 135 -> Kind.UNSIGNED_INTEGER;
            case 142, 143 -> Kind.FLOAT;
            case 191, 192 -> Kind.DATE_TIME;
            default -> Kind.UNKNOWN;
        };
    }

    private static Encoding encodingOf(
            ColumnDefinition column, Encodings database, @Nullable Charset chosen, boolean little) {
        boolean doubleByte = column.dataType() == 2 || column.dataType() == 66;
        // A choice made for ordinary text would turn national text into nonsense.
        if (chosen != null
                && (!(doubleByte || column.subType() == 1) || chosen.name().startsWith("UTF-16"))) {
            return Encoding.of(chosen);
        }
        int id = switch (column.subType()) {
            case 1 -> Encodings.UTF16_BIG;
            case 7, 27, 37 -> Encodings.UTF8;
            default -> doubleByte ? database.national() : database.ordinary();
        };
        return Encodings.encoding(
                Encodings.namesASet(column.charsetId()) ? column.charsetId() : id, little, doubleByte);
    }

    public int index() {
        return index;
    }

    public String name() {
        return definition.name();
    }

    public boolean isKey() {
        return key;
    }

    public Kind kind() {
        return kind;
    }

    public Encoding encoding() {
        return encoding;
    }

    public ColumnDefinition definition() {
        return definition;
    }

    /** Whether it holds text in the national character set, as NCHAR and NVARCHAR2 do. */
    public boolean isNational() {
        int type = definition.dataType();
        return kind.isText() && (type == 2 || type == 66 || definition.subType() == 1 || definition.subType() == 7);
    }

    /** Whether a value starts with its length in bytes. */
    public boolean isLengthPrefixed() {
        return lengthPrefixed;
    }

    /** Whether a value that is all ASCII is stored as its characters. */
    boolean isStoredAsAscii() {
        return storedAsAscii;
    }

    /** The most bytes that its definition allows a text value; {@link Integer#MAX_VALUE} for other types and for LOBs. */
    public int longestValue() {
        ColumnDefinition.Lengths lengths = definition.lengths();
        int longest = Math.max(Math.max(lengths.internal(), lengths.external()), lengths.binary());
        return kind.isText() && longest > 0 && !definition.isLong() ? longest : Integer.MAX_VALUE;
    }

    /** The size of a binary integer or float; 0 for other types. */
    public int width() {
        return width;
    }

    /**
     * The one spelling that equal values of this column share: {@code 9005} for {@code 09005.0}, CHAR without its
     * padding. Null if the text is not a value of this type.
     */
    public @Nullable String canonical(String text) {
        return Canonical.of(kind, text);
    }

    /** Whether two spellings are one value of this column. Null is NULL, and equals itself. */
    public boolean isEqual(@Nullable String left, @Nullable String right) {
        if (left == null || right == null || left.equals(right)) {
            return Objects.equals(left, right);
        }
        String canonical = canonical(left);
        return canonical != null && canonical.equals(canonical(right));
    }

    /** Why typed text is not a value of this column, or null if it is one. */
    public @Nullable String whyNotAValue(@Nullable String typed) {
        if (typed == null || canonical(typed) != null) {
            return null;
        }
        return name() + " is "
                + (kind.isNumeric()
                        ? "a number, and '" + typed + "' is not: write it as 1234.5"
                        : "a date, and '" + typed + "' is not: write it as 1995-12-31 15:00:00");
    }

    /** Orders two canonical values. */
    public int compare(String left, String right) {
        return kind.isNumeric() ? new BigDecimal(left).compareTo(new BigDecimal(right)) : left.compareTo(right);
    }

    @Override
    public String toString() {
        return name();
    }
}
