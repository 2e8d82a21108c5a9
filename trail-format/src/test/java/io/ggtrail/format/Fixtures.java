package io.ggtrail.format;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.table.ColumnDefinition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** The real sample trails, and small helpers for reading a whole trail. */
public final class Fixtures {
    public static final ColumnDefinition ID =
            ColumnDefinition.of("ID", 64, 2, 50, 0).asKey();
    public static final ColumnDefinition NOTE = ColumnDefinition.of("NOTE", 64, 0, 4000, 0);

    private Fixtures() {}

    public record Read(List<Change> changes, List<Problem> problems) {
        public List<String> lines() {
            return changes.stream().map(Fixtures::describe).toList();
        }

        public List<Long> rbas() {
            return changes.stream().map(Change::rba).toList();
        }
    }

    /** Skips the test where the samples are absent, except in CI. */
    public static Path sample(String name) {
        Path trails = Path.of(System.getProperty("ggtrail.root"), "../shared/trails");
        Assumptions.assumeTrue(
                Files.isDirectory(trails) || System.getenv("CI") != null, "skipped: ../shared/trails is absent");
        return trails.resolve(name);
    }

    public static Read read(Path source) {
        try (Trail trail = Trail.open(source)) {
            return read(trail);
        }
    }

    public static Read read(Trail trail) {
        Read read = new Read(new ArrayList<>(), new ArrayList<>());
        try (ChangeCursor cursor = new ChangeCursor(trail, read.problems()::add)) {
            while (cursor.next()) {
                read.changes().add(Change.of(cursor));
            }
        }
        return read;
    }

    public static String describe(Change change) {
        return change + " " + change.csn() + " " + change.xid() + " " + change.state() + " " + change.beforePosition()
                + " " + change.lobs() + " "
                + change.table().columns().stream()
                        .map(column -> change.oldValue(column).text() + ">"
                                + change.value(column).status()
                                + change.value(column).text())
                        .toList();
    }
}
