package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.testdata.simulation.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shapes of SQL, run on H2 where it can run them. */
class SqlTest {
    private static final String CREATE = "CREATE SCHEMA S; CREATE TABLE S.T (ID INT PRIMARY KEY, A VARCHAR2(99));";

    private Staging trail;
    private Table table;

    @BeforeEach
    void startATrail(@TempDir Path folder) {
        trail = new Staging(folder);
        table = trail.writer.table("S.T", Cli.ID, Cli.text("A"));
    }

    private static String run(String before, String script, String query) throws SQLException {
        try (Target target = new Target()) {
            target.runScript(before + "COMMIT;");
            target.runScript(script);
            return target.query(query).toString();
        }
    }

    @Test
    void aScriptStopsAtAnErrorAndIsPlainAsciiInTheSourcesZone() {
        Table national = trail.writer.table("S.N", Cli.ID, Cli.text("A"), ColumnDefinition.of("WIDE", 66, 0, 99, 0));
        trail.commit(Edit.insert(national, "ID=1|A=plain é|WIDE=é"));
        assertThat(trail.run("scan", "--format sql").out())
                .containsSubsequence(
                        "WHENEVER SQLERROR EXIT FAILURE ROLLBACK",
                        "SET EXITCOMMIT OFF",
                        "TIME_ZONE = '+00:00'",
                        "VALUES (1, 'plain ' || TO_CHAR(UNISTR('\\00E9')), UNISTR('\\00E9'));\nCOMMIT;")
                .matches("\\p{ASCII}*");
    }

    @ParameterizedTest
    @CsvSource({"1.5,1.5", "1.0E300,1.0E300d", "NaN,BINARY_DOUBLE_NAN", "-Infinity,-BINARY_DOUBLE_INFINITY"})
    void aDoubleThatNoNumberHoldsKeepsItsType(String value, String literal) {
        Table readings = trail.writer.table("S.R", Cli.ID, ColumnDefinition.of("X", 143, 0, 8, 0));
        trail.commit(Edit.insert(readings, "ID=1|X=" + value));
        assertThat(trail.run("scan", "--format sql").out()).contains("VALUES (1, " + literal + ");");
    }

    @Test
    void longTextStartsAsAClobAndLongBinaryIsRefused() throws SQLException {
        Table documents = trail.writer.table(
                "S.D",
                Cli.ID,
                ColumnDefinition.of("DOC", 64, 0, 32_000, 0),
                ColumnDefinition.of("PIC", 64, 4, 4000, 0));
        String text = "é".repeat(1500) + "&'😀".repeat(400);
        trail.commit(Edit.insert(documents, "ID=1|DOC=" + text + "|PIC=" + "AB".repeat(2000)));
        trail.commit(Edit.insert(documents, "ID=2|DOC=x|PIC=" + "AB".repeat(2001)));
        Cli redo = trail.run("scan", "--format sql");
        assertThat(redo.status()).isEqualTo(2);
        assertThat(redo.out()).contains("TO_CLOB('') || ", "PIC has 2001 bytes");
        assertThat(redo.out().lines()).allMatch(line -> line.length() < 2499);
        assertThat(run(
                        "CREATE SCHEMA S; CREATE TABLE S.D (ID INT, DOC CLOB, PIC RAW(4000));",
                        redo.out(),
                        "SELECT DOC, OCTET_LENGTH(PIC) FROM S.D"))
                .isEqualTo("[[" + text + ", 2000]]");
    }

