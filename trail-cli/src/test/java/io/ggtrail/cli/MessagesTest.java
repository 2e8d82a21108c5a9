package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Reports, logs, discard files and INFO, as people bring them. */
class MessagesTest {

    private static final String NOW = "2026-05-04 10:08:00  ";
    private static final String ABENDING = NOW + "ERROR   OGG-01668  PROCESS ABENDING.\n";

    @TempDir
    Path folder;

    /** One insert in each of three transactions, the second followed by an update of the first row. */
    private final List<Position> at = new ArrayList<>();

    @BeforeEach
    void writeTrail() {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("PDB1.YARD.CRATES", Cli.ID, Cli.text("LABEL"));
        at.add(staging.commit(Edit.insert(table, "ID=1|LABEL=oak")));
        at.addAll(staging.writer
                .begin("200", "2.2", staging.time)
                .commit(Edit.insert(table, "ID=2|LABEL=elm"), Edit.update(table, "ID=1|LABEL=oak", "ID=1|LABEL=ash")));
        staging.csn = 300;
        at.add(staging.commit(Edit.insert(table, "ID=3|LABEL=fir")));
        staging.writer.close();
    }

    /** As a terminal of that width shows it, and a mail program sends it: without blanks at the ends of lines. */
    static String wrap(String text, int width) {
        return text.replaceAll("(?m)(.{" + width + "})(?=.)", "$1\n").replaceAll("(?m) +$", width % 2 == 0 ? "" : "$0");
    }

    private Cli explain(String text, Object... options) {
        return Cli.typing(
                text,
                Stream.concat(Stream.of("explain", "--format json --trail", folder.resolve("aa")), Stream.of(options))
                        .toArray());
    }

    private Cli explainFiles(String... namesAndTexts) throws IOException {
        List<Object> files = new ArrayList<>();
        for (int index = 0; index < namesAndTexts.length; index += 2) {
            files.add(Files.writeString(folder.resolve(namesAndTexts[index]), namesAndTexts[index + 1]));
        }
        return explain("", files.toArray());
    }

    private String info(String status, Position checkpoint) {
        return "GGSCI> info replicat rep1\n\nReplicat   REP1      Last Started 2026-05-04 09:00   Status " + status
                + "\nINTEGRATED\nLog Read Checkpoint  File ./dirdat/aa000000000\n                     2026-05-04 10:07:30.000000  RBA "
                + checkpoint.rba() + "\n";
    }

    private String noRow() {
        return NOW
                + "WARNING OGG-01004  Aborted grouped transaction on YARD.CRATES, Database error 1403 (No data found).\n"
                + NOW + "WARNING OGG-01003  Repositioning to rba " + at.get(1).rba() + " in seqno 0.\n" + NOW
                + "ERROR   OGG-01296  Error mapping from PDB1.YARD.CRATES to YARD.CRATES.\n";
    }

    private String discard(String action) {
        return "Current time: 2026-05-04 10:08:01\nDiscarded record from action " + action
                + " on error 1403\n\nOCI Error ORA-01403: no data found\nOperation failed at seqno 0 rba "
                + at.get(2).rba()
                + "\nProblem replicating PDB1.YARD.CRATES to YARD.CRATES\n*\nID = 1\nLABEL = ASH\n*\n";
    }

