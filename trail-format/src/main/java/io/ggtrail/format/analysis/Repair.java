package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What brings a failure's row on the target to its state at the Replicat's checkpoint. */
public sealed interface Repair {
    /**
     * The target should have this row.
     *
     * @param table its table
     * @param values its values, some of which may be missing
     * @param lastSeen the columns whose values only an older change shows, with that change
     * @param source the change that the other values come from
     * @param made its insert; null if it is older than the trail
     */
    record Put(
            Table table,
            List<Value> values,
            Map<Column, Change> lastSeen,
            Change source,
            @Nullable Change made) implements Repair {
        public Value value(Column column) {
            return values.get(column.index());
        }

        static Put of(Row row, @Nullable Change made) {
            Table table = row.change().table();
            return new Put(
                    table, table.columns().stream().map(row::value).toList(), row.lastSeen(), row.change(), made);
        }

        static Put of(PriorRow row, @Nullable Change made) {
            Table table = row.change().table();
            Map<Column, Change> lastSeen = new LinkedHashMap<>();
            table.columns().forEach(column -> lastSeen.compute(column, (same, absent) -> row.lastSeen(column)));
            return new Put(table, table.columns().stream().map(row::value).toList(), lastSeen, row.change(), made);
        }
    }

    /**
     * The target should have no row with the old or the new key of the failed change.
     *
     * @param oldKey which of the two
     * @param removal what removed that key; null if the trail never sent it
     */
    record Remove(boolean oldKey, @Nullable Change removal) implements Repair {}

    /**
     * The missing row is not needed.
     *
     * @param removal what removed it before the checkpoint
     */
    record Gone(Change removal) implements Repair {}

    /**
     * The missing row did not exist at the checkpoint, so putting it there is no remedy.
     *
     * @param first the first change that shows it
     */
    record NotYetMade(Change first) implements Repair {}

    /**
     * The trail can't tell what the target should hold.
     *
     * @param cause why
     */
    record Unknown(Break cause) implements Repair {}
}