    @Test
    void aLocalTimeZoneValueNeedsTheSourcesZone() throws IOException {
        ColumnDefinition plain = ColumnDefinition.of("AT", 192, 0, 29, 0);
        Table timed = trail.writer.table(
                "S.L", Cli.ID, new ColumnDefinition("AT", 192, 0, 0, -1, 231, plain.flags(), plain.lengths(), 0, 6));
        trail.commit(Edit.insert(timed, "ID=1|AT=2026-01-01 10:00:00.5"));
        assertThat(trail.run("scan", "--format sql").status()).isZero();
        Path file = trail.folder.resolve("aa000000000");
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("GMT", "???"), ISO_8859_1);
        assertThat(trail.run("scan", "--format sql").err()).contains("AT is in the source's time zone");
    }

    @Test
    void anUpsertMergesAndEmptyTextIsNull() throws SQLException {
        trail.commit(
                Edit.of(RecordType.UPSERT, table, null, "ID=1|A=new"),
                Edit.of(RecordType.UPSERT, table, null, "ID=2|A=b"));
        trail.commit(Edit.insert(table, "ID=3|A="));
        String before = CREATE + "INSERT INTO S.T VALUES (1, 'old');";
        String redo = trail.run("scan", "--format sql").out();
        assertThat(run(before, redo, "SELECT * FROM S.T")).isEqualTo("[[1, new], [2, b], [3, null]]");
        assertThat(run(before, redo + trail.run("scan", "--format undo-sql").out(), "SELECT * FROM S.T"))
                .isEqualTo("[[1, new], [2, b]]");
    }

    @Test
    void anUpdateAndADeleteAreUndoneByTheirWholeRows() throws SQLException {
        Table documents = trail.writer.table("S.D", Cli.ID, ColumnDefinition.of("DOC", 64, 0, 32_000, 0));
        trail.commit(Edit.update(documents, "ID=1|DOC=a", "ID=1|DOC=it's"), Edit.delete(documents, "ID=2|DOC=b"));
        String before =
                "CREATE SCHEMA S; CREATE TABLE S.D (ID INT, DOC CLOB); INSERT INTO S.D VALUES (1, 'a'), (2, 'b');";
        String redo = trail.run("scan", "--format sql").out();
        String undo = trail.run("scan", "--format undo-sql").out();
        assertThat(run(before, redo, "SELECT * FROM S.D")).isEqualTo("[[1, it's]]");
        assertThat(run(before, redo + undo + undo, "SELECT * FROM S.D ORDER BY ID"))
                .isEqualTo("[[1, a], [2, b]]");
    }

    @Test
    void aTruncateAndAMergeOfNothingButAKeyRun() throws SQLException {
        Table keys = trail.writer.table("S.K", Cli.ID);
        trail.commit(Edit.of(RecordType.UPSERT, keys, null, "ID=1"));
        trail.commit(Edit.ddl(keys, "truncate table s.k"));
        trail.commit(Edit.of(RecordType.UPSERT, keys, null, "ID=2"), Edit.of(RecordType.UPSERT, keys, null, "ID=2"));
        assertThat(run(
                        "CREATE SCHEMA S; CREATE TABLE S.K (ID INT);",
                        trail.run("scan", "--format sql").out(),
                        "SELECT * FROM S.K"))
                .isEqualTo("[[2]]");
    }

    @Test
    void aStatementTouchesOneRowThoughTheTargetHasNoKey() throws SQLException {
        trail.commit(Edit.delete(table, "ID=1"));
        assertThat(run(
                        "CREATE SCHEMA S; CREATE TABLE S.T (ID INT, A CHAR); INSERT INTO S.T VALUES (1, 'a'), (1, 'a');",
                        trail.run("scan", "--format sql").out(),
                        "SELECT * FROM S.T"))
                .isEqualTo("[[1, a]]");
    }

    @Test
    void aShiftThatTheSelectionCutsIsRefusedWithAllThatDependsOnIt() {
        trail.commit(IntStream.rangeClosed(1, 3)
                .mapToObj(id -> Edit.update(table, "ID=" + id + "|A=a" + id, "ID=" + (id + 1)))
                .toArray(Edit[]::new));
        assertThat(trail.run("scan", "--key ID=2 --format sql"))
                .matches(cli -> cli.status() == 2 && !cli.out().contains("\nUPDATE"));
    }

    @Test
    void undoBringsBackNoRowThatWasTruncatedSince() {
        trail.commit(Edit.delete(table, "ID=1|A=a"));
        Position truncate = trail.commit(Edit.ddl(table, "truncate table s.t"));
        Cli undo = trail.run("scan", "--to-csn 101 --format undo-sql");
        assertThat(undo.status()).isEqualTo(2);
        assertThat(undo.out()).contains("at " + truncate).doesNotContain("\nINSERT");
    }

    @Test
    void undoLooksBeyondItsRangeAndItsLimit() {
        Position first = trail.commit(Edit.update(table, "ID=1|A=a", "ID=1|A=b"));
        trail.writer.nextFile();
        Position later = trail.commit(Edit.update(table, "ID=1|A=b", "ID=1|A=b"));
        for (String options : List.of("--to " + first, "--limit 1")) {
            assertThat(trail.run("scan", "--format undo-sql", options).out()).contains("changed again at " + later);
        }
    }

    @Test
    void aRepairPutsParentsFirst() throws IOException, SQLException {
        Table child = trail.writer.table("S.C", Cli.ID, ColumnDefinition.of("T_ID", 64, 2, 50, 0));
        trail.commit(Edit.insert(table, "ID=5|A=a"), Edit.insert(child, "ID=6|T_ID=5"));
        for (String[] ids : new String[][] {{"6", "5"}, {"2", "1"}}) {
            trail.fail(1403, Edit.update(child, "ID=" + ids[0] + "|T_ID=" + ids[1], "ID=" + ids[0]));
            trail.fail(1403, Edit.update(table, "ID=" + ids[1] + "|A=a", "ID=" + ids[1] + "|A=b"));
        }
        String script = trail.repairSql(trail.writer.position());
        assertThat(script).contains("Other rows may be wrong too");
        assertThat(run(
                        CREATE + "CREATE TABLE S.C (ID INT, T_ID INT REFERENCES S.T);",
                        script + "COMMIT;",
                        "SELECT * FROM S.C ORDER BY ID"))
                .isEqualTo("[[2, 1], [6, 5]]");
    }

    @Test
    void afterAnAbendARowThatChangedSinceTheCheckpointIsSaidToHave() throws IOException, SQLException {
        Position checkpoint = trail.commit(Edit.update(table, "ID=1|A=a", "ID=2|A=b"));
        trail.fail(1403, Edit.update(table, "ID=2|A=b", "ID=2|A=c"));
        String script = trail.repairSql(checkpoint);
        assertThat(script).contains("changed between the checkpoint and the failing transaction");
        assertThat(run(CREATE, script + "COMMIT;", "SELECT * FROM S.T")).isEqualTo("[[1, a]]");
    }

    @Test
    void aRowThatIsInsertedAfterTheCheckpointIsNotPutThereEarly() throws IOException {
        Position checkpoint = trail.commit(Edit.insert(table, "ID=1|A=a"));
        trail.fail(1403, Edit.update(table, "ID=1|A=a", "ID=1|A=b"));
        assertThat(trail.repairSql(checkpoint))
                .contains("did not exist at the checkpoint")
                .doesNotContain("INSERT INTO");
    }

    @Test
    void aRepairAcrossContainersIsRefused() {
        trail.fail(1403, Edit.delete(table.renamed("PDB1.S.T"), "ID=1|A=a"));
        trail.fail(1403, Edit.delete(table.renamed("PDB2.S.T"), "ID=1|A=a"));
        Cli cli = trail.run(
                "explain",
                "--applied-through " + trail.writer.position(),
                "--repair-sql",
                trail.folder.resolve("fix.sql"));
        assertThat(cli.err()).contains("PDB1 and PDB2");
        assertThat(trail.folder.resolve("fix.sql")).doesNotExist();
    }

    @Test
    void aFollowedScriptCommitsEachTransactionAndLeavesOutWhatWasSentTwice() {
        Cli cli = Cli.run("scan", Cli.shared("cases/sent-twice/ya"), "--follow --limit 13 --format sql");
        assertThat(cli.out().lines().filter(line -> line.startsWith("INSERT"))).hasSize(10);
        assertThat(cli.out().lines().filter(line -> line.equals("COMMIT;"))).hasSize(10);
    }
}