    static Stream<Arguments> messages() {
        String read = "ERROR OGG-01296 Error mapping from A.B to C.D.\n";
        return Stream.of(
                arguments(
                        "WARNING OGG-02544  Unhandled error (ORA-26787: The row with key (\"A\", \"B\") = (17, x) does not exist in table S.T\nORA-01403: no data found) while processing the record at SEQNO 12, RBA 1234567 in Integrated mode.",
                        "TRAIL_SEQNO=12;TRAIL_RBA=1234567;ERR_NUM=1403;TGT_TABLE=S.T;KEY_VALUES=A=17|B=x"),
                arguments(
                        "WARNING OGG-02544  Unhandled error (ORA-26799: unique constraint S.T_PK violated for table S.T with column values (\"A\") = (17)\nORA-00001: unique constraint (S.T_PK) violated) while processing the record at SEQNO 1, RBA 22 in Integrated mode.",
                        "ERR_NUM=1;KEY_VALUES=A=17;VIOLATED_CONSTRAINT=S.T_PK"),
                arguments(
                        "WARNING OGG-02544  Unhandled error (ORA-26786: A row with key (\"A\") = (17) exists but has conflicting column(s) \"B\" in table S.T\nORA-01403: no data found) while processing the record at SEQNO 1, RBA 22 in Integrated mode.\nWARNING OGG-01154  SQL error 1403 mapping P.S.T to S.T.",
                        "ERR_NUM=26786;KEY_VALUES=A=17;SRC_TABLE=P.S.T"),
                arguments(
                        "Operation failed at seqno 14 rba 18,268,362.\nDiscarding record on action DISCARD on error 1403\nProblem replicating SALES.ORDER_LINES to DW.ORDER_LINES\nMapping problem with compressed update record (target format)...",
                        "TRAIL_RBA=18268362;ERR_NUM=1403;TGT_TABLE=DW.ORDER_LINES;OP_TYPE=compressed update"),
                arguments(
                        "Aborting transaction on ./dirdat/rt beginning at seqno 3 rba 1100\n      error at seqno 4 rba 2200\nProblem replicating A.B to C.D\nRecord not found",
                        "GROUP_START=3:1100;TRAIL_SEQNO=4;TRAIL_RBA=2200;TGT_TABLE=C.D"),
                arguments(
                        read
                                + "INFO OGG-02333  Reading C:\\Program Files\\GG 19\\dirdat\\r1000097, current RBA 3,828, 123 records, m_file_seqno = 97, m_file_rba = 4,071.",
                        "LAST_READ=97:3828"),
                arguments(
                        read + "\nReading /u01/20260504/dirdat/r1000000097, current RBA 3828, 2 records",
                        "LAST_READ=97:3828"),
                arguments(
                        read
                                + "\nLast log location read:\n     FILE:      ./dirdat/rt000000005\n     SEQNO:     5\n     RBA:       77123\n     TIMESTAMP: 2026-05-04 10:00:00.000000\n",
                        "LAST_READ=5:77123"),
                arguments(
                        "WARNING OGG-01004  Aborted grouped transaction on 'S.T', Database error 100 (none).\nWARNING OGG-01003  Repositioning to rba 1479 in seqno 10.\nWARNING OGG-01154  SQL error 1403 mapping S.T to S.T OCI Error ORA-01403: no data found, SQL <DELETE /*+ RESTRICT_ALL_REF_CONS */ FROM \"S\".\"T\" WHERE \"A\" = :b0>.\nWARNING OGG-01003  Repositioning to rba 2958 in seqno 10.",
                        "GROUP_START=10:1479;TRANSACTION_START=10:2958;OP_TYPE=DELETE;TGT_TABLE=S.T"),
                arguments(
                        "WARNING OGG-00869  Aborting BATCHSQL transaction. Database error 1 (ORA-00001).\nWARNING OGG-01003  Repositioning to rba 1479 in seqno 0.",
                        "GROUP_START=0:1479;ERR_NUM=1"),
                arguments(
                        "WARNING OGG-01154  SQL error 1062 mapping shop.items to shop.items [SQL error 1062] Duplicate entry '7', INSERT INTO `shop`.`items` VALUES (?).",
                        "ERR_NUM=1062;SRC_TABLE=shop.items;OP_TYPE=INSERT"),
                arguments(
                        "WARNING OGG-01004  Aborted grouped transaction on public.items, Database error 3505685 (SQLSTATE 23505, duplicate key).",
                        "ERR_NUM=23505"),
                arguments(
                        "ERROR OGG-02171  Error reading LCR from data source. Status 524.\nERROR OGG-02191  Incompatible record 101 in /srv/my trails/rt000000012, rba 5,310 when getting trail header.",
                        "DAMAGE_AT=12:5310"),
                arguments(
                        "ERROR OGG-01028  Oracle GoldenGate Capture for Oracle, pump1.prm:  Incompatible record (101) in ./dirdat/ea000012, rba 5310 (getting header).",
                        "DAMAGE_AT=12:5310;REPLICAT=PUMP1"),
                arguments(
                        "ERROR OGG-01163  Bad column length (15) specified for column GRADE_CODE in table S.T, maximum allowable length is 12.",
                        "BAD_COLUMN=GRADE_CODE;BAD_LENGTH=15;BAD_LIMIT=12;SRC_TABLE=S.T"),
                arguments(
                        "ERROR OGG-01161  Bad column index (21) specified for table S.T, max columns = 21.",
                        "BAD_INDEX=21;BAD_LIMIT=21"),
                arguments(
                        "WARNING OGG-01154  SQL error 12899 mapping S.T to S.T OCI Error ORA-12899: value too large for column \"S\".\"T\".\"NAME\" (actual: 31, maximum: 30), UPDATE \"S\".\"T\" x SET x.\"NAME\" = :a1.",
                        "BAD_COLUMN=\"NAME\";BAD_LENGTH=31;OP_TYPE=UPDATE"),
                arguments(
                        "WARNING OGG-01154  SQL error 1400 mapping S.T to S.T OCI Error ORA-01400: cannot insert NULL into (\"S\".\"T\".\"NAME\").",
                        "BAD_COLUMN=\"NAME\";ERR_NUM=1400"),
                arguments(
                        "WARNING OGG-01154  SQL error 904 mapping S.T to S.T OCI Error ORA-00904: \"NAME\": invalid identifier.",
                        "BAD_COLUMN=\"NAME\";ERR_NUM=904"),
                arguments(
                        "Key column LABEL (1) is missing from update on table S.T\nMissing 1 key columns in update for table S.T.",
                        "MISSING_KEY=LABEL;TGT_TABLE=S.T"),
                arguments(
                        "REPLICAT   REP1   Initialized 2026-05-04 09:00   Status ABENDED\nLog Read Checkpoint  File /u02/20260504/r1000000012\n      First Record  RBA 0\n\n  Extract Source   Begin   End\n",
                        "READ_CHECKPOINT=12:0"),
                arguments(
                        "  Current Checkpoint (position of last record read in the data source):\n    Sequence #: 12\n    RBA: 5310\n",
                        "READ_CHECKPOINT=12:5310"));
    }

