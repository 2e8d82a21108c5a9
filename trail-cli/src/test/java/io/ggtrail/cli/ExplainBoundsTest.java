package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Failures that a Replicat's messages only bound. */
class ExplainBoundsTest {
    private static final int PER_FILE = 30;

    @TempDir
    Path folder;

    /** For each transaction, its delete from S.A; one from S.B follows it. */
    private final List<Position> deletes = new ArrayList<>();

    @BeforeEach
    void writeThreeFiles() {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Table first = writer.table("S.A", Cli.ID);
            Table second = writer.table("S.B", Cli.ID);
            for (int id = 0; id < 3 * PER_FILE; id++) {
                if (id > 0 && id % PER_FILE == 0) {
                    writer.nextFile();
                }
                deletes.add(writer.begin("1" + id, "x" + id, Instant.EPOCH)
                        .commit(Edit.delete(first, "ID=" + id), Edit.delete(second, "ID=" + id))
                        .get(0));
            }
        }
    }

    /** A bound of -1 is left out. */
    private String failure(String table, int groupStart, int lastRead) {
        String log = "ERROR OGG-01296 Error mapping from " + table + " to T.T.\n";
        if (groupStart >= 0) {
            Position start = deletes.get(groupStart);
            log += "WARNING OGG-01003 Repositioning to rba " + start.rba() + " in seqno " + start.seqno() + ".\n";
        }
        if (lastRead >= 0) {
            Position last = deletes.get(lastRead);
            log += "INFO OGG-02333 Reading ./aa00000000" + last.seqno() + ", current RBA " + last.rba()
                    + ", 1 records\n";
        }
        return log + "ERROR OGG-01668 PROCESS ABENDING.\n";
    }

    private Cli explain(String log) {
        return Cli.typing(log, "explain", "--format json --trail", folder.resolve("aa"));
    }

    private static List<Integer> candidateIds(JsonNode line) {
        return line.get("candidates").findValues("key").stream()
                .map(key -> key.get("ID").asInt())
                .toList();
    }

    @Test
    void eachKindOfBoundGivesItsOwnCandidates() {
        Cli cli = explain(failure("S.A", -1, 55)
                + failure("S.B", 28, 32)
                + failure("S.A", 70, -1)
                + failure("S.A", 3, 80)
                + failure("S.C", 0, -1));
        assertThat(cli.each("/position")).containsOnly("not-found");
        assertThat(candidateIds(cli.json().get(0))).hasSize(20).startsWith(55).endsWith(36);
        assertThat(candidateIds(cli.json().get(1))).containsExactly(31, 30, 29, 28);
        assertThat(candidateIds(cli.json().get(2))).hasSize(20).startsWith(70).endsWith(89);
        assertThat(candidateIds(cli.json().get(3))).hasSize(20).startsWith(80).endsWith(61);
        assertThat(candidateIds(cli.json().get(4))).isEmpty();
    }

    @Test
    void theOnlyCandidateIsNotChosenWhenAFileInsideTheBoundsIsMissing() throws IOException {
        Files.delete(folder.resolve("aa000000001"));
        Cli cli = explain(failure("S.B", 29, 60) + failure("S.B", 28, 29));
        assertThat(cli.each("/position")).containsExactly("not-found", "relocated");
        assertThat(cli.each("/position_note").get(0)).contains("at least 1 record fits");
        assertThat(cli.status()).isEqualTo(2);
    }

    @Test
    void failuresSearchedTogetherGetWhatEachGetsAlone() {
        Random random = new Random(1403);
        List<String> failures = new ArrayList<>();
        for (int count = 0; count < 60; count++) {
            int from = random.nextInt(deletes.size());
            int to = Math.min(from + random.nextInt(25), deletes.size() - 1);
            failures.add(failure(
                    "S." + "ABC".charAt(random.nextInt(3)), count % 3 == 0 ? -1 : from, count % 3 == 1 ? -1 : to));
        }
        List<JsonNode> together = explain(String.join("", failures)).json();
        assertThat(together).hasSameSizeAs(failures);
        for (int index = 0; index < failures.size(); index++) {
            JsonNode alone = explain(failures.get(index)).json().get(0);
            for (String field : List.of("position", "position_note", "change", "candidates")) {
                assertThat(together.get(index).get(field)).isEqualTo(alone.get(field));
            }
        }
    }
}
