package io.ggtrail.format.internal;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import java.util.List;

/** The fingerprint of a whole key, from a change's bytes in place. Equal keys share one, and so may others. */
public final class KeyPrints {
    private KeyPrints() {}

    /** Of the old or the new key, or {@link Fingerprint#UNDECODABLE} if the change doesn't certainly tell all of it. */
    public static long of(Outline change, List<Column> columns, boolean old) {
        long key = 0;
        for (int index = 0; index < columns.size() && key != Fingerprint.UNDECODABLE; index++) {
            key = combine(key, change.fingerprint(columns.get(index), old));
        }
        return key;
    }

    public static long of(Change change, List<Column> columns, boolean old) {
        long key = 0;
        for (int index = 0; index < columns.size() && key != Fingerprint.UNDECODABLE; index++) {
            key = combine(key, change.fingerprint(columns.get(index), old));
        }
        return key;
    }

    private static long combine(long key, long column) {
        return column == Fingerprint.UNDECODABLE ? column : Fingerprint.combine(key, column);
    }

    /** False only if the old key is certainly the new one. */
    public static boolean mayDiffer(Outline change, List<Column> columns) {
        for (int index = 0; change.operation() == Operation.UPDATE && index < columns.size(); index++) {
            if (change.mayAlter(columns.get(index))) {
                return true;
            }
        }
        return false;
    }
}
