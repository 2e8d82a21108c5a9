package io.ggtrail.benchmarks;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times a whole table's past and its comparison, on trails of rows that are inserted and then updated. */
final class Ledgers {
    private static final String TABLE = "BENCH.LEDGER";

    /** A PostgreSQL that may be written to, with its user and password in the URL. */
    private static final @Nullable String POSTGRES = System.getenv("GGTRAIL_BENCHMARK_POSTGRES");

    private Ledgers() {}

    static void run(Path folder, Pattern only) throws IOException, InterruptedException {
        for (int rows : new int[] {100_000, 1_000_000, 10_000_000}) {
            if (!only.matcher("ledger: " + rows + " rows").find()) {
                continue;
            }
            Path own = folder.resolve(Integer.toString(rows));
            String trail = own.resolve("lg").toString();
            String checkpoint = generateIfAbsent(own, rows);
            List<String> scan = List.of("./ggtrail", "scan", trail, "--format", "json");
            Commands.seconds(List.of("./ggtrail", "scan", trail, "--count"));
            double exporting = Commands.seconds(scan);
            Compare.print(
                    "ledger: `history --as-of` of " + rows + " rows",
                    Commands.seconds(List.of(
                            "./ggtrail",
                            "history",
                            trail,
                            "--table",
                            TABLE,
                            "--as-of-csn",
                            Integer.toString(rows / 2),
                            "--format",
                            "json")),
                    "`scan --format json`",
                    exporting);
            Compare.print(
                    "ledger: `compare --target-csv` of " + rows + " rows",
                    Commands.seconds(List.of(
                            "./ggtrail",
                            "compare",
                            trail,
                            "--applied-through",
                            checkpoint,
                            "--target-csv",
                            own.resolve("target.csv").toString())),
                    "`scan --format json`",
                    exporting);
            if (POSTGRES != null) {
                psql("DROP SCHEMA IF EXISTS bench CASCADE; CREATE SCHEMA bench; CREATE TABLE " + TABLE
                        + " (id bigint PRIMARY KEY, holder varchar(100), balance numeric(12, 2), seen timestamp)");
                psql("\\copy " + TABLE + " FROM '" + own.resolve("target.csv") + "' CSV HEADER");
                psql("VACUUM ANALYZE " + TABLE);
                List<String> compare =
                        List.of("./ggtrail", "compare", trail, "--applied-through", checkpoint, "--target", POSTGRES);
                List<String> select = List.of(
                        "java",
                        "-cp",
                        "benchmarks/target/classes:trail-cli/target/lib/postgresql.jar",
                        PlainSelect.class.getName(),
                        POSTGRES,
                        TABLE);
                double[] seconds = Compare.medians(List.of(compare, select, scan), true);
                Compare.print(
                        "ledger: `compare --target` of " + rows + " rows",
                        seconds[0],
                        "a JDBC `SELECT *` and `scan --format json`",
                        seconds[1] + seconds[2]);
            }
        }
    }

    private static void psql(String command) throws IOException, InterruptedException {
        Commands.seconds(List.of("psql", requireNonNull(POSTGRES).replaceFirst("^jdbc:", ""), "-c", command));
    }

    /** One row in five is updated later, and the target has lost one update in a thousand. Returns the trail's end. */
    private static String generateIfAbsent(Path folder, int rows) throws IOException {
        Path end = folder.resolve("end.txt");
        if (Files.exists(end)) {
            return Files.readString(end);
        }
        try (TrailWriter writer =
                        new TrailWriter(Files.createDirectories(folder).resolve("lg"), 0, ByteOrders.BIG);
                BufferedWriter target = Files.newBufferedWriter(folder.resolve("target.csv"))) {
            Table table = writer.table(
                    "PDB1." + TABLE,
                    ColumnDefinition.of("ID", 64, 2, 50, 0).asKey(),
                    ColumnDefinition.of("HOLDER", 64, 0, 100, 0),
                    ColumnDefinition.of("BALANCE", 134, 3, 8, 2),
                    ColumnDefinition.of("SEEN", 192, 0, 19, 0));
            target.write("ID,HOLDER,BALANCE,SEEN\n");
            for (int step = 0; step < rows + rows / 5; step++) {
                // A prime that divides no power of ten visits the keys in a scattered order.
                long id = step % rows * 7919L % rows;
                String row = "ID=" + id + "|HOLDER=holder number " + id + "|BALANCE=10.00|SEEN=2026-10-28 12:00:00";
                if (writer.position().rba() > 500_000_000) {
                    writer.nextFile();
                }
                writer.begin(
                                Integer.toString(step + 1),
                                "1.1." + step,
                                Instant.ofEpochSecond(1_790_000_000L + step / 20))
                        .commit(
                                step < rows
                                        ? Edit.insert(table, row)
                                        : Edit.update(table, row, "ID=" + id + "|BALANCE=20.00"));
                if (step < rows) {
                    target.write(id + ",holder number " + id
                            + (step < rows / 5 && step % 1000 != 0 ? ",20.00" : ",10.00") + ",2026-10-28 12:00:00\n");
                }
            }
            Files.writeString(end, writer.position().toString());
        }
        return Files.readString(end);
    }
}
