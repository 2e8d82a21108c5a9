package io.ggtrail.format;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;

/** A seeded trail with every kind of change, in a random mix of byte orders, and what was put into it. */
public final class RandomTrail implements AutoCloseable {
    public record Written(Position position, Edit edit, String csn, TransactionState state) {}

    private static final List<RecordType> TYPES = List.of(
            RecordType.INSERT,
            RecordType.DELETE,
            RecordType.UPSERT,
            RecordType.FIELD_COMPRESSED,
            RecordType.UNIFIED_UPDATE,
            RecordType.UNIFIED_KEY_UPDATE,
            RecordType.KEY_UPDATE,
            RecordType.KEY_UPDATE_32);

    public final List<Written> written = new ArrayList<>();
    public final Path folder = Files.createTempDirectory("trail");

    private final Random random;

    public RandomTrail(long seed, int dialect, int transactions, int changesPerFile) throws IOException {
        random = new Random(seed);
        ByteOrders orders = new ByteOrders(
                (dialect & 1) != 0,
                (dialect & 2) != 0,
                (dialect & 4) != 0,
                (dialect & 8) != 0,
                (dialect & 16) != 0,
                (dialect & 32) != 0);
        try (TrailWriter writer = new TrailWriter(folder.resolve("r3"), 4, orders)) {
            List<Table> tables = List.of(
                    writer.table("S.A", Fixtures.ID, Fixtures.NOTE, ColumnDefinition.of("PRICE", 134, 3, 8, 2)),
                    writer.table(
                            "P.S.B",
                            Fixtures.ID,
                            ColumnDefinition.of("WIDE", 66, 0, 400, 0),
                            ColumnDefinition.of("AT", 192, 0, 19, 0)));
            for (int number = 1; number <= transactions; number++) {
                writer.begin(Integer.toString(number), "1.1." + number, Instant.ofEpochSecond(1_700_000_000L + number));
                transaction(writer, tables, Integer.toString(number), changesPerFile);
            }
        }
    }

    private void transaction(TrailWriter writer, List<Table> tables, String csn, int changesPerFile) {
        int size = random.nextInt(300) == 0 ? 5000 : 1 + random.nextInt(5);
        boolean abandoned = random.nextInt(8) == 0;
        for (int index = 0; index < size; index++) {
            if (random.nextInt(changesPerFile) == 0) {
                writer.nextFile();
            }
            Table table = tables.get(random.nextInt(tables.size()));
            RecordType type = TYPES.get(random.nextInt(TYPES.size()));
            boolean noBefore = type == RecordType.INSERT
                    || type == RecordType.UPSERT
                    || (type == RecordType.FIELD_COMPRESSED && random.nextBoolean());
            Edit edit = new Edit(
                    type,
                    table,
                    noBefore ? null : image(table),
                    type == RecordType.DELETE ? null : image(table),
                    new byte[0]);
            Position position = writer.pieceSize(random.nextInt(10) == 0 ? 25 : 60_000)
                    .write(edit, index == 0, index == size - 1 && !abandoned);
            written.add(new Written(
                    position, edit, csn, abandoned ? TransactionState.ABANDONED : TransactionState.COMMITTED));
        }
        if (abandoned) {
            writer.restartMarker();
        }
    }

    private Map<String, String> image(Table table) {
        Map<String, String> values = new HashMap<>();
        for (Column column : table.columns()) {
            if (column.isKey()) {
                values.put(column.name(), Integer.toString(random.nextInt(50)));
            } else if (random.nextInt(4) > 0) {
                values.put(
                        column.name(),
                        random.nextInt(6) == 0
                                ? null
                                : switch (column.kind()) {
                                    case TEXT -> "é😀G\u0001|x".repeat(random.nextInt(20));
                                    case DATE_TIME -> "1995-12-31 15:00:" + (10 + random.nextInt(50));
                                    default ->
                                        BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 2)
                                                .toPlainString();
                                });
            }
        }
        return values;
    }

    @Override
    public void close() throws IOException {
        PathUtils.deleteDirectory(folder);
    }
}
