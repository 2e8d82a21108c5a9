package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import java.util.function.BiFunction;

/** The account of some keys of one table, kept in step with that table's timeline. */
final class Ledger {
    /** Draws conclusions from it. */
    interface Reader {
        /** Called before anything at that position is taken in; at the end, with {@link Position#END}. */
        default void reach(Position position) {}

        void accept(Story story);

        /** A truncate that is about to be taken in. */
        default void empty(Change truncate) {}

        default void finish() {}
    }

    private final TableTimeline timeline;
    private final Account account;
    private final Reader reader;
    private int told;

    Ledger(
            TableTimeline timeline,
            RowKeys keys,
            Overlaps overlaps,
            BiFunction<TableTimeline, TableAccount, Reader> readers) {
        this.timeline = timeline;
        this.account = new Account(timeline, keys, overlaps);
        this.reader = readers.apply(timeline, account.table(timeline.table));
    }

    /** In trail order. */
    void accept(Change change) {
        moveTo(change.position());
        reader.accept(account.tell(change));
    }

    void finish() {
        moveTo(Position.END);
        reader.finish();
    }

    private void moveTo(Position position) {
        while (told < timeline.entries.size()
                && !timeline.entries.get(told).position().isAfter(position)) {
            TableTimeline.Entry entry = timeline.entries.get(told++);
            // What is lost just before a transaction is reported at its start.
            reader.reach(
                    entry.problem() == null
                            ? entry.position()
                            : entry.position().justBefore());
            if (entry.impact() == DdlStatement.Impact.EMPTIES) {
                reader.empty(requireNonNull(entry.change()));
            }
            entry.tell(account, timeline.table);
        }
        reader.reach(position);
    }
}
