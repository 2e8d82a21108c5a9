package io.ggtrail.format.analysis;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.scan.TrailScan;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stories of any number of changes. It reads the trail once, and again if that shows their keys changed from
 * or to others, transactions sent twice, or DDL. Memory grows with the keys concerned, not with their changes.
 */
public final class History {
    public static final int DEFAULT_LIMIT = 20;

    private final RowKeys keys;
    private final int limit;
    private final @Nullable Position checkpoint;

    /**
     * Sets what to trace.
     *
     * @param keys what identifies a row
     * @param limit how many earlier and later changes each story keeps
     * @param checkpoint where a Replicat stands, for {@link Repairs}; see {@link Checkpoints}
     */
    public History(RowKeys keys, int limit, @Nullable Position checkpoint) {
        this.keys = keys;
        this.limit = limit;
        this.checkpoint = checkpoint;
    }

    /** The story of each change, by its position. The scan should start where the trail does. */
    public Map<Position, Story> trace(TrailScan scan, Collection<Change> changes) {
        LongMap wanted = new LongMap();
        for (Change change : changes) {
            if (keys.newKey(change) != null) {
                wanted.put(keys.print(change, true), 0);
                wanted.put(keys.print(change, false), 0);
            }
        }
        Pass first = new Pass(changes, Overlaps.NONE, Set.of());
        if (wanted.size() == 0) {
            return first.account.finish();
        }
        KeyLinks links = new KeyLinks();
        Overlaps overlaps =
                Overlaps.during(scan.alsoReportingTo(first.account::accept), first.feed(wanted, links)::batch);
        if (!links.extend(wanted) && overlaps.isEmpty() && !first.metDdl) {
            return first.account.finish();
        }
        Pass second = new Pass(changes, overlaps, TableEvents.tablesOf(scan.trail()));
        scan.silently().alsoReportingTo(second.account::accept).run(second.feed(wanted, null)::batch);
        return second.account.finish();
    }

    private final class Pass implements RowFeed.Listener {
        final Account account;

        /** Which container's table a statement means is known only when the whole trail has been seen. */
        boolean metDdl;

        private final TableEvents events;

        Pass(Collection<Change> changes, Overlaps overlaps, Set<String> allTables) {
            this.account = new Account(changes, keys, overlaps, limit, checkpoint);
            this.events = new TableEvents(account.tables(), allTables);
        }

        RowFeed feed(LongMap wanted, @Nullable KeyLinks links) {
            return RowFeed.ofKeys(keys, account.tables(), wanted, links, this);
        }

        @Override
        public void define(Change change) {
            account.define(change);
        }

        @Override
        public void tableEvent(Change change) {
            Map<String, DdlStatement.Impact> impacts = events.of(change);
            if (!impacts.isEmpty()) {
                metDdl |= impacts.containsValue(DdlStatement.Impact.MAY_CHANGE_ROWS);
                account.accept(change, impacts);
            }
        }

        @Override
        public void row(Change change) {
            account.accept(change);
        }
    }
}
