package io.ggtrail.cli.replica;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column of the target.
 *
 * @param name as the target spells it
 * @param type what it holds
 * @param typeName the target's word for that
 * @param length in characters of text or digits of a number; 0 if it is not known
 * @param decimals how many a number or a second keeps; null for any number of them
 * @param nullable whether it takes NULL
 * @param origin where its values come from
 */
public record TargetColumn(
        String name,
        Type type,
        String typeName,
        int length,
        @Nullable Integer decimals,
        boolean nullable,
        Origin origin) {
    private static final int ORACLE_FLOAT = 100;
    private static final int ORACLE_DOUBLE = 101;
    private static final int ORACLE_ZONED = -101;
    private static final int ORACLE_LOCALLY_ZONED = -102;
    private static final int ORACLE_ANY_SCALE = -127;

    /** An identity takes a value in an insert, but may refuse an update. */
    public enum Origin {
        WRITTEN,
        IDENTITY,
        COMPUTED
    }

    /** The types that have a rule, with GoldenGate's numbers for them, by which literals are written. */
    public enum Type {
        TEXT(64, 0),
        PADDED_TEXT(0, 0),
        NUMBER(64, 2),
        FLOAT(142, 0),
        DOUBLE(143, 0),
        DAY(192, 0),
        TIME(192, 0),
        ZONED_TIME(192, 0),
        BINARY(64, 4),
        OTHER(64, 0);

        private final int dataType;
        private final int subType;

        Type(int dataType, int subType) {
            this.dataType = dataType;
            this.subType = subType;
        }

        boolean isText() {
            return this == TEXT || this == PADDED_TEXT;
        }

        boolean isFloat() {
            return this == FLOAT || this == DOUBLE;
        }

        boolean fits(Column.Kind kind) {
            return switch (this) {
                case TEXT, PADDED_TEXT -> kind.isText() || kind == Column.Kind.GUID;
                case NUMBER, FLOAT, DOUBLE -> kind.isNumeric();
                case DAY, TIME, ZONED_TIME -> kind == Column.Kind.DATE_TIME;
                case BINARY -> kind == Column.Kind.BINARY;
                case OTHER -> false;
            };
        }
    }

    /** From a row of {@link DatabaseMetaData#getColumns}. */
    static TargetColumn of(ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        int declared = row.getInt("DATA_TYPE");
        String typeName = row.getString("TYPE_NAME");
        int size = row.getInt("COLUMN_SIZE");
        int digits = row.getInt("DECIMAL_DIGITS");
        digits = row.wasNull() && (declared == Types.NUMERIC || declared == Types.DECIMAL) ? ORACLE_ANY_SCALE : digits;
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        boolean serial = String.valueOf(row.getString("COLUMN_DEF")).startsWith("nextval(");
        boolean identity = "YES".equals(row.getString("IS_AUTOINCREMENT")) && !serial;
        Origin origin = identity
                ? Origin.IDENTITY
                : "YES".equals(row.getString("IS_GENERATEDCOLUMN")) ? Origin.COMPUTED : Origin.WRITTEN;
        return of(name, declared, typeName, size, digits, nullable, origin);
    }

    static TargetColumn of(
            String name, int jdbc, String typeName, int size, int digits, boolean nullable, Origin origin) {
        Type type = typeOf(jdbc, typeName);
        boolean anyScale =
                size == 0 || digits == ORACLE_ANY_SCALE || jdbc == Types.FLOAT || typeName.equals("DECFLOAT");
        return new TargetColumn(
                name,
                type,
                typeName,
                size,
                type.isFloat() || (type == Type.NUMBER && anyScale) ? null : digits,
                nullable,
                origin);
    }

    private static Type typeOf(int jdbc, String name) {
        return switch (jdbc) {
            case Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
                Type.TEXT;
            case Types.CHAR, Types.NCHAR -> Type.PADDED_TEXT;
            case Types.NUMERIC,
                    Types.DECIMAL,
                    Types.FLOAT,
                    Types.BIGINT,
                    Types.INTEGER,
                    Types.SMALLINT,
                    Types.TINYINT -> Type.NUMBER;
            case Types.REAL, ORACLE_FLOAT -> Type.FLOAT;
            // PostgreSQL's driver gives money and timestamptz the numbers of other types.
            case Types.DOUBLE, ORACLE_DOUBLE -> name.equals("money") ? Type.OTHER : Type.DOUBLE;
            case Types.TIMESTAMP -> name.equals("timestamptz") ? Type.ZONED_TIME : Type.TIME;
            case Types.TIMESTAMP_WITH_TIMEZONE, ORACLE_ZONED, ORACLE_LOCALLY_ZONED -> Type.ZONED_TIME;
            case Types.DATE -> Type.DAY;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                name.equals("UUID") ? Type.OTHER : Type.BINARY;
            default -> Type.OTHER;
        };
    }

    /** An export names no types, so its column is taken to be like the source's. */
    static TargetColumn like(Column source, String name) {
        Type type = switch (source.kind()) {
            case TEXT, GUID -> Type.TEXT;
            case PADDED_TEXT -> Type.PADDED_TEXT;
            case NUMBER_AS_TEXT, SIGNED_INTEGER, UNSIGNED_INTEGER -> Type.NUMBER;
            case FLOAT -> source.width() == Float.BYTES ? Type.FLOAT : Type.DOUBLE;
            case DATE_TIME -> Type.TIME;
            case BINARY -> Type.BINARY;
            case UNKNOWN -> Type.OTHER;
        };
        String typeName =
                (source.isNational() ? "N" : "") + (source.definition().isLong() ? "LOB" : "TEXT");
        return new TargetColumn(name, type, typeName, 0, null, true, Origin.WRITTEN);
    }

    public boolean computed() {
        return origin == Origin.COMPUTED;
    }

    /** Why writing that value would fail, and so roll a whole repair back; or null. */
    @Nullable
    String whyRefused(@Nullable String value) {
        if (value == null) {
            return nullable ? null : "the target's " + name + " takes no NULL";
        }
        boolean tooLong = type.isText()
                ? length > 0 && !isLob() && value.codePointCount(0, value.length()) > length
                : type == Type.NUMBER
                        && decimals != null
                        && Character.isDigit(value.charAt(value.length() - 1))
                        && new BigDecimal(value).abs().compareTo(BigDecimal.ONE.movePointRight(length - decimals)) >= 0;
        return tooLong ? "the value is too long for the target's " + name : null;
    }

    boolean isLob() {
        return typeName.endsWith("LOB") || typeName.endsWith("LARGE OBJECT") || typeName.startsWith("LONG");
    }

    /** For the writer of SQL. */
    public ColumnDefinition definition() {
        boolean national = type.isText() && typeName.startsWith("N");
        return ColumnDefinition.of(
                name, type.dataType, national ? 1 : type.subType, isLob() ? Integer.MAX_VALUE : 1, 0);
    }
}
