package io.ggtrail.format.internal;

import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.util.List;
import java.util.function.ToLongFunction;

/** The fingerprint of a whole key, from a change's bytes in place. Equal keys share one, and so may others. */
public final class KeyPrints {
    private KeyPrints() {}

    /** Of a key that certainly stays as it is, which nearly all do; else {@link Fingerprint#UNDECODABLE}. */
    public static long kept(Outline change, Column[] columns) {
        long key = 0;
        for (int index = 0; index < columns.length && key != Fingerprint.UNDECODABLE; index++) {
            key = combine(key, change.keptFingerprint(columns[index]));
        }
        return key;
    }

    /** From a function such as {@link Outline#fingerprint}; {@link Fingerprint#UNDECODABLE} if that is for any column. */
    public static long of(Column[] columns, ToLongFunction<Column> fingerprints) {
        long key = 0;
        for (int index = 0; index < columns.length && key != Fingerprint.UNDECODABLE; index++) {
            key = combine(key, fingerprints.applyAsLong(columns[index]));
        }
        return key;
    }

    /** Tells the equal keys of different tables apart. */
    public static long inTable(Table table, long key) {
        return key + table.name().hashCode();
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