    @ParameterizedTest
    @MethodSource("messages")
    void eachMessageGivesItsFactsAtAnyWidth(String message, String facts) {
        String stamped = message.replaceAll("(?m)^(?=WARNING|ERROR|INFO)", NOW);
        for (int width = 20; width <= 200; width += width < 135 ? 1 : 65) {
            List<JsonNode> found = explain(wrap(stamped, width)).json();
            assertThat(found).as("at %s", width).hasSize(1);
            for (String fact : facts.split(";", -1)) {
                String[] pair = fact.split("=", 2);
                assertThat(found.get(0).at("/exception/" + pair[0]).asText())
                        .as("%s in%n%s", pair[0], wrap(stamped, width))
                        .isEqualTo(pair[1]);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "100,lost-on-target,2",
        "-1403,lost-on-target,2",
        "1062,already-on-target,1",
        "2601,already-on-target,1",
        "-2627,already-on-target,1",
        "23505,already-on-target,1",
        "ORA-01062,other-error,1"
    })
    void otherTargetsNumbersMeanTheSame(String error, String finding, int record) {
        Cli cli = explain("ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n" + error + ",0,"
                + at.get(record).rba());
        assertThat(cli.each("/finding")).containsExactly(finding);
        assertThat(cli.out().contains("AUDIT POLICY")).isEqualTo(error.equals("-1403"));
    }

    @Test
    void aCleanStopAndARecoveredBatchAreNoExceptions() {
        String reading = NOW + "INFO OGG-02333  Reading ./dirdat/aa000000000, current RBA "
                + at.get(3).rba() + ", 4 records.\n";
        for (String text : List.of(
                info("STOPPED", at.get(1)),
                info("RUNNING", at.get(1)),
                NOW + "INFO OGG-01021  Command received from GGSCI: STOP.\n" + reading,
                reading + NOW + "INFO OGG-00994  REPLICAT REP1 stopped normally.\n",
                NOW + "WARNING OGG-00869  Aborting BATCHSQL transaction. Database error 1 (ORA-00001).\n" + NOW
                        + "WARNING OGG-01003  Repositioning to rba 0 in seqno 0.\n" + NOW
                        + "INFO OGG-01139  BATCHSQL resumed, recovered from error.\n",
                NOW
                        + "ERROR OGG-00664  Oracle GoldenGate Capture for Oracle, ext1.prm:  OCI Error ORA-01403: no data found.\n")) {
            assertThat(explain(text)).as(text).extracting(Cli::status, Cli::out).containsExactly(1, "");
        }
    }

    @Test
    void filesThatDescribeOneFailureGiveOneException() throws IOException {
        String log = noRow().replaceAll("(OGG-\\d+  )", "$1Oracle GoldenGate Delivery for Oracle, rep1.prm:  ");
        Cli cli = explainFiles(
                "ggserr.log",
                log,
                "a.rpt",
                noRow() + ABENDING,
                "a.dsc",
                discard("ABEND"),
                "info.txt",
                info("ABENDED", at.get(1)),
                "e.csv",
                "ERRNO,RECSEQNO,RECRBA\n1403,0," + at.get(2).rba());

        assertThat(cli.each("/position")).containsExactly("verified");
        assertThat(cli.json().get(0).get("steps").toString())
                .contains("at the checkpoint, " + at.get(1), "START REPLICAT REP1 SKIPTRANSACTION");
        assertThat(explainFiles("a.rpt", noRow().replace("10:08", "09:08"), "a.dsc", discard("ABEND"))
                        .each("/finding"))
                .containsExactly("lost-on-target", "repeat");
    }

    @Test
    void theManualShowsTheStepsAsTheyArePrinted() throws IOException {
        Path lab = Cli.ROOT.resolve("testdata/lab");
        String printed = Cli.run(
                        "explain",
                        lab.resolve("REP1.rpt"),
                        lab.resolve("info.txt"),
                        "--trail",
                        lab.resolve("dirdat/ea"))
                .out();

        assertThat(printed.lines().count()).isLessThan(40);
        assertThat(Cli.ROOT.resolve("docs/abend.md"))
                .content(UTF_8)
                .contains(printed.substring(printed.indexOf("To get it running")));
    }

    @Test
    void aBoundIsNeverAVerifiedRecord() {
        assertThat(explain(noRow()).each("/position")).containsExactly("relocated");
        Cli open = explain(info("ABENDED", at.get(1)));
        assertThat(open.json().get(0).get("candidates")).hasSize(3);
        assertThat(explain(info("ABENDED", at.get(1)), "--at " + at.get(2)).each("/change/op"))
                .containsExactly("UPDATE");
    }

    @Test
    void stepsAreOnlyForAProcessThatStillStandsThere() {
        assertThat(explain(noRow()).json().get(0).get("steps")).isNotEmpty();
        for (String text : List.of(
                discard("DISCARD"),
                noRow() + ABENDING + NOW + "INFO OGG-00996  REPLICAT REP1 started.\n",
                noRow() + info("RUNNING", at.get(3)),
                noRow() + info("STOPPED", at.get(3)))) {
            assertThat(explain(text).json())
                    .as(text)
                    .singleElement()
                    .satisfies(each -> assertThat(each.get("steps")).isEmpty());
        }
    }

    @Test
    void aRepairNeedsTheCheckpointOnlyWhereTheRowChangedInTheGroup() throws IOException {
        Path sql = folder.resolve("fix.sql");
        String wider =
                noRow().replace("rba " + at.get(1).rba(), "rba " + at.get(0).rba());

        assertThat(explain(wider, "--repair-sql", sql).err())
                .contains("--applied-through", "the insert at " + at.get(0));
        assertThat(explain(discard("DISCARD"), "--repair-sql", sql).err()).contains("--applied-through");
        assertThat(explain(noRow(), "--repair-sql", sql).status()).isZero();
        assertThat(Files.readString(sql)).contains("SELECT 1, 'oak' FROM DUAL");
    }

    @Test
    void aSkipIsNotOfferedAsItStandsWhereItWouldPassAnotherTransaction() {
        JsonNode steps = explain(discard("ABEND") + info("ABENDED", at.get(0)))
                .json()
                .get(0)
                .get("steps");
        assertThat(steps.get(steps.size() - 1).get("text").asText())
                .contains("loses 2 changes", "1 change earlier", "GROUPTRANSOPS 1");
    }

    @Test
    void aMappedKeyKeepsItsRecordAndGetsNoSql() {
        JsonNode mapped =
                explain(discard("ABEND").replace("ID = 1", "ID = 1001")).json().get(0);
        assertThat(mapped.get("position_note").asText()).contains("COLMAP");
        assertThat(mapped.get("steps").toString()).contains("by hand").doesNotContain("INSERT INTO");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "MAP PDB1.YARD.*, TARGET YARD.*, COLMAP (USEDEFAULTS, LABEL = 'x');|false",
                "INFO OGG-06510  Using the following key columns for target table YARD.CRATES: SITE, ID.|false",
                "WARNING OGG-00869  OCI Error ORA-01403: no data found, SQL <UPDATE \"YARD\".\"CRATES\" SET \"LABEL\" = :a1 WHERE \"SITE\" = :b0>.|false",
                "MAP PDB1.YARD.BOXES, TARGET YARD.BOXES, COLMAP (USEDEFAULTS, A = 1); MAP PDB1.YARD.CRATES, TARGET YARD.CRATES, COLMAP (USEDEFAULTS);|true",
                "MAP PDB1.YARD.*, TARGET YARD.*, MAPEXCEPTION (TARGET GG.EXC, COLMAP (A = 1));|true",
                "INFO OGG-06510  Using the following key columns for target table YARD.CRATES: ID.|true"
            })
    void aReportThatShowsColumnMappingGetsNoSql(String before, boolean getsSql) {
        assertThat(explain(before + "\n\n" + noRow())
                        .json()
                        .get(0)
                        .get("steps")
                        .toString()
                        .contains("INSERT INTO"))
                .isEqualTo(getsSql);
    }

