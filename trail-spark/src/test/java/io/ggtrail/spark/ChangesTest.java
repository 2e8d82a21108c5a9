package io.ggtrail.spark;

import static io.ggtrail.spark.LocalSpark.ROOT;
import static io.ggtrail.spark.LocalSpark.changes;
import static io.ggtrail.spark.LocalSpark.lines;
import static io.ggtrail.spark.LocalSpark.read;
import static io.ggtrail.spark.LocalSpark.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.testdata.simulation.Simulation;
import io.ggtrail.testdata.simulation.Staged;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Reading every table's changes. -Dggtrail.seeds=N runs more simulations. */
class ChangesTest {
    private static final Path LAB = ROOT.resolve("testdata/lab/dirdat/ea");

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("ggtrail.seeds", 12));
    }

    @ParameterizedTest
    @CsvSource({"real/tr000000000,", "real/tc000000,real/tc.def", "made/le000000003,", "stored/slice-1,"})
    void givesWhatScanDoesOfTheSamples(String name, String definitions) throws IOException {
        Path samples = ROOT.resolveSibling("shared/trails");
        DataFrameReader reader = read();
        String[] options = {};
        if (definitions != null) {
            reader.option("defs", samples.resolve(definitions).toString());
            options = new String[] {"--defs", samples.resolve(definitions).toString()};
        }
        assertThat(changes(reader.load(samples.resolve(name).toString())))
                .isNotEmpty()
                .isEqualTo(scan(samples.resolve(name), options));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void givesEveryChangeOfASimulationOnceWhateverIsLost(int seed) throws IOException {
        Path trail = new Simulation(seed, Staged.allBut(), folder).trail();
        Dataset<Row> all = read().option("mode", "permissive").load(trail.toString());
        List<JsonNode> expected = scan(trail);

        assertThat(changes(all.where("op IS NOT NULL"))).isNotEmpty().isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aFilterGivesTheSameWhetherItIsPushedDownOrNot(int seed) throws IOException {
        Set<Staged> allowed = Staged.allBut();
        allowed.removeAll(Staged.losses());
        String trail = new Simulation(seed, allowed, folder).trail().toString();
        Dataset<Row> all = read().load(trail);
        List<Row> rows = all.collectAsList();
        Dataset<Row> held = LocalSpark.session().createDataFrame(rows, all.schema());
        Row middle = rows.get(rows.size() / 2);
        String time =
                "timestamp'" + middle.<java.sql.Timestamp>getAs("commit_ts").toInstant() + "'";

        assertThat(all.count()).isEqualTo(rows.size());
        for (String filter : List.of(
                "table = '" + middle.getAs("table") + "' AND op IN ('UPDATE', 'DELETE')",
                "commit_ts > " + time + " AND op = 'INSERT'",
                "commit_ts <= " + time,
                "csn >= " + middle.getAs("csn") + " AND csn < " + middle.getAs("csn") + " + 9",
                "csn = '" + middle.getAs("csn") + "' AND xid = '" + middle.getAs("xid") + "'")) {
            assertThat(lines(all.where(filter))).as(filter).isEqualTo(lines(held.where(filter)));
        }
    }

    @Test
    void explainShowsWhatIsPushedDown() {
        Dataset<Row> query = read().load(LAB.toString())
                .where("table = 'SRCPDB.APPUSER.ACCOUNTS' AND op = 'DELETE' AND csn > 5 AND commit_ts >= '2026-01-01'")
                .select("rba");

        assertThat(query.queryExecution().executedPlan().toString())
                .contains(
                        "table = SRCPDB.APPUSER.ACCOUNTS",
                        "op = DELETE",
                        "csn > 5",
                        "commit_ts >= 2026-01-01T00:00:00Z")
                .doesNotContain("before:");
        assertThat(lines(query)).containsExactly("1682");
    }

    @Test
    void theOptionKeysFindsWhatScanDoes() throws IOException {
        assertThat(changes(read().option("keys", "ID=5\nID=9005").load(LAB.toString())))
                .hasSize(5)
                .isEqualTo(scan(LAB, "--key", "ID=5", "--key", "ID=9005"));
    }

    @Test
    void readsCompressedFilesAndAnArchive() throws IOException {
        Path archive = folder.resolve("backup.zip");
        Path packed = Files.createDirectory(folder.resolve("packed"));
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (String name : List.of("ea000000006", "ea000000007")) {
                zip.putNextEntry(new ZipEntry("dirdat/" + name));
                Files.copy(LAB.resolveSibling(name), zip);
                try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed.resolve(name + ".gz")))) {
                    Files.copy(LAB.resolveSibling(name), out);
                }
            }
        }
        List<JsonNode> expected = scan(LAB);

        assertThat(changes(read().load(packed.resolve("ea").toString()))).isEqualTo(expected);
        assertThat(changes(read().load(archive.toString()))).isEqualTo(expected);
    }

    @Test
    void aBadChecksumFailsAJobThatStopsEarly() throws IOException {
        Path packed = folder.resolve("ea000000006.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            Files.copy(LAB.resolveSibling("ea000000006"), out);
        }
        byte[] bytes = Files.readAllBytes(packed);
        bytes[bytes.length - 6] ^= 1;
        Files.write(packed, bytes);

        assertThatThrownBy(() -> read().load(packed.toString()).first()).hasMessageContaining("ea000000006.gz");
    }

    @Test
    void aTrailWithoutDefinitionsAsksForThem() {
        String old = ROOT.resolveSibling("shared/trails/real/tc000000").toString();

        assertThatThrownBy(() -> read().load(old).collectAsList()).hasMessageContaining("the option defs");
        assertThat(read().option("mode", "permissive")
                        .load(old)
                        .where("problem IS NULL OR row IS NOT NULL")
                        .count())
                .isZero();
    }

    @Test
    void damageFailsTheJobOrBecomesARow() throws IOException {
        byte[] bytes = Files.readAllBytes(LAB.resolveSibling("ea000000006"));
        bytes[1531] = 0;
        String trail = Files.write(folder.resolve("ea000000006"), bytes).toString();

        assertThatThrownBy(() -> read().load(trail).count())
                .hasMessageContainingAll("ea000000006", "1531", "mode=permissive");
        assertThat(lines(read().option("mode", "permissive")
                        .load(trail)
                        .where("problem IS NOT NULL")
                        .select("seqno", "rba")))
                .containsExactly("6|1531");
    }

    @Test
    void aMissingFileFailsTheJobThoughNoTaskIsItsOwn() throws IOException {
        Simulation simulation = IntStream.iterate(1, seed -> seed + 1)
                .mapToObj(seed -> Uncheck.get(() -> new Simulation(
                        seed, Set.of(Staged.MISSING_FILE), Files.createDirectory(folder.resolve("s" + seed)))))
                .filter(each -> each.stages(Staged.MISSING_FILE))
                .findFirst()
                .orElseThrow();

        assertThatThrownBy(() -> read().load(simulation.trail().toString())
                        .where("op = 'TRUNCATE'")
                        .count())
                .hasMessageContaining("missing");
    }
}
