package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import io.ggtrail.testdata.simulation.Target;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "--table tcustmer,6",
        "--table QASOURCE.*ORD --op update,3",
        "--op insert --op DELETE,12",
        "--key CUST_CODE=ANN,2",
        "--key ANN,2",
        "--key ORDER_ID=0765.0|ORDER_DATE=1995-12-31T15:00:00,2",
        "--where PRODUCT_PRICE>100000 --where PRODUCT_AMOUNT!=1,2",
        "--where PRODUCT_PRICE=14000,1",
        "--where ORDER_DATE>1995-12-31T14:59,4",
        "--where ORDER_DATE>1995-12-31T15:00,2",
        "--changed CITY,1",
        "--contains BOATS,2",
        "--contains 14000.00,1",
        "--from 0:4586 --to 0:5100,3",
        "--after-csn 7824137917 --to-csn 7824137919,4",
        "--xid 9.9.479055,2",
        "--rowid AAKifQAAKAAAFDHAAE,2",
        "--until 2015-11-05T13:45:36-05:00,4",
        "--since 2015-11-05T13:45:37 --zone America/New_York,12",
        "--limit 3,3",
        "--key CUST_CODE=NONE,0"
    })
    void selects(String options, int count) {
        assertThat(Cli.run("scan", Cli.real(), "--count", options))
                .isEqualTo(new Cli(count == 0 ? 1 : 0, count + "\n", ""));
        assertThat(Cli.run("scan", Cli.real(), options).out().lines()).hasSize(count);
    }

    @ParameterizedTest
    @CsvSource({
        "--table TCUSTOMER,QASOURCE.TCUSTMER",
        "--where CTY=x,CITY",
        "--key CUSTCODE=ANN,CUST_CODE",
        "--key ORDER_ID=abc,is a number",
        "--where ORDER_DATE>31-DEC-95,is a date",
        "--since 2015-11-05,needs a zone",
        "--since 2015-11-01T01:30 --zone America/New_York,ambiguous",
        "--format xml,unknown format",
        "--from 3:0,file 3 is missing",
        "--format csv,--output DIR"
    })
    void refusesWhatCouldPassForAnAnswer(String options, String message) {
        Cli cli = Cli.run("scan", Cli.real(), options);
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CUST_CODE=ANN\nCUST_CODE=ZED\n",
                "\ufeffcust_code\r\n\"ANN\"\r\n\r\nZED\r\n",
                "ANN\nZED",
                "Keys to check\n\nCUST_CODE;\nANN;\nZED;\n",
                "CUST_CODE\n---------\nANN\nZED\n\n2 rows selected.\n"
            })
    void keyFilesInEachForm(String content) throws IOException {
        Path keys = Files.writeString(folder.resolve("keys"), content);
        assertThat(Cli.run("scan", Cli.real(), "--format json --keys", keys).each("/rba"))
                .containsExactly("3600", "5100");
        assertThat(Cli.run("scan", Cli.real(), "--unmatched --keys", keys).out())
                .endsWith("ZED\n")
                .hasLineCount(1);
    }

    @Test
    void aSheetMayHaveRemarksAndDatesThatCanOnlyBeDayFirst() throws IOException {
        Path keys = Files.writeString(folder.resolve("keys"), "Order Date,Remarks\n31.12.1995 15:00,x\n1-Jan-1996,y\n");
        assertThat(Cli.run("scan", Cli.real(), "--count --keys", keys).out()).isEqualTo("4\n");
        assertThat(Cli.run("scan", Cli.real(), "--keys", Files.writeString(keys, "CUST_CODE,ORDERID\nBILL,1\n"))
                        .err())
                .contains("ORDER_ID");
    }

    @Test
    void aKeyChangeMatchesBothKeysAndARowThatLacksTheColumnIsCounted() {
        Path made = Cli.shared("trails/made");
        assertThat(Cli.run("scan", made, "--key ID=41 --format json").each("/rba"))
                .containsExactly("655", "836", "1080", "1201");
        assertThat(Cli.run("scan", made, "--key ID=42 --format json").each("/old_key/ID"))
                .containsExactly("41", "");
        Cli unsure = Cli.run("scan", made, "--count --where", "NAME is null");
        assertThat(unsure).extracting(Cli::status, Cli::out).containsExactly(2, "2\n");
        assertThat(unsure.err()).contains("1 change could not be tested");
    }

    @Test
    void exportsHaveTheirConsumersShapes() {
        JsonNode ogg = Cli.run("scan", Cli.real(), "--from 0:4300 --limit 1 --format ogg-json")
                .json()
                .get(0);
        assertThat(ogg.get("pos").asText()
                        + ogg.get("op_type").asText()
                        + ogg.get("op_ts").asText())
                .isEqualTo("00000000000000004300U2015-11-05 18:45:39.000000");
        assertThat(ogg.at("/after/PRODUCT_AMOUNT").isNumber()).isTrue();
        assertThat(Cli.run("scan", Cli.shared("trails/made"), "--format ogg-json")
                        .status())
                .isEqualTo(2);
        assertThat(Cli.run("scan", Cli.real(), "--changed CITY --format change-table")
                        .out()
                        .lines()
                        .skip(1))
                .containsExactly(
                        "UU,7824137919,2015-11-05T18:45:39.000000Z,5100,18,ANN,ANN'S BOATS,SEATTLE,WA",
                        "UN,7824137919,2015-11-05T18:45:39.000000Z,5100,18,ANN,ANN'S BOATS,NEW YORK,NY");
    }

    @Test
    void csvKeepsNullEmptyAndMissingApartAndDefusesFormulas() throws IOException {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Table table = writer.table("../S.T", Cli.ID, Cli.text("A"), Cli.text("B"), Cli.text("C"), Cli.text("D"));
            writer.commit(Edit.updateWithoutBefore(table, "ID=-1|A=<null>|B=|D==1+1"));
            writer.write(Edit.insert(table, "ID=2"), true, false);
        }
        assertThat(Cli.run("scan", folder, "--format csv --raw-cells").out())
                .endsWith(",-1,<null>,\"\",<missing>,=1+1\n");
        Path out = folder.resolve("out");
        assertThat(Cli.run("scan", folder, "--format csv --output", out).err())
                .contains("1 change left out as not committed");
        assertThat(out.resolve("_._S.T.csv")).content().endsWith(",'=1+1\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out.resolve("_._S.T.csv"))))
                .isEqualTo("rw-------");
        assertThat(Cli.run("scan", folder, "--format csv --output", out).err()).contains("--force");
        assertThat(out.toFile().list()).hasSize(1);
    }

    @Test
    void sqlAndThenUndoSqlRestoreATable() throws SQLException {
        String awkward = "it's &x;\n/\n-- é" + "y".repeat(3000);
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG)) {
            Table table = writer.table("P.S.T", Cli.ID, Cli.text("Note"), ColumnDefinition.of("AT", 192, 0, 19, 0));
            writer.commit(
                    Edit.insert(table, "ID=3|Note=" + awkward + "|AT=2026-01-02 03:04:05"),
                    Edit.update(table, "ID=1|Note=a|AT=<null>", "ID=4|Note=<null>"));
            writer.commit(
                    Edit.delete(table, "ID=2|Note=b|AT=<null>"),
                    Edit.update(table, "ID=4|Note=<null>|AT=<null>", "ID=4|Note=c"));
        }
        try (Target sql = new Target()) {
            sql.runScript(
                    "CREATE SCHEMA S; CREATE TABLE S.T (ID INT PRIMARY KEY, \"Note\" VARCHAR2(4000), AT TIMESTAMP); INSERT INTO S.T VALUES (1, 'a', NULL), (2, 'b', NULL); COMMIT");
            String redo = Cli.run("scan", folder, "--format sql").out();
            assertThat(redo.lines()).allMatch(line -> line.length() < 2499 && !line.contains("&") && !line.equals("/"));
            sql.runScript(redo);
            assertThat(contents(sql)).isEqualTo("3" + awkward + "2026-01-02 03:04:05,4c");
            sql.runScript(Cli.run("scan", folder, "--format undo-sql").out());
            assertThat(contents(sql)).isEqualTo("1a,2b");
        }
    }

    private static String contents(Target sql) throws SQLException {
        return sql.query("SELECT LISTAGG(CONCAT(ID, \"Note\", AT), ',') WITHIN GROUP (ORDER BY ID) FROM S.T")
                .get(0)
                .get(0);
    }

    @Test
    void undoThatTheImagesCannotSupportIsAComment() {
        Cli cli = Cli.run(
                "scan",
                Cli.shared("trails/real/tc"),
                "--op delete --format undo-sql --defs",
                Cli.shared("trails/real/tc.def"));
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.out())
                .contains(
                        "-- cannot be undone: PRODUCT_PRICE is missing",
                        "last seen at 0:",
                        "-- INSERT INTO",
                        "'PLANE', 600, 135000.00, 2, 200")
                .doesNotContain("\nINSERT");
    }

    @Test
    void aSliceSalvagesADamagedFileAndNeverTouchesTheTrail() throws IOException {
        byte[] bytes = Files.readAllBytes(Cli.real());
        bytes[3462] = 0;
        Path trail = Files.write(folder.resolve("tr000000000"), bytes);
        Path slice = folder.resolve("salvage");
        assertThat(Cli.run("scan", trail, "--format trail --output", slice))
                .matches(cli -> cli.status() == 2 && cli.err().contains("RBA 3462"));
        for (String field : List.of("/row/CUST_CODE", "/csn", "/state")) {
            assertThat(Cli.run("scan", slice, "--format json").each(field))
                    .hasSize(15)
                    .isEqualTo(Cli.run("scan", trail, "--format json").each(field));
        }
        for (Path target : List.of(
                trail,
                Files.createLink(folder.resolve("hard"), trail),
                Files.createSymbolicLink(folder.resolve("soft"), trail),
                folder.resolve("tr000000001"))) {
            assertThat(Cli.run("scan", trail, "--format trail --force --output", target)
                            .err())
                    .contains("only ever read");
        }
        assertThat(trail).hasBinaryContent(bytes);
    }

    @Test
    void followGoesOnAcrossATornRecordAndARollover() throws Exception {
        byte[] bytes = Files.readAllBytes(Cli.real());
        Path first = Files.write(folder.resolve("tr000000000"), Arrays.copyOf(bytes, 4700));
        CompletableFuture<Cli> follower =
                CompletableFuture.supplyAsync(() -> Cli.run("scan", first, "--follow --limit 32 --format json"));
        Thread.sleep(300);
        Files.write(first, Arrays.copyOfRange(bytes, 4700, bytes.length), StandardOpenOption.APPEND);
        Files.write(folder.resolve("tr000000001"), Renumbered.copy(bytes, 1));
        Cli cli = follower.get(2, TimeUnit.MINUTES);
        assertThat(cli.each("/state")).hasSize(32).containsOnly("committed");
        assertThat(cli.err()).isEmpty();
    }

    @Test
    void followSaysThatItWaitsForAnUnknownTable() {
        Path first = Cli.real();
        ByteArrayOutputStream err = new ByteArrayOutputStream() {
            @Override
            public void flush() {
                if (toString(UTF_8).endsWith("\n")) {
                    throw new Streams.ClosedPipe();
                }
            }
        };
        Main.run(
                new Streams(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, ""),
                "scan",
                first.toString(),
                "--follow",
                "--table",
                "TCUSTMR");
        assertThat(err.toString(UTF_8)).contains("waiting", "no table in the trail matches 'TCUSTMR'", "TCUSTMER");
    }
}