    @Test
    void whatKeepsTheStepsAwayIsSaid() {
        String restarted = noRow() + ABENDING + NOW + "INFO OGG-00996  REPLICAT REP1 started.\n";
        assertThat(explain(
                                restarted
                                        + "2026-05-05 10:00:00  ERROR OGG-00664  OCI Error beginning session (status = 28001-ORA-28001: the password has expired).\n")
                        .err())
                .contains(
                        "The last abend, at 2026-05-05 10:00:00, is not about a record: ORA-28001",
                        "has been started again");
        assertThat(explain(noRow() + info("RUNNING", at.get(0))).err()).contains("INFO shows the process running");
        assertThat(explain(noRow() + NOW + "INFO OGG-02333  Reading ./zz000000000, current RBA "
                                + at.get(2).rba())
                        .err())
                .contains("a trail named zz");
        assertThat(explain(("REPLICAT REP1\n" + noRow()).replaceAll("(?m)^", "> "))
                        .out())
                .contains("START REPLICAT REP1")
                .doesNotContain("> ");
    }

    @Test
    void aRowThatCameBeyondTheCheckpointMayHaveBeenCommitted() {
        assertThat(explain(discard("ABEND") + info("ABENDED", at.get(0)))
                        .json()
                        .get(0)
                        .at("/steps/0")
                        .toString())
                .contains("integrated", "the insert at " + at.get(0), "SELECT 1, 'oak' FROM DUAL");
    }

