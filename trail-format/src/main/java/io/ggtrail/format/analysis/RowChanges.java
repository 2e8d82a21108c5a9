package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Sorter;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that a {@link RowFeed} gives, put in the order of their keys so that an account needs few keys at a time. */
final class RowChanges implements RowFeed.Listener, AutoCloseable {
    /** Each costs memory, and time for every few thousand rows. */
    private static final int MAX_EVENTS = 1_000_000;

    /** How many changes one ledger takes, unless a single row has more. */
    private static final int LEDGER_CHANGES = 2000;

    /** A change, and the number that it shares with those that its row's account needs. */
    private record Filed(String table, long group, Change change) {
        Filed(long group, Change change) {
            this(change.table().name(), group, change);
        }
    }

    private static final Comparator<Filed> ORDER = (left, right) -> {
        int order = left.table.equals(right.table) ? 0 : left.table.compareTo(right.table);
        order = order != 0 ? order : Long.compare(left.group, right.group);
        return order != 0 ? order : left.change.position().compareTo(right.change.position());
    };

    /** The changes whose key cannot be read. */
    final Tally unreadable = new Tally();

    private final RowKeys keys;
    private final Consumer<Change> observer;
    private final ChangeCodec codec = new ChangeCodec();
    private final Sorter<Filed> byKey = new Sorter<>(ORDER, new FiledCodec());
    private final KeyLinks links = new KeyLinks();
    private final Map<String, Table> definitions = new TreeMap<>();
    private final Map<String, List<TableTimeline.Entry>> ofTable = new HashMap<>();
    private final List<TableTimeline.Entry> ofAnyTable = new ArrayList<>();
    private final List<Change> tableEvents = new ArrayList<>();
    private long count;
    private long dealt;
    private int events;
    private int unreadableInARow;

    /** {@code observer} sees each change that carries its key. */
    RowChanges(RowKeys keys, Consumer<Change> observer) {
        this.keys = keys;
        this.observer = observer;
    }

    void note(Problem problem) {
        if (problem.breaksHistory()) {
            add(ofAnyTable, TableTimeline.Entry.of(problem));
        }
    }

    @Override
    public void define(Change change) {
        Table earlier = definitions.put(change.table().name(), change.table());
        if (earlier == null || !earlier.hasSameShape(change.table())) {
            add(entriesOf(change.table()), TableTimeline.Entry.of(change, null, true));
        }
    }

    @Override
    public void tableEvent(Change change) {
        if (change.operation() == Operation.TRUNCATE
                || new DdlStatement(change.ddl()).impact() != DdlStatement.Impact.NONE) {
            add(tableEvents, change);
        }
    }

    @Override
    public void row(Change change) {
        List<Column> key = keys.columns(change.table());
        boolean moves = keys.changesKey(change);
        if (!keys.isCarriedBy(change)) {
            addUnreadable(change);
            return;
        }
        unreadableInARow = 0;
        count++;
        observer.accept(change);
        // A whole number is its own fingerprint, so such keys come out in their order.
        byKey.add(
                new Filed(key.size() == 1 ? change.fingerprint(key.get(0), false) : keys.print(change, false), change));
        if (moves) {
            links.add(keys.print(change, true), keys.print(change, false));
        }
    }

    /** Of a long run of them, the first and the last say all. */
    private void addUnreadable(Change change) {
        unreadable.add(change);
        List<TableTimeline.Entry> entries = entriesOf(change.table());
        if (unreadableInARow++ > LEDGER_CHANGES
                && entries.size() > 1
                && isUnreadable(entries.get(entries.size() - 1))
                && isUnreadable(entries.get(entries.size() - 2))) {
            entries.remove(entries.size() - 1);
            events--;
        }
        add(entries, TableTimeline.Entry.of(change, null, false));
    }

    private static boolean isUnreadable(TableTimeline.Entry entry) {
        return entry.change() != null && !entry.defines();
    }

    private List<TableTimeline.Entry> entriesOf(Table table) {
        return table.hasName() ? ofTable.computeIfAbsent(table.name(), absent -> new ArrayList<>()) : ofAnyTable;
    }

