package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Stats;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyTest {
    @TempDir
    Path folder;

    @Test
    void statsCountsTheRealTrail() {
        JsonNode stats = Cli.run(
                        "stats", Cli.shared("trails/real/tc"), "--format json --defs", Cli.shared("trails/real/tc.def"))
                .json()
                .get(0);
        assertThat(Stream.of(
                                "/changes",
                                "/transactions",
                                "/largest_transactions/0/rba",
                                "/coverage/1/absent_from_deletes/0")
                        .map(pointer -> stats.at(pointer).asText()))
                .containsExactly("16", "5", "2891", "PRODUCT_PRICE");
        assertThat(Cli.run("stats", Cli.real(), "--op delete --format csv").out())
                .endsWith("QASOURCE.TCUSTORD,DELETE,2,388,0\n");
    }

    @Test
    void aTransactionThatSpansStretchesAndFilesCountsOnce() {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Table table = writer.table("S.T", Cli.ID, Cli.text("NOTE"));
            Edit wide = Edit.insert(table, "ID=1|NOTE=" + "x".repeat(3000));
            IntStream.range(0, 20).forEach(small -> writer.commit(wide));
            for (int index = 0; index < 8000; index++) {
                if (index == 5000) {
                    writer.nextFile();
                }
                writer.write(wide, index == 0, index == 7999);
            }
        }
        Cli stats = Cli.run("stats", folder, "--format json");
        assertThat(stats.each("/transactions")).containsExactly("21");
        assertThat(stats.json().get(0).get("largest_transactions").findValuesAsText("changes"))
                .startsWith("8000", "1");
    }

    @ParameterizedTest
    @CsvSource({
        "--csn 7824137915,3733",
        "--csn 1,1956",
        "--time 2015-11-05T18:45:37Z,3286",
        "--after 0:4586,5272",
        "--after 0:2264,3286",
        "--after 0:0,1956"
    })
    void locateGivesTheStartOfATransaction(String options, String rba) {
        assertThat(Cli.run("locate", Cli.real(), "--format json", options).each("/rba"))
                .containsExactly(rba);
        assertThat(Cli.run("locate", Cli.real(), options).out())
                .contains("EXTSEQNO 0, EXTRBA " + rba, "stopped cleanly");
    }

    @Test
    void locateNamesEveryPlaceWhenTheTrailRunsBackwards() {
        List<String> places = new ArrayList<>();
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Edit edit = Edit.insert(writer.table("S.T", Cli.ID), "ID=1");
            for (String csn : List.of("99999", "100000", "100000", "99998", "100001")) {
                places.add(Long.toString(writer.begin(csn, csn, Instant.EPOCH)
                        .commit(edit)
                        .get(0)
                        .seqno()));
                writer.nextFile();
            }
        }
        assertThat(Cli.run("locate", folder, "--csn 100000 --format json").each("/seqno"))
                .containsExactly(places.get(1), places.get(4));
        assertThat(Cli.run("locate", folder, "--csn 100002").status()).isEqualTo(1);
    }

    @Test
    void locateGetsPastDamageFromInsideIt() throws IOException {
        byte[] bytes = Files.readAllBytes(Cli.real());
        bytes[3462] = 0;
        Cli cli = Cli.run("locate", Files.write(folder.resolve("tr000000000"), bytes), "--after 0:3462");
        assertThat(cli.out()).contains("skip 2 changes", "EXTRBA 3733");
        assertThat(cli.status()).isEqualTo(2);
    }

    @Test
    void verifyAndInfoNameDamageAndGaps() throws IOException {
        assertThat(Cli.run("verify", Cli.real()))
                .matches(cli -> cli.status() == 0 && cli.out().contains("no checksum"));
        byte[] bytes = Files.readAllBytes(Cli.real());
        Files.write(folder.resolve("tr000000000"), bytes);
        bytes[3600 + 36] = RecordHeader.MIDDLE;
        bytes[5272 + 51] = 99;
        Files.write(folder.resolve("tr000000002"), Renumbered.copy(bytes, 2));
        Cli verify = Cli.run("verify", folder);
        assertThat(verify.status()).isEqualTo(2);
        assertThat(verify.out())
                .contains("file 1 is missing", "transaction that began at 2:3286", "2:5272", "3 problems");
        assertThat(Cli.run("info", folder).out())
                .contains("7824137832", "7824137921", "Missing files", "PRODUCT_PRICE", "ETEST");
    }

    @Test
    void captureFitsTheFunctionStackAndKeepsContainersApart() throws IOException {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            writer.define(writer.table("P1.S.TWIN", Cli.ID));
            writer.define(writer.table("P2.S.TWIN", Cli.ID));
            writer.define(writer.table(
                    "P1.S.WIDE",
                    IntStream.range(0, 400)
                            .mapToObj(index -> index == 399 ? Cli.ID : Cli.text("C" + index))
                            .toArray(ColumnDefinition[]::new)));
        }
        Cli capture = Cli.run("capture", folder, "--replicat-user rep --include-folder /ogg/dirprm");

        assertThat(capture.err()).contains("P1.S.TWIN and P2.S.TWIN are left out");
        assertThat(capture.status()).isEqualTo(2);
        assertThat(capture.out())
                .contains(
                        "\nGRANT INSERT ON GGADMIN.GG_EXCEPTIONS TO REP;",
                        "\nFUNCTIONSTACKSIZE 5000\nINCLUDE /ogg/dirprm/gg_exceptions.inc\n",
                        "'|ID=', @IF(@COLTEST(ID, NULL), '<null>', @STRNUM(ID))",
                        "of 400 columns, and the key text 1 of 1")
                .doesNotContain("TWIN", "C398");
        assertThat(StringUtils.countMatches(capture.out(), "@") + StringUtils.countMatches(capture.out(), ","))
                .isBetween(4500, 5000);
        assertThat(Cli.run("capture", folder, "--table P1.S.TWIN").out()).doesNotContain("FUNCTIONSTACKSIZE");
    }

    @Test
    void explainTakesAKeyThatCapturesMacroCut() {
        Staging trail = new Staging(folder);
        String row = "A=" + "a".repeat(700) + "|B=" + "b".repeat(700);
        Position position = trail.commit(Edit.delete(
                trail.writer.table("S.T", Cli.text("A").asKey(), Cli.text("B").asKey()), row));
        trail.writer.close();

        assertThat(Cli.run("capture", folder).out()).contains(", 1, 1000)");
        assertThat(Cli.typing(
                                "ERR_NUM,TRAIL_SEQNO,TRAIL_RBA,KEY_VALUES\n1403,0," + position.rba() + ","
                                        + row.substring(0, 1000),
                                "explain",
                                "--trail",
                                folder,
                                "--format json")
                        .each("/position"))
                .containsExactly("verified");
    }

    @Test
    void statsFindsHotKeysAmongManyAndTheTablesThatCommitTogether() throws IOException {
        Staging trail = new Staging(folder);
        List<Table> tables = Stream.of("A", "B", "C", "D")
                .map(name -> trail.writer.table("S." + name, Cli.ID, Cli.text("V")))
                .toList();
        for (int step = 0; step < 60_000; step++) {
            Edit cold = Edit.insert(tables.get(0), "ID=" + step + "|V=v");
            if (step % 10 == 0) {
                trail.commit(cold, Edit.update(tables.get(1), "ID=7|V=a", "ID=7|V=b"));
            } else {
                trail.commit(cold);
            }
        }
        trail.commit(Edit.insert(tables.get(1), "ID=1|V=v"), Edit.insert(tables.get(2), "ID=1|V=v"));
        trail.commit(Edit.insert(tables.get(3), "ID=7|V=v"));

        JsonNode stats = trail.run("stats", "--format json").json().get(0);

        assertThat(stats.get("hot_keys"))
                .hasToString("[{\"table\":\"S.B\",\"key\":\"ID=7\",\"changes\":6000,\"exact\":true}]");
        try (Trail opened = Trail.open(folder.resolve("aa"))) {
            Stats sampled = new Stats(new Selection().table("B"), 0, ZoneOffset.UTC, Long.MAX_VALUE).samplingKeys();
            sampled.run(new TrailScan(opened, problem -> {}));
            assertThat(sampled.hotKeys().hottest())
                    .singleElement()
                    .matches(hot -> !hot.exact() && hot.changes() > 3000 && hot.changes() < 9000);
        }
        assertThat(trail.run("stats", "--op insert --format json").json().get(0).get("table_groups"))
                .isEmpty();
        assertThat(stats.get("table_groups").findValues("tables"))
                .hasToString("[[\"S.A\",\"S.B\",\"S.C\"], [\"S.D\"]]");
        assertThat(stats.get("table_pairs").findValuesAsText("transactions")).containsExactly("6000", "1");
    }

    @Test
    void statsCountsOnlyWhatLiesInATimeBeforeNow() {
        Staging trail = new Staging(folder);
        Table table = trail.writer.table("S.T", Cli.ID);
        for (int hours : new int[] {1000, 30, 1}) {
            trail.time = Instant.now().minus(Duration.ofHours(hours));
            trail.commit(Edit.insert(table, "ID=" + hours));
            trail.writer.restartMarker();
        }
        JsonNode stats = trail.run("stats", "--since -30d --until -2h --format json")
                .json()
                .get(0);

        assertThat(stats.get("changes").asInt()).isOne();
        assertThat(stats.get("other_records").findValuesAsText("records")).containsExactly("1");
    }

    @Test
    void captureQuotesSeparatesAndCuts() throws IOException, SQLException {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            writer.define(writer.table(
                    "A.T",
                    Cli.ID,
                    Cli.text("Mixed Case"),
                    ColumnDefinition.of("PIC", 64, 4, 9, 0),
                    ColumnDefinition.of("DOC", 64, 0, 8000, 0)));
            writer.define(writer.table(
                    "B.T",
                    IntStream.range(0, 500)
                            .mapToObj(index -> Cli.text("C" + index))
                            .toArray(ColumnDefinition[]::new)));
        }
        assertThat(Cli.run("capture", folder, "--target-schema tgt --output", folder.resolve("prm"))
                        .out())
                .contains("HANDLECOLLISIONS off");
        assertThat(folder.resolve("prm/gg_exceptions_map.prm"))
                .content()
                .contains("MAP A.T, TARGET TGT.T, #exc_A_T();", "#exc_B_T();");
        String macros = Files.readString(folder.resolve("prm/gg_exceptions.inc"));
        assertThat(macros)
                .contains("@BEFORE(\"Mixed Case\")", "@STRNUM(ID)", "@STREXT(", "TGT_KEY_TYPE = ''")
                .doesNotContain("PIC", "DOC");
        assertThat(macros.lines()).allMatch(line -> line.length() <= 4095);
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:;MODE=Oracle");
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE SCHEMA GGADMIN;\n" + Files.readString(folder.resolve("prm/gg_exceptions.sql")));
            assertThat(sql.executeUpdate("INSERT INTO GGADMIN.GG_EXCEPTIONS (TRAIL_RBA) VALUES (1), (1)"))
                    .isEqualTo(2);
        }
    }
}