    @Test
    void theAuditPolicyLeavesTheReplicatOut() {
        assertThat(explain("REPLICAT REP1\nUSERID ggadmin@depot, PASSWORD ***\n" + noRow())
                        .each("/next/2")
                        .get(0))
                .containsPattern("POLICY GG_CRATES_\\w+ ")
                .contains("''SESSION_USER'') != UPPER(''ggadmin'')' EVALUATE PER STATEMENT");
    }

    @Test
    void withNoPositionTheLatestChangeBeforeTheTimeIsFirst() {
        Staging staging = new Staging(folder.resolve("other"));
        Table table = staging.writer.table("S.T", Cli.ID);
        for (int hour = 0; hour < 40; hour++) {
            staging.commit(Edit.delete(table, "ID=" + hour));
            staging.time = staging.time.plusSeconds(3600);
        }
        staging.writer.close();
        String log = "2026-05-04T14:08:00+0200  WARNING OGG-01154  SQL error 1403 mapping S.T to S.T.";

        assertThat(Cli.typing(log, "explain", "--format json --trail", folder.resolve("other/aa"))
                        .json()
                        .get(0)
                        .get("candidates")
                        .findValues("key"))
                .map(key -> key.get("ID").asInt())
                .containsExactly(2, 1, 0);
        assertThat(Cli.typing(
                                "TABLE_NAME,ERRNO,COMMITTIMESTAMP\nS.T,1403,2026-05-04 13:07:30 +02:00",
                                "explain",
                                "--format json --trail",
                                folder.resolve("other/aa"))
                        .each("/candidates/0/key/ID"))
                .containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({
        "group-start,RYARD.rpt,other-error,/change/rba,855",
        "batchsql,RYARD.rpt,inconclusive,/candidates/0/rba,986",
        "showch,showch.txt,other-error,/change/rba,724",
        "last-record-read,abend.txt,inconclusive,/candidates/0/rba,4676",
        "no-position,ggserr.log,lost-on-target,/change/rba,855",
        "key-column-missing,RYARD.dsc,key-not-logged,/explanation,LABEL",
        "values-in-target-format,RYARD.dsc,other-error,/change/rba,724",
        "bad-column-length,RYARD.rpt,definition-mismatch,/change/rba,659",
        "incompatible-record,ggserr.log,damaged-trail,/explanation,at 0:1248",
        "one-failure-in-two-messages,RYARD.rpt,lost-on-target,/change/rba,855"
    })
    void theSharedCases(String name, String input, String finding, String pointer, String expected) throws IOException {
        Path cases = Cli.shared("cases/" + name);
        for (int width : new int[] {1000, 80, 61}) {
            Cli cli = Cli.typing(
                    wrap(Files.readString(cases.resolve(input)), width),
                    "explain",
                    "--format json --trail",
                    cases.resolve("ya"));
            assertThat(cli.each("/finding")).containsExactly(finding);
            assertThat(cli.each(pointer).get(0)).contains(expected);
            assertThat(cli.each("/position").get(0).equals("verified"))
                    .isEqualTo(input.endsWith(".dsc") || name.startsWith("one-failure"));
        }
    }
}