    private <T> void add(List<T> list, T event) {
        if (events++ == MAX_EVENTS) {
            throw new TrailException(
                    TrailException.Kind.LIMIT,
                    null,
                    "the trail has more than " + MAX_EVENTS
                            + " damaged places, unreadable changes, truncates and DDL statements, which is the limit for a history; name fewer files");
        }
        list.add(event);
    }

    /** The last definition of each table that had a change, by name. */
    Map<String, Table> definitions() {
        return definitions;
    }

    /** The timelines of those tables. Call it after the scan. */
    Function<String, TableTimeline> timelines(Trail trail) {
        TableEvents impacts = new TableEvents(definitions.keySet(), TableEvents.tablesOf(trail));
        Map<String, List<TableTimeline.Entry>> struck = new HashMap<>();
        for (Change change : tableEvents) {
            impacts.of(change)
                    .forEach((table, impact) -> struck.computeIfAbsent(table, absent -> new ArrayList<>())
                            .add(TableTimeline.Entry.of(change, impact, false)));
        }
        return table -> new TableTimeline(
                table,
                Stream.of(ofAnyTable, requireNonNull(ofTable.get(table)), struck.getOrDefault(table, List.of()))
                        .flatMap(List::stream)
                        .toList());
    }

    /** How far {@link #forEach} has come, from 0 to 1. */
    double progress() {
        return (double) dealt / Math.max(1, count);
    }

    /** Gives each change to a ledger of its table that gets all the changes of its row. */
    void forEach(Function<String, Ledger> ledgers) {
        dealt = 0;
        Dealer dealer = new Dealer(ledgers);
        if (links.isEmpty()) {
            byKey.forEach(dealer);
            dealer.finish();
            return;
        }
        KeyLinks.Chains chains = links.chains();
        try (Sorter<Filed> byChain = new Sorter<>(ORDER, new FiledCodec())) {
            byKey.forEach(filed -> {
                int chain = chains.of(keys.print(filed.change, false));
                if (chain < 0) {
                    dealer.accept(filed);
                } else {
                    byChain.add(new Filed(chain, filed.change));
                }
            });
            dealer.endGroup();
            byChain.forEach(dealer);
        }
        dealer.finish();
    }

    @Override
    public void close() {
        byKey.close();
    }

    /** Deals whole groups out to ledgers, and streams one that is too long to hold into a ledger of its own. */
    private final class Dealer implements Consumer<Filed> {
        private final Function<String, Ledger> ledgers;
        private final List<Change> waiting = new ArrayList<>();
        private final List<Change> group = new ArrayList<>();
        private @Nullable Ledger streaming;
        private String table = "";
        private long number;

        Dealer(Function<String, Ledger> ledgers) {
            this.ledgers = ledgers;
        }

        @Override
        public void accept(Filed filed) {
            if (!filed.table.equals(table)) {
                finish();
                table = filed.table;
            } else if (filed.group != number) {
                endGroup();
            }
            dealt++;
            number = filed.group;
            group.add(filed.change);
            if (group.size() == LEDGER_CHANGES) {
                streaming = streaming != null ? streaming : ledgers.apply(table);
                group.forEach(streaming::accept);
                group.clear();
            }
        }

        void endGroup() {
            if (streaming != null) {
                group.forEach(streaming::accept);
                streaming.finish();
                streaming = null;
            } else {
                waiting.addAll(group);
            }
            group.clear();
            if (waiting.size() >= LEDGER_CHANGES) {
                deal();
            }
        }

        void finish() {
            endGroup();
            deal();
        }

        private void deal() {
            if (!waiting.isEmpty()) {
                Ledger ledger = ledgers.apply(table);
                waiting.sort((left, right) -> left.seqno() != right.seqno()
                        ? Long.compare(left.seqno(), right.seqno())
                        : Long.compare(left.rba(), right.rba()));
                waiting.forEach(ledger::accept);
                waiting.clear();
                ledger.finish();
            }
        }
    }

    private final class FiledCodec implements Codec<Filed> {
        @Override
        public long weight(Filed filed) {
            return codec.weight(filed.change);
        }

        @Override
        public void write(Filed filed, DataOutput out) throws IOException {
            out.writeLong(filed.group);
            codec.write(filed.change, out);
        }

        @Override
        public Filed read(DataInput in) throws IOException {
            return new Filed(in.readLong(), codec.read(in));
        }
    }
}
