package io.ggtrail.benchmarks;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times the jobs whose cost could grow with the square of their input, at one size and at four times that. */
final class Growth {
    private static final int SMALL = 10_000;

    /** What a trail's changes have in common. */
    private enum Crowd {
        /** They are all in one transaction. */
        ONE_TRANSACTION,
        /** They are all to one key. */
        ONE_KEY,
        /** Each row moves to key 0, and on. */
        THROUGH_ONE_KEY
    }

    private final Path folder;

    Growth(Path folder) {
        this.folder = folder;
    }

    void run() throws IOException, InterruptedException {
        for (Crowd crowd : Crowd.values()) {
            compare(
                    crowd,
                    "show",
                    (trail, failures) -> Stream.concat(
                                    Stream.of("show", trail, "--history", "--format", "row-values"),
                                    failures.stream().map(row -> "--at=" + row.position))
                            .toList());
            compare(
                    crowd,
                    "explain",
                    (trail, failures) ->
                            explain(trail, "TRAIL_SEQNO,TRAIL_RBA", failures, row -> "0," + row.position.rba()));
            compare(
                    crowd,
                    "explain by search",
                    (trail, failures) ->
                            explain(trail, "KEY_VALUES,COMMIT_TS", failures, row -> row.key + "," + row.time));
        }
    }

    private record Failed(Position position, String key, Instant time) {}

    private interface Job {
        List<String> arguments(String trail, List<Failed> failures) throws IOException;
    }

    private void compare(Crowd crowd, String work, Job job) throws IOException, InterruptedException {
        // The first run after a build makes the class-data archive.
        seconds(crowd, 1, job);
        double small = seconds(crowd, SMALL, job);
        double large = seconds(crowd, 4 * SMALL, job);
        Compare.print(
                "growth: " + work + ", 40,000, "
                        + crowd.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                large,
                "10,000",
                small);
    }

    private double seconds(Crowd crowd, int count, Job job) throws IOException, InterruptedException {
        Path trail = Files.createDirectories(folder).resolve("gr");
        List<String> command = new ArrayList<>(List.of("./ggtrail"));
        command.addAll(job.arguments(trail.toString(), write(trail, crowd, count)));
        return Commands.seconds(command);
    }

    private List<String> explain(String trail, String heading, List<Failed> failures, Function<Failed, String> cells)
            throws IOException {
        List<String> lines = Stream.concat(
                        Stream.of("TGT_TABLE,ERR_NUM," + heading),
                        failures.stream().map(row -> "S.T,1403," + cells.apply(row)))
                .toList();
        return List.of(
                "explain",
                Files.write(folder.resolve("exceptions.csv"), lines).toString(),
                "--summary",
                "--trail",
                trail);
    }

    private static List<Failed> write(Path trail, Crowd crowd, int count) {
        List<Failed> failures = new ArrayList<>();
        try (TrailWriter writer = new TrailWriter(trail, 0, ByteOrders.BIG)) {
            Table table = writer.table(
                    "S.T", ColumnDefinition.of("ID", 64, 2, 50, 0).asKey(), ColumnDefinition.of("NOTE", 64, 0, 50, 0));
            for (int index = 1; index <= count; index++) {
                Instant time = Instant.ofEpochSecond(1_790_000_000L + index * 61L);
                boolean apart = crowd != Crowd.ONE_TRANSACTION;
                String from = "ID="
                        + (crowd == Crowd.ONE_KEY || (crowd == Crowd.THROUGH_ONE_KEY && index % 2 == 0) ? 0 : index);
                String to = crowd != Crowd.THROUGH_ONE_KEY ? from : "ID=" + (index % 2 == 0 ? index : 0);
                Position position = writer.begin(Integer.toString(index), "1.1." + index, time)
                        .write(
                                Edit.update(table, from + "|NOTE=a", to + "|NOTE=a"),
                                apart || index == 1,
                                apart || index == count);
                failures.add(new Failed(position, from, time));
            }
        }
        return failures;
    }
}
