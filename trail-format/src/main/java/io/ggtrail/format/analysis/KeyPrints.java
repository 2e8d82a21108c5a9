package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fingerprints of a change's old and new key, from its bytes in place. They only rule changes out: equal keys
 * share one, and so may others. Reusable, for one thread.
 */
final class KeyPrints {
    long oldKey;
    long newKey;

    private final RowKeys keys;

    KeyPrints(RowKeys keys) {
        this.keys = keys;
    }

    /** False if the change may not carry its key, so that it may concern any row of its table. */
    boolean read(ChangeCursor change) {
        Table table = change.definition();
        return table.isDefined()
                && change.aimAtImages()
                && read(change, table, change.uncheckedBefore(), change.uncheckedAfter());
    }

    boolean read(Change change) {
        return change.table().isDefined() && read(change, change.table(), change.before(), change.after());
    }

    private boolean read(ChangeView change, Table table, @Nullable Image before, @Nullable Image after) {
        oldKey = table.name().hashCode();
        newKey = oldKey;
        List<Column> columns = keys.columns(table);
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            int inBefore = before == null ? -1 : before.find(column);
            int inAfter = after == null ? -1 : after.find(column);
            long old = before == null || inBefore < 0 ? Fingerprint.UNDECODABLE : before.fingerprint(column, inBefore);
            long now = old;
            if (after != null
                    && inAfter >= 0
                    && (before == null || inBefore < 0 || !after.sameBytes(inAfter, before, inBefore))) {
                now = after.fingerprint(column, inAfter);
            }
            old = inBefore < 0 ? now : old;
            // A column is only proven absent from an image that tiles.
            boolean absent = (after != null && inAfter < 0) || (before != null && inBefore < 0);
            if (old == Fingerprint.UNDECODABLE
                    || now == Fingerprint.UNDECODABLE
                    || (absent && change.fault() != null)
                    || (now == Fingerprint.OF_NULL && keys.distrustsKeyOf(change))) {
                return false;
            }
            oldKey = Fingerprint.combine(oldKey, old);
            newKey = Fingerprint.combine(newKey, now);
        }
        return true;
    }
}
