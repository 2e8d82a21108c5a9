package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.testdata.simulation.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shared cases about rows and SQL, each with its known right answer. */
class CasesTest {
    @TempDir
    Path folder;

    private static Path trail(String name) {
        return Cli.shared("cases/" + name + "/ya");
    }

    private static Cli explain(String name, Object... options) {
        return Cli.run(Stream.concat(
                        Stream.of(
                                "explain",
                                Cli.shared("cases/" + name + "/exceptions.csv"),
                                "--format json --trail",
                                trail(name)),
                        Stream.of(options))
                .toArray());
    }

    private Cli repair(String name, String checkpoint) {
        return explain(name, "--applied-through " + checkpoint, "--repair-sql", folder.resolve("fix.sql"));
    }

    private static String crates(String rows, String script) throws SQLException {
        try (Target target = new Target()) {
            target.runScript(
                    "CREATE SCHEMA YARD; CREATE TABLE YARD.CRATES (ID INT PRIMARY KEY, LABEL VARCHAR2(9), STATE VARCHAR2(9));"
                            + (rows.isEmpty() ? "" : "INSERT INTO YARD.CRATES VALUES " + rows + "; COMMIT;"));
            target.runScript(script + "COMMIT;");
            return target.query("SELECT * FROM YARD.CRATES ORDER BY ID").toString();
        }
    }

    @Test
    void truncateAsDdl() throws IOException, SQLException {
        Cli cli = repair("truncate-as-ddl", "0:1434");
        assertThat(cli.each("/finding")).containsExactly("lost-on-target", "removed-at-source");
        assertThat(cli.each("/change/missing/0")).containsExactly("", "LABEL");
        assertThat(crates("", Files.readString(folder.resolve("fix.sql")))).isEqualTo("[]");
        assertThat(Cli.run("scan", trail("truncate-as-ddl"), "--table PDB1.YARD.CRATES --op ddl --count")
                        .out())
                .isEqualTo("1\n");
        assertThat(crates(
                        "",
                        Cli.run("scan", trail("truncate-as-ddl"), "--format sql")
                                .out()))
                .isEqualTo("[]");
    }

    @Test
    void keyShift() throws SQLException {
        assertThat(Cli.run("show", trail("key-shift"), "--at 0:1055 --history --format row-values")
                        .out())
                .isEqualTo("ID=3|LABEL=elm|STATE=SENT\n");
        assertThat(crates(
                        "", Cli.run("scan", trail("key-shift"), "--format sql").out()))
                .isEqualTo("[[2, oak, NEW], [3, elm, SENT]]");
        assertThat(Cli.typing(
                                "ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n1,0,835",
                                "explain",
                                "--format json --trail",
                                trail("key-shift"))
                        .each("/finding"))
                .containsExactly("transient-duplicate");
    }

    @Test
    void keylessTwins() {
        assertThat(explain("keyless-twins").each("/finding")).containsExactly("lost-on-target");
        assertThat(explain("keyless-twins", "--key-columns VISITS=GATE,PLATE").each("/finding"))
                .containsExactly("removed-at-source");
    }

    @Test
    void sentTwice() {
        assertThat(Cli.run("locate", trail("sent-twice"), "--csn 7090 --format json")
                        .each("/rba"))
                .containsExactly("1641");
        assertThat(Cli.run("locate", trail("sent-twice"), "--csn 7060 --format json")
                        .each("/seqno"))
                .containsExactly("0");
        assertThat(Cli.run("locate", trail("sent-twice"), "--after 0:1772").status())
                .isEqualTo(1);
        for (String command : List.of("verify", "info")) {
            assertThat(Cli.run(command, trail("sent-twice")))
                    .matches(cli -> cli.status() == 0)
                    .extracting(Cli::out)
                    .asString()
                    .contains("3 transactions from 1:640 to 1:902", "starts at 0:1117");
        }
    }

    @Test
    void halfATransaction() throws SQLException {
        assertThat(Cli.run("show", trail("half-a-transaction"), "--at 1:705 --history --format row-values")
                        .out())
                .isEqualTo("ID=1|LABEL=<missing>|STATE=SENT\n");
        Cli redo = Cli.run("scan", trail("half-a-transaction"), "--format sql");
        assertThat(redo.status()).isEqualTo(2);
        assertThat(crates("", redo.out())).isEqualTo("[[1, oak, SENT]]");
    }

    @Test
    void abendCheckpoint() throws IOException, SQLException {
        assertThat(repair("abend-checkpoint", "0:724").status()).isZero();
        assertThat(crates("", Files.readString(folder.resolve("fix.sql")))).isEqualTo("[[1, oak, NEW]]");
        assertThat(explain("abend-checkpoint", "--applied-through 0:855").err())
                .contains("inside the transaction that starts at 0:724");
    }

    @Test
    void checkpointPastTheEnd() {
        assertThat(repair("checkpoint-past-the-end", "0:1004"))
                .matches(cli -> cli.status() == 2 && cli.err().contains("end at RBA 880"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void undoOverLaterWork() throws SQLException {
        Cli undo = Cli.run("scan", trail("undo-over-later-work"), "--xid 1.1.1 --format undo-sql");
        assertThat(undo.status()).isEqualTo(2);
        assertThat(undo.out()).contains("changed again at 0:882");
        assertThat(crates("(1, 'oak', 'VOID'), (2, 'oak', 'SENT')", undo.out()))
                .isEqualTo("[[1, oak, NEW], [2, oak, SENT]]");
        assertThat(crates("(1, 'oak', 'GONE')", undo.out())).isEqualTo("[[1, oak, GONE]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sql", "undo-sql"})
    void twoContainers(String format) {
        Cli both = Cli.run("scan", trail("two-containers"), "--format " + format);
        assertThat(both).extracting(Cli::status, Cli::out).containsExactly(2, "");
        assertThat(both.err()).contains("PDB1 and PDB2");
        assertThat(Cli.run("scan", trail("two-containers"), "--table PDB2.*.* --format " + format)
                        .status())
                .isZero();
    }
}
