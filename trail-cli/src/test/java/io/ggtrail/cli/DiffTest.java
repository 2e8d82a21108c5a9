package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
    @TempDir
    Path folder;

    /** A transaction for each CSN; a negative one has another value. */
    private Path write(String name, ByteOrders orders, int... csns) {
        try (TrailWriter writer = new TrailWriter(folder.resolve(name), 0, orders)) {
            Table table = writer.table("S.T", Cli.ID, Cli.text("A"));
            for (int csn : csns) {
                int own = Math.abs(csn);
                if (own % 5 == 0) {
                    writer.nextFile();
                }
                writer.begin(Integer.toString(own), "x" + own, Instant.EPOCH.plusSeconds(own))
                        .commit(
                                Edit.insert(table, "ID=" + own + "|A=" + csn),
                                Edit.delete(table, "ID=" + own + "|A=a"));
            }
        }
        return folder.resolve(name);
    }

    @Test
    void groupsRunsAndPrintsTheScanThatExtractsThem() {
        Path a = write("aa", ByteOrders.BIG, IntStream.rangeClosed(1, 14).toArray());
        Path b = write("bb", ByteOrders.LITTLE, 2, 3, 7, 8, -9, 7, 8, 10, 12);

        Cli diff = Cli.run("diff", a, b);

        assertThat(diff.status()).isEqualTo(1);
        assertThat(diff.out())
                .contains(
                        "3 transactions missing, 1970-01-01 00:00:04 to 00:00:06 UTC",
                        "1 transaction altered",
                        "2 transactions repeated",
                        "11 transactions of A, from CSN 2 to 12: 4 missing, 1 altered, 2 repeated.");
        assertThat(diff.err())
                .contains(
                        "A has 1 transaction from before the start of B",
                        "A has 2 transactions from after the end of B");
        String[] scan =
                (diff.out().lines().toList().get(1).strip().replace("ggtrail ", "") + " --format json").split(" ", -1);
        assertThat(Cli.run((Object[]) scan).each("/csn")).containsExactly("4", "4", "5", "5", "6", "6");
    }

    @Test
    void whatTheFirstTrailLostIsNotCalledExtra() throws IOException {
        Path a = write("aa", ByteOrders.BIG, IntStream.rangeClosed(1, 14).toArray());
        Path b = write("bb", ByteOrders.BIG, IntStream.rangeClosed(1, 14).toArray());
        Files.delete(folder.resolve("aa000000001"));

        Cli diff = Cli.run("diff", a, b, "--format json");

        assertThat(diff.out()).isEmpty();
        assertThat(diff.status()).isEqualTo(2);
        assertThat(diff.err()).contains("in A, file 1 is missing", "5 transactions could not be compared");
        assertThat(Cli.run("diff", b, a, "--format json").each("/kind"))
                .hasSize(5)
                .containsOnly("missing");
    }

    @Test
    void refusesTrailsWithNothingInCommon() {
        assertThat(Cli.run("diff", write("aa", ByteOrders.BIG, 1, 2), write("bb", ByteOrders.BIG, 3, 4))
                        .err())
                .contains("no span in common");
    }

    @Test
    void aCarriedCheckpointNamesWhatWouldNeverBeApplied() {
        Path old = write("aa", ByteOrders.BIG, 1, 3, 4, 6, 7);
        String atSix = "--format json --checkpoint "
                + Cli.run("locate", old, "--csn 6 --format json").json().stream()
                        .map(line -> line.get("seqno") + ":" + line.get("rba"))
                        .findFirst()
                        .orElseThrow();

        Cli rebuilt =
                Cli.run("locate", write("bb", ByteOrders.LITTLE, 1, 2, 3, 4, 6, 7), atSix, "--checkpoint-trail", old);
        Cli rolledOver = Cli.run("locate", write("cc", ByteOrders.BIG, 8, 9), atSix, "--checkpoint-trail", old);

        assertThat(rebuilt.each("/csn")).containsExactly("6");
        assertThat(rebuilt.err()).contains("the old trail lacks 1 transaction");
        assertThat(Cli.run("locate", write("dd", ByteOrders.BIG, 4, 6, 8), atSix, "--checkpoint-trail", old)
                        .err())
                .contains("lacks or alters 1 transaction");
        assertThat(Cli.run("locate", write("ee", ByteOrders.BIG, 3, 4), atSix, "--checkpoint-trail", old)
                        .status())
                .isEqualTo(2);
        assertThat(rolledOver.err()).contains("the old trail goes on at", "CSN 6");
        assertThat(List.of(rebuilt.status(), rolledOver.status())).containsOnly(2);
    }
}
