package io.ggtrail.cli.exceptions;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a column of an exceptions table can mean, with the names that sites give it. */
public enum Field {
    ID("EXC_ID", "EXCEPTION_ID"),
    REPLICAT("REPLICAT", "REP_NAME", "REPLICAT_NAME", "GROUPNAME"),
    TABLE("SRC_TABLE", "SOURCE_TABLE"),
    /** Some sites put the source's name here, and some the target's. */
    EITHER_TABLE("TABLE_NAME", "TABLENAME"),
    TARGET("TGT_TABLE", "TARGET_TABLE"),
    OP("OP_TYPE", "OPTYPE", "OPERATION"),
    ERROR("ERR_NUM", "ERRNO", "DBERRNUM"),
    MESSAGE("ERR_MSG", "DBERRMSG", "ERRMSG"),
    SOURCE_KEY_TYPE("SRC_KEY_TYPE"),
    TARGET_KEY_TYPE("TGT_KEY_TYPE"),
    KEY("KEY_VALUES"),
    COMMIT_TIME("COMMIT_TS", "COMMITTIMESTAMP"),
    CSN("SRC_CSN", "RECCSN", "CSN"),
    XID("SRC_XID", "XID"),
    LOGPOS("SRC_LOGPOS", "LOGPOSITION"),
    LOGRBA("LOGRBA"),
    SEQNO("TRAIL_SEQNO", "RECSEQNO", "FILENO", "FILESEQNO", "SEQNO"),
    RBA("TRAIL_RBA", "RECRBA", "FILERBA", "RBA"),
    FILE("FILENAME"),
    ROWID("SRCROWID", "SRC_ROWID"),
    LOGGED("LOGGED_TS", "EXCP_DATE"),
    /** These four are what messages tell of a failure that they don't place. */
    GROUP_START("GROUP_START"),
    LAST_READ("LAST_READ"),
    TRANSACTION_START("TRANSACTION_START"),
    CHECKPOINT("READ_CHECKPOINT"),
    /** The rest is what messages tell of its cause. */
    DAMAGE_AT("DAMAGE_AT"),
    BAD_COLUMN("BAD_COLUMN"),
    BAD_LENGTH("BAD_LENGTH"),
    BAD_INDEX("BAD_INDEX"),
    /** The length or the number of columns that the definition allows. */
    ALLOWED("BAD_LIMIT"),
    /** A column, or {@link #UNNAMED}. */
    MISSING_KEY("MISSING_KEY"),
    CONSTRAINT("VIOLATED_CONSTRAINT"),
    /** The two letters that start the names of the files which the process reads. */
    TRAIL_NAME("TRAIL_PREFIX"),
    /** Whether the table's MAP sets a column. */
    COLMAP("HAS_COLMAP"),
    TARGET_COLUMNS("TARGET_COLUMNS"),
    /** {@link #ABENDED} or {@link #RESTARTED}, if the process stopped for it. */
    OUTCOME("RUN_OUTCOME");

    private static final List<Field> ALL = List.of(values());

    static final String UNNAMED = "?";
    static final String ABENDED = "abended";
    static final String RESTARTED = "abended, and was started again";

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> names;

    Field(String... names) {
        this.names = List.of(names);
    }

    /** The field that has this as its first name. */
    static @Nullable Field named(String name) {
        for (Field field : ALL) {
            if (field.names.get(0).equals(name)) {
                return field;
            }
        }
        return null;
    }

    /** The name for {@code --column}. */
    public String option() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether an exceptions table can have it. */
    boolean isColumn() {
        return compareTo(GROUP_START) < 0;
    }

    /** Whether a record can be found by it. */
    boolean locates() {
        return this == RBA || this == CSN || this == XID || this == KEY || this == ROWID || this == LOGPOS;
    }
}
