package io.ggtrail.spark;

import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The columns that describe a change. Beside a table's own, their names start with an underscore. */
@SuppressWarnings("ImmutableEnumChecker") // Spark's types are immutable.
enum ChangeField {
    SEQNO(DataTypes.LongType, true),
    RBA(DataTypes.LongType, true),
    TABLE(DataTypes.StringType, false),
    OP(DataTypes.StringType, true),
    COMMIT_TS(DataTypes.TimestampType, true),
    CSN(DataTypes.StringType, true),
    XID(DataTypes.StringType, true),
    STATE(DataTypes.StringType, false),
    KEY(DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType), false),
    BEFORE(KEY.type, false),
    AFTER(KEY.type, false),
    ROW(KEY.type, false),
    MISSING(DataTypes.createArrayType(DataTypes.StringType), true),
    PROBLEM(DataTypes.StringType, true);

    final DataType type;
    private final boolean besideTable;

    ChangeField(DataType type, boolean besideTable) {
        this.type = type;
        this.besideTable = besideTable;
    }

    boolean isIn(Source source) {
        return (besideTable || source.table() == null) && (this != PROBLEM || source.reportsProblems());
    }

    String nameIn(Source source) {
        return (source.table() == null ? "" : "_") + name().toLowerCase(Locale.ROOT);
    }

    /** Null for a column of the table. */
    static @Nullable ChangeField named(String name, Source source) {
        return Arrays.stream(values())
                .filter(field -> field.isIn(source) && field.nameIn(source).equals(name))
                .findFirst()
                .orElse(null);
    }
}
