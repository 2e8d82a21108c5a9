package io.ggtrail.testdata.simulation;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ordinary work on four tables over three days: rows come, are changed while they are young, and some go. */
final class Traffic {

    static final List<String> TABLES =
            List.of("PDB1.SHOP.ORDERS", "PDB1.SHOP.PARCELS", "PDB1.SHOP.CUSTOMERS", "PDB1.SHOP.BASKETS");

    /** The rows of each table that are older than the trail have the keys below this. */
    static final int OLD_ROWS = 300;

    private static final Instant START = Instant.parse("2026-03-06T18:00:00Z");
    private static final long SECONDS = 3 * 86_400;

    /** A row's table, as an index of {@link #TABLES}, and its key. */
    record RowId(int table, int key) {}

    /** {@code oversized} says that a narrower column than the source's would refuse it. */
    record Sent(Operation operation, RowId row, boolean oversized, Position position) {}

    /** A transaction in the trail. {@code copy} says that it is there for the second time. */
    record Written(int number, boolean copy, Instant time, List<Sent> changes) {}

    final List<Written> written = new ArrayList<>();

    private final Random random;
    private final List<List<Integer>> keys = new ArrayList<>();
    private final int[] nextKey = new int[TABLES.size()];

    /** After the transaction {@code resendTo}, a pump sends those from {@code resendFrom} on again; -1 for never. */
    Traffic(Random random, int transactions, int resendFrom, int resendTo, Path prefix) {
        this.random = random;
        TABLES.forEach(table ->
                keys.add(IntStream.range(0, OLD_ROWS).boxed().collect(Collectors.toCollection(ArrayList::new))));
        Arrays.fill(nextKey, OLD_ROWS);
        try (TrailWriter writer = new TrailWriter(prefix, 50, ByteOrders.BIG)) {
            List<Table> tables = TABLES.stream()
                    .map(name -> writer.table(
                            name,
                            ColumnDefinition.of("ID", 64, 2, 50, 0).asKey(),
                            ColumnDefinition.of("NOTE", 64, 0, 100, 0)))
                    .toList();
            for (int number = 0; number < transactions; number++) {
                if (number % (transactions / 4) == transactions / 4 - 1) {
                    writer.nextFile();
                }
                write(
                        new Written(number, false, START.plusSeconds(SECONDS * number / transactions), nextChanges()),
                        writer,
                        tables);
                if (number == resendTo) {
                    List.copyOf(written.subList(resendFrom, number + 1))
                            .forEach(first ->
                                    write(new Written(first.number, true, first.time, first.changes), writer, tables));
                }
            }
        }
    }

    /** Now and then there is a batch on one table, whose rows must not be taken for a stretch. */
    private List<Sent> nextChanges() {
        boolean batch = random.nextInt(100) == 0;
        int batchTable = random.nextInt(TABLES.size());
        List<Sent> changes = new ArrayList<>();
        for (int count = batch ? 25 : 1 + random.nextInt(4); count > 0; count--) {
            int table = batch ? batchTable : random.nextInt(7) % TABLES.size();
            List<Integer> live = keys.get(table);
            int kind = batch ? 0 : random.nextInt(10);
            int index = random.nextInt(3) == 0
                    ? random.nextInt(live.size())
                    : live.size() - 1 - random.nextInt(Math.min(live.size(), OLD_ROWS));
            Operation operation = kind < 4 ? Operation.INSERT : kind < 9 ? Operation.UPDATE : Operation.DELETE;
            int key = operation == Operation.INSERT
                    ? nextKey[table]++
                    : operation == Operation.UPDATE ? live.get(index) : live.remove(index);
            if (operation == Operation.INSERT) {
                live.add(key);
            }
            changes.add(new Sent(
                    operation,
                    new RowId(table, key),
                    operation == Operation.INSERT && random.nextInt(20) == 0,
                    Position.START));
        }
        return changes;
    }

    private void write(Written transaction, TrailWriter writer, List<Table> tables) {
        List<Sent> changes = transaction.changes;
        List<Position> positions = writer.begin(
                        Integer.toString(500_000 + transaction.number), "9.1." + transaction.number, transaction.time)
                .commit(changes.stream()
                        .map(change -> edit(change, tables.get(change.row.table)))
                        .toArray(Edit[]::new));
        written.add(new Written(
                transaction.number,
                transaction.copy,
                transaction.time,
                IntStream.range(0, changes.size())
                        .mapToObj(index -> new Sent(
                                changes.get(index).operation,
                                changes.get(index).row,
                                changes.get(index).oversized,
                                positions.get(index)))
                        .toList()));
    }

    private static Edit edit(Sent change, Table table) {
        String row = "ID=" + change.row.key + "|NOTE=";
        return switch (change.operation) {
            case INSERT -> Edit.insert(table, row + (change.oversized ? "a note of some length" : "plain"));
            case UPDATE -> Edit.update(table, row + "plain", row + "plain");
            default -> Edit.delete(table, row + "plain");
        };
    }
}
