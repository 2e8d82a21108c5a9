package io.ggtrail.testdata.simulation;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a simulation can stage. Each seed takes some of those that it is allowed. */
public enum Staged {
    // On the source.
    /** Truncates as records and as DDL, and DROP TABLE. */
    TRUNCATES,
    /** DDL that removes some rows. */
    PARTITIONS,
    /** Another container with the same table, which is truncated too. */
    SECOND_CONTAINER,
    /** {@code SET id = id + 1}. */
    KEY_SHIFTS,
    /** Two rows exchange their keys in one statement. */
    KEY_SWAPS,
    /** Rows get one another's ROWIDs between transactions. */
    ROW_MOVES,
    SHARED_CSNS,
    /** Inserts and deletes that Extract does not capture. */
    UNCAPTURED_WORK,

    // In what is logged.
    NO_ROWIDS,
    /** Updates without a before image, and deletes with only the key. */
    BARE_IMAGES,

    // On the way.
    /** The Extract or the pump is repositioned, and sends transactions again. */
    RESENDS,
    /** A transaction is cut off by a restart, and written again. */
    RESTARTS,

    // In the files, after the Replicat has read them.
    LOST_TAIL,
    MISSING_FILE,
    DAMAGE,
    PURGE,

    // On the target.
    TARGET_DELETES,
    /** Those deletes reach the table without a key too. */
    KEYLESS_TARGET_DELETES,
    TARGET_INSERTS,
    SKIPPED_TRANSACTIONS,
    /** The load is taken after the trail's start, and the Replicat may not filter by it. */
    LATE_LOAD,
    INCOMPLETE_LOAD,
    UNIQUE_INDEX,
    NARROW_COLUMN,
    /** The Replicat logs a failure again. */
    REPEATED_LOGGING;

    /** What hides changes from a reader of the trail. */
    public static Set<Staged> losses() {
        return EnumSet.of(LOST_TAIL, MISSING_FILE, DAMAGE, PURGE);
    }

    public static Set<Staged> allBut(Staged... unwanted) {
        Set<Staged> all = EnumSet.allOf(Staged.class);
        List.of(unwanted).forEach(all::remove);
        return all;
    }
}
