package io.ggtrail.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainInputTest {
    private static Cli explain(String input, Object... options) {
        return Cli.typing(
                input,
                Stream.concat(Stream.of("explain", "--format json --trail", Cli.real()), Stream.of(options))
                        .toArray());
    }

    @ParameterizedTest
    @CsvSource({
        "REP1.dsc,2",
        "REP1.rpt,2",
        "export.csv,2",
        "no-position.csv,2",
        "sqlcl.json,2",
        "sqlplus.lst,2",
        "ggserr.log,1",
        "one-row.txt,1"
    })
    void everySharedFormWorksWithNoOption(String name, int count) {
        Cli cli = explain("", Cli.shared("exceptions/" + name));
        assertThat(cli.status()).isZero();
        assertThat(cli.each("/change/rba")).isEqualTo(List.of("3286", "5100").subList(2 - count, 2));
        assertThat(cli.each("/finding"))
                .isEqualTo(List.of("already-on-target", "lost-on-target").subList(2 - count, 2));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Failures of Monday\n\nErr Num\tTrail Seqno\tTrail RBA\n\t\t\n-1403\t0\t5,100\n",
                "{\"errno\":26787,\"recseqno\":0,\"recrba\":\"5100\"}\n",
                "[\n {\"ERR_NUM\": 1403,\n \"FILENAME\": \"./dirdat/tr000000000\", \"RECRBA\": 5100}\n]",
                " errno |  dberrmsg  | recseqno | recrba\n-------+------------+----------+--------\n  1403 | no data   +|        0 |   5100\n       | found      |          |\n(1 row)\n",
                "-[ RECORD 1 ]--\nerrno    | 1403\nrecseqno | 0\nrecrba   | 5100\n",
                "ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n1.403E+03,0,5100",
                "ERR_NUM,1403\nTRAIL_SEQNO,0\nTRAIL_RBA,5100\n",
                "ERRNO DBERRMSG RECSEQNO RECRBA\n----- -------- -------- ------\n 1403 no data         0   5100\n      found\n\n",
                "ERRNO RECSEQNO\n----- --------\nRECRBA\n------\n 1403        0\n  5100\n\n"
            })
    void otherFormsOfOneRow(String input) {
        assertThat(explain(input).each("/finding")).containsExactly("lost-on-target");
    }

    @Test
    void aRuinedValueIsNamedAndCostsNoOtherRow() {
        Cli cli = explain("ERR_NUM,SRC_CSN,F,O\n1403,7.82E+09,,\n1403,,0,5100\n", "--column seqno=F --column rba=o");
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains("line 2", "7.82E+09");
        assertThat(cli.each("/position")).containsExactly("not-found", "verified");
    }

    @Test
    void aWrongPositionIsCheckedAndSeveralCandidatesAreListed() {
        Cli cli = explain(
                "ERR_NUM,SRC_CSN,KEY_VALUES,TRAIL_SEQNO,TRAIL_RBA\n1403,7824137919,CUST_CODE=ANN,0,4300\n1403,7824137919,,9,1\n1403,,,9,1\n");
        assertThat(cli.status()).isEqualTo(1);
        assertThat(cli.each("/position")).containsExactly("relocated", "not-found", "not-found");
        assertThat(cli.json().get(1).get("candidates")).hasSize(4);
        assertThat(cli.each("/explanation").get(2)).contains("files on disk are 0");
    }

    @Test
    void aRecordWhoseTableLacksTheKeysColumnsIsNotVerified() {
        assertThat(explain("KEY_VALUES,TRAIL_SEQNO,TRAIL_RBA\nACCOUNT_NO=1,0,5100\n")
                        .each("/position"))
                .containsExactly("not-found");
    }

    @Test
    void theStartOfATransactionYieldsItsCandidates() {
        Cli cli = explain("2015-11-05 13:45:49  WARNING OGG-01003  Repositioning to rba 5272 in seqno 0.\n");
        assertThat(cli.json().get(0).get("candidates").findValuesAsText("rba")).containsExactly("5272", "5480");
        assertThat(explain(
                                "REPLICAT   REP1   Last Started 2015-11-05\nLog Read Checkpoint  File ./dirdat/tr000000000\n   2015-11-05 13:45:39.0  RBA 5272\n")
                        .json()
                        .get(0)
                        .get("candidates"))
                .hasSize(2);
    }

    @Test
    void rowsOfSeveralReplicatsNeedAChoice() {
        String input = "REPLICAT,TRAIL_SEQNO,TRAIL_RBA\nA,0,5100\nB,0,3286\n";
        assertThat(explain(input).err()).contains("A, B", "--replicat");
        assertThat(explain(input, "--replicat b").each("/change/rba")).containsExactly("3286");
    }

    @Test
    void readsH2() throws SQLException {
        String url = "jdbc:h2:mem:exceptions";
        try (Connection connection = DriverManager.getConnection(
                url, "ggtrail", requireNonNullElse(System.getenv("GGTRAIL_PASSWORD"), ""))) {
            assertReads(connection, url + (System.getenv("GGTRAIL_PASSWORD") == null ? ";PASSWORD=" : ""));
        }
        assertThat(explain("", "--table T --jdbc jdbc:none://host/db?password=hunter2")
                        .err())
                .contains("driver")
                .doesNotContain("hunter2");
    }

    @Test
    void readsPostgreSqlAndCannotWriteToIt() throws SQLException {
        String url = System.getenv("GGTRAIL_TEST_POSTGRES");
        Assumptions.assumeTrue(url != null, "skipped: .ci/run starts a PostgreSQL for this test");
        try (Connection connection = DriverManager.getConnection(url, "ggtrail", System.getenv("GGTRAIL_PASSWORD"))) {
            assertReads(connection, url);
            assertThat(explain(
                                    "",
                                    "--user ggtrail --jdbc",
                                    url,
                                    "--query",
                                    "WITH gone AS (DELETE FROM exc RETURNING *) SELECT * FROM gone")
                            .err())
                    .contains("read-only");
            connection.createStatement().execute("DROP TABLE exc");
        }
    }

    private static void assertReads(Connection connection, String url) throws SQLException {
        connection
                .createStatement()
                .execute(
                        "CREATE TABLE exc (err_num NUMERIC, trail_seqno NUMERIC, trail_rba NUMERIC); INSERT INTO exc VALUES (1403, 0, 5100)");
        assertThat(explain("", "--user ggtrail --table exc --jdbc", url).each("/finding"))
                .containsExactly("lost-on-target");
        assertThat(explain("", "--user ggtrail --jdbc", url, "--query", "SELECT 1; DELETE FROM exc")
                        .err())
                .contains("one SELECT");
    }
}
