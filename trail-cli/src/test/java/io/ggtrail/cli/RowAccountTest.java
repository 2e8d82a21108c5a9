package io.ggtrail.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a row's past must allow for, beyond what the simulator stages. */
class RowAccountTest {
    private Staging trail;
    private Table table;

    @BeforeEach
    void startATrail(@TempDir Path folder) {
        trail = new Staging(folder);
        table = trail.writer.table("PDB1.S.T", Cli.ID, Cli.text("A"), Cli.text("B"));
    }

    private Edit move(int from, int to) {
        return Edit.of(RecordType.KEY_UPDATE, table, "ID=" + from, "ID=" + to);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "T|/* by job */ TRUNCATE TABLE s.t REUSE STORAGE|removed-at-source|false",
                "T|drop table \"S\".\"T\" cascade constraints|removed-at-source|false",
                "T|alter table t drop partition p1|inconclusive|false",
                "T|alter table t move including rows where a > 1|inconclusive|false",
                "T|alter table t rename to old_t|inconclusive|false",
                "T|flashback table t to scn 5|inconclusive|false",
                "T|create table t as select * from other|inconclusive|false",
                "T|some verb of a later release|inconclusive|false",
                "U|alter table u exchange partition p1 with table t|inconclusive|false",
                "U|rename u to t|inconclusive|false",
                "U|truncate table u cascade|inconclusive|false",
                "U|alter table u truncate partition p1 cascade|inconclusive|false",
                "U|drop user s cascade|inconclusive|false",
                "T|alter table t add c number default 1|lost-on-target|false",
                "T|comment on table t is 'never truncate a partition'|lost-on-target|true",
                "T|create index i on t (a)|lost-on-target|true",
                "U|truncate table u|lost-on-target|true",
                "U|create table u as select * from t|lost-on-target|true"
            })
    void ddlRemovesRowsOrBreaksHistoryOrNeither(String object, String ddl, String finding, boolean filled) {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.ddl(table.renamed("S." + object), ddl));
        trail.fail(1403, Edit.updateWithoutBefore(table, "ID=1|B=c"));
        Cli cli = trail.run("explain", "--format json");
        assertThat(cli.each("/finding")).containsExactly(finding);
        assertThat(cli.each("/change/row/A")).containsExactly(filled ? "a" : "");
    }

    @Test
    void redoFromACheckpointLeavesOutCopiesOfWhatCameBeforeIt() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.csn--;
        Position copy = trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.insert(table, "ID=2|A=a|B=b"));

        Cli redo = trail.run("scan", "--format sql --from " + copy);

        assertThat(redo.out()).contains("VALUES (2,").doesNotContain("VALUES (1,");
        assertThat(redo.err()).contains("1 change left out as copies");
    }

    @ParameterizedTest
    @CsvSource({
        "alter table t rename column a to c,2",
        "alter table t drop (a),2",
        "alter table t drop constraint k,0",
        "alter table t add c date,0"
    })
    void undoStopsAtDdlThatTakesAColumnsNameAway(String ddl, int status) {
        trail.commit(Edit.delete(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.ddl(table.renamed("S.T"), ddl));

        Cli undo = trail.run("scan", "--format undo-sql --op delete");

        assertThat(undo.status()).isEqualTo(status);
        assertThat(undo.out().contains("\nINSERT")).isEqualTo(status == 0);
    }

    @Test
    void undoStopsAtADefinitionThatMovesAColumn() {
        trail.commit(Edit.delete(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.insert(
                trail.writer.table(table.name(), Cli.ID, Cli.text("OLD_A"), Cli.text("B"), Cli.text("A")), "ID=2"));

        assertThat(trail.run("scan", "--format undo-sql --op delete").out())
                .contains("-- INSERT")
                .doesNotContain("\nINSERT");
    }

    @Test
    void aRepairedRowFollowsTheYoungerParentThatAnUpdateGaveIt() throws IOException {
        Table parents = trail.writer.table("PDB1.S.P", Cli.ID, Cli.text("A"));
        trail.commit(Edit.insert(table, "ID=1|A=5|B=b"));
        trail.commit(Edit.insert(parents, "ID=7|A=a"));
        trail.fail(1403, Edit.update(table, "ID=1|A=5|B=b", "ID=1|A=7"));
        trail.fail(1403, Edit.update(parents, "ID=7|A=a", "ID=7|A=b"));

        assertThat(trail.repairSql(trail.writer.position()))
                .containsSubsequence("INSERT INTO \"S\".\"P\"", "INSERT INTO \"S\".\"T\"");
    }

    @Test
    void equalRowsOfATableWithOneColumnAreCounted() {
        Table lone = trail.writer.table("S.L", Cli.ID);
        trail.commit(Edit.insert(lone, "ID=1"), Edit.insert(lone, "ID=1"));
        trail.commit(Edit.delete(lone, "ID=1"));
        trail.fail(1403, Edit.delete(lone, "ID=1"));

        assertThat(trail.findings()).containsExactly("lost-on-target");
    }

    @Test
    void locateGivesTheWholeCopyOfATransactionThatWasCutShort() {
        trail.writer.begin("101", "x101", trail.time).write(Edit.insert(table, "ID=1"), true, false);
        Position whole = trail.commit(Edit.insert(table, "ID=1"), Edit.insert(table, "ID=2"));

        assertThat(trail.run("locate", "--csn 101 --format json").each("/rba")).containsExactly("" + whole.rba());
    }

    @Test
    void ddlIsOnlyABreakWhereTwoContainersHaveTheTable() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.ddl(table, "truncate table s.t"));
        trail.fail(1403, Edit.delete(table, "ID=1"));
        trail.commit(Edit.insert(table.renamed("PDB2.S.T"), "ID=1|A=a|B=b"));
        assertThat(trail.findings()).containsExactly("inconclusive");
        assertThat(trail.run("scan", "--table PDB1.S.T --format sql"))
                .matches(cli -> cli.status() == 2 && !cli.out().contains("\nTRUNCATE"));
    }

    @Test
    void withoutRowidsBeforeImagesTellShiftedRowsApart() {
        trail.fail(1, Edit.update(table, "ID=1|A=a|B=b", "ID=2"), Edit.update(table, "ID=2|A=x|B=y", "ID=3"));
        trail.fail(1403, Edit.updateWithoutBefore(table, "ID=2|B=c"));
        Cli cli = trail.run("explain", "--format json");
        assertThat(cli.each("/finding")).containsExactly("transient-duplicate", "cascade");
        assertThat(cli.each("/change/row/A")).containsExactly("a", "a");
    }

    @Test
    void withNeitherAShiftIsNotGuessed() {
        trail.fail(1, move(1, 2), move(2, 3));
        assertThat(trail.findings()).containsExactly("inconclusive");
        assertThat(trail.run("scan", "--format sql"))
                .matches(cli -> cli.status() == 2 && !cli.out().contains("\nUPDATE"));
    }

    @Test
    void aTableWhoseOtherColumnsAreLongMayHaveNoKey() {
        Table pairs = trail.writer.table(
                "S.PAIRS", Cli.ID, Cli.text("A").asKey(), ColumnDefinition.of("DOC", 64, 0, 8000, 0));
        trail.commit(Edit.insert(pairs, "ID=1|A=a|DOC=first"));
        trail.fail(1, Edit.insert(pairs, "ID=1|A=a|DOC=second"));
        assertThat(trail.findings()).containsExactly("inconclusive");
        assertThat(trail.run("explain", "--format json --key-columns PAIRS=ID,A")
                        .each("/finding"))
                .containsExactly("inserted-twice");
    }

    @Test
    void anUpdateWhoseKeyWasNotLoggedMayConcernAnyRow() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.updateWithoutBefore(table, "ID=<null>|A=z"));
        Position last = trail.commit(Edit.updateWithoutBefore(table, "ID=1|B=c"));
        assertThat(trail.run("show", "--history --at " + last).out()).contains("<missing>", "may concern any row");
    }

    @Test
    void aTransactionWithAnOlderCsnAndNoFirstCopyIsNotTakenForTheLatest() {
        trail.commit(Edit.update(table, "ID=1|A=new|B=b", "ID=1|A=newer"));
        trail.csn = 50;
        Position stale = trail.commit(Edit.update(table, "ID=1|A=old|B=b", "ID=1|A=new"));
        trail.csn = 200;
        Position last = trail.commit(Edit.updateWithoutBefore(table, "ID=1|B=c"));
        assertThat(trail.run("show", "--history --format row-values --at " + last)
                        .out())
                .isEqualTo("ID=1|A=<missing>|B=c\n");
        assertThat(trail.run("scan", "--format sql").err()).contains("commented out: " + stale);
        assertThat(trail.run("locate", "--csn 51 --format json").each("/rba")).contains(Long.toString(stale.rba()));
    }

    @Test
    void aSourceThatWasRestoredStartsItsCsnsAgain() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.csn = 50;
        trail.time = trail.time.plusSeconds(3600);
        trail.commit(Edit.insert(table, "ID=2|A=a|B=b"));
        trail.fail(1403, Edit.delete(table, "ID=2"));
        assertThat(trail.findings()).containsExactly("lost-on-target");
    }

    @Test
    void aFailureOnAnotherTargetStartsNoCascade() {
        Position insert = trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        Position delete = trail.commit(Edit.delete(table, "ID=1"));
        trail.writer.close();
        String rows = "TGT_TABLE,ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\nS.COPY,12899,0," + insert.rba() + "\nS.T,1403,0,"
                + delete.rba();
        assertThat(Cli.typing(rows, "explain", "--format json --trail", trail.folder)
                        .each("/finding"))
                .containsExactly("definition-mismatch", "lost-on-target");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-05-04 10:07:30.000000,verified",
        "2026-05-04 15:52:30,verified",
        "03-MAY-26 11.07.30.000000 PM,verified",
        "2026-05-04 12:07,verified",
        "2026-05-04 12:07:31,verified",
        "05-MAY-26,verified",
        "2026-05-04 12:07:30 +02:00,verified",
        "2026-05-04 12:07:30 +01:00,not-found",
        "4/5/26 sometime,verified",
        "2026-05-04 10:07:35,not-found",
        "2026-05-04 12:09,not-found",
        "2026-05-05 10:07:30,not-found",
        "06-MAY-26,not-found"
    })
    void aCommitTimeMustFitInSomeZone(String time, String position) {
        Position delete = trail.commit(Edit.delete(table, "ID=1"));
        trail.writer.close();
        String heading = "COMMIT_TS,KEY_VALUES,TRAIL_SEQNO,TRAIL_RBA\n";
        assertThat(Cli.typing(
                                heading + time + ",ID=1,0," + delete.rba(),
                                "explain",
                                "--format json --trail",
                                trail.folder)
                        .each("/position"))
                .containsExactly(position);
        assertThat(Cli.typing(heading + time + ",ID=1,,", "explain", "--format json --trail", trail.folder)
                        .each("/position"))
                .containsExactly(position.replace("verified", "relocated"));
    }

    @Test
    void aKeyAloneRelocatesNothingInATrailThatLostChanges() {
        trail.commit(Edit.updateWithoutBefore(table, "ID=1|A=a"));
        trail.writer.writeBytes(new byte[30]);
        trail.commit(Edit.insert(table, "ID=2|A=a|B=b"));
        trail.writer.close();
        assertThat(Cli.typing("ERR_NUM,KEY_VALUES\n1403,ID=1", "explain", "--format json --trail", trail.folder)
                        .each("/position"))
                .containsExactly("not-found");
    }

    @Test
    void manyPositionsAreShownInTheOrderAsked() {
        List<Position> positions = new ArrayList<>();
        for (int id = 0; id < 300; id++) {
            if (id % 120 == 119) {
                trail.writer.nextFile();
            }
            positions.add(trail.writer
                    .begin("7", "x", trail.time)
                    .write(Edit.insert(table, "ID=" + id + "|A=" + "a".repeat(3000)), id % 200 == 0, id % 200 == 199));
        }
        List<Integer> order = new ArrayList<>(
                IntStream.range(0, 300).map(id -> id * 7 % 290).boxed().toList());
        Cli cli = trail.run(
                "show",
                "--format json "
                        + order.stream().map(id -> "--at " + positions.get(id)).collect(joining(" ")));
        assertThat(cli.each("/row/ID"))
                .isEqualTo(order.stream().map(String::valueOf).toList());
        assertThat(cli.each("/state"))
                .isEqualTo(order.stream()
                        .map(id -> id < 200 ? "committed" : "open")
                        .toList());
    }
}
