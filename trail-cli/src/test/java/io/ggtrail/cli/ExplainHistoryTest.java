package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import io.ggtrail.testdata.Lab;
import io.ggtrail.testdata.simulation.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainHistoryTest {
    @TempDir
    Path folder;

    private TrailWriter writer;
    private Table table;
    private int csn;
    private final StringBuilder exceptions = new StringBuilder("TGT_TABLE,ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n");

    @BeforeEach
    void startATrail() {
        writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG);
        table = writer.table("S.T", Cli.ID, Cli.text("A"), ColumnDefinition.of("N", 134, 3, 8, 2));
    }

    private Position commit(Edit edit) {
        return writer.begin(Integer.toString(++csn), "x" + csn, Instant.EPOCH)
                .commit(edit)
                .get(0);
    }

    private Position fail(Edit edit, int error) {
        Position position = commit(edit);
        exceptions
                .append("T.T,")
                .append(error)
                .append(',')
                .append(position.toString().replace(':', ','))
                .append('\n');
        return position;
    }

    private Cli explain(Object... options) {
        writer.close();
        return Cli.typing(
                exceptions.toString(),
                Stream.concat(Stream.of("explain", "--trail", folder), Stream.of(options))
                        .toArray());
    }

    @Test
    void theCommittedLabIsCurrentAndStagesTheFindingsOfARowsHistory() throws IOException {
        Path lab = Cli.ROOT.resolve("testdata/lab");
        Lab.write(folder.resolve("lab"));
        for (String file : List.of(
                "dirdat/ea000000006",
                "dirdat/ea000000007",
                "exceptions.csv",
                "all-findings.csv",
                "instantiation.csv")) {
            assertThat(lab.resolve(file))
                    .hasSameBinaryContentAs(folder.resolve("lab").resolve(file));
        }
        assertThat(Cli.run(
                                "explain",
                                lab.resolve("all-findings.csv"),
                                "--format json --trail",
                                lab.resolve("dirdat/ea"),
                                "--instantiation",
                                lab.resolve("instantiation.csv"))
                        .each("/finding"))
                .containsExactly(
                        "inconclusive",
                        "before-instantiation",
                        "missed-by-load",
                        "never-delivered",
                        "already-on-target",
                        "removed-at-source",
                        "inserted-twice",
                        "definition-mismatch",
                        "cascade",
                        "repeat",
                        "unique-conflict",
                        "replayed",
                        "lost-on-target");
        assertThat(Cli.run(
                                "scan",
                                lab.resolve("dirdat/ea"),
                                "--from 7 --xid 2.14.650 --after-csn 3820377 --format row-values")
                        .out())
                .isEqualTo(
                        "ID=9005|DESCRIPTION=full row test|STATUS=UPDATED|UPDATED_AT=2026-10-28:22:31:37.929216000\n");
    }

    @Test
    void aRowIsFollowedThroughAChainOfKeyChanges() {
        Position insert = commit(Edit.insert(table, "ID=1|A=a|N=1"));
        commit(Edit.of(RecordType.KEY_UPDATE, table, "ID=1", "ID=2"));
        commit(Edit.of(RecordType.KEY_UPDATE, table, "ID=2", "ID=3"));
        fail(Edit.updateWithoutBefore(table, "ID=3|N=5"), 1403);
        commit(Edit.of(RecordType.KEY_UPDATE, table, "ID=3", "ID=4"));
        commit(Edit.updateWithoutBefore(table, "ID=4|A=z"));
        commit(Edit.insert(table, "ID=3|A=other|N=0"));
        JsonNode json = explain("--format json").json().get(0);
        assertThat(Stream.of(
                                "/finding",
                                "/history_total",
                                "/later_total",
                                "/change/origin/A",
                                "/conflict_resolution/0/note")
                        .map(pointer -> json.at(pointer).asText()))
                .containsExactly("lost-on-target", "3", "2", insert.toString(), "the before image lacks it");
        assertThat(json.get("latest_row")).isEqualTo(Cli.parse("{\"ID\":\"4\",\"A\":\"z\",\"N\":\"5.00\"}"));
    }

    @ParameterizedTest
    @CsvSource({
        "nothing,lost-on-target,a",
        "gap,inconclusive,''",
        "damage,inconclusive,''",
        "truncate,removed-at-source,''",
        "delete,removed-at-source,''",
        "ddl,lost-on-target,''",
        "contradiction,lost-on-target,''",
        "abandoned,lost-on-target,a"
    })
    void aColumnIsFilledOnlyWhereNothingUnknownCanHaveChangedIt(String between, String finding, String filled)
            throws IOException {
        commit(Edit.insert(table, "ID=1|A=a|N=1"));
        switch (between) {
            case "gap" -> {
                writer.nextFile();
                writer.nextFile();
                Files.delete(folder.resolve("aa000000001"));
            }
            case "damage" -> writer.writeBytes(new byte[30]);
            case "truncate" -> commit(Edit.raw(RecordType.TRUNCATE, table, new byte[0]));
            case "delete" -> commit(Edit.delete(table, "ID=1"));
            case "ddl" -> table = writer.table("S.T", Cli.ID, Cli.text("A"), ColumnDefinition.of("N", 134, 3, 8, 3));
            case "contradiction" -> commit(Edit.update(table, "ID=1|N=7", "ID=1|N=1"));
            case "abandoned" -> {
                writer.write(Edit.delete(table, "ID=1"), true, false);
                writer.restartMarker();
            }
            default -> {}
        }
        fail(Edit.update(table, "ID=1|N=1", "ID=1|N=3.5"), 1403);
        Cli cli = explain("--format json");
        assertThat(cli.each("/finding")).containsExactly(finding);
        assertThat(cli.each("/change/row/A")).containsExactly(filled);
        assertThat(cli.each("/conflict_resolution/0/delta").get(0)).startsWith("2.50");
    }

    @Test
    void aLongHistoryIsBoundedAndKeyColumnsChangeTheKey() {
        IntStream.range(0, 100).forEach(id -> commit(Edit.insert(table, "ID=" + id + "|A=same|N=1")));
        fail(Edit.insert(table, "ID=100|A=same|N=1"), 1);
        assertThat(explain().out()).contains("already-on-target");
        assertThat(explain("--key-columns T=a").out()).contains("inserted-twice", "only the last 20 of 100");
    }

    @Test
    void repairSqlInsertsTheRowAsOfTheCheckpointOnlyIfAbsent() throws IOException, SQLException {
        fail(Edit.update(table, "ID=1|A=a|N=1", "ID=1|N=2"), 1403);
        commit(Edit.update(table, "ID=1|A=a|N=2", "ID=1|N=3"));
        commit(Edit.insert(table, "ID=2|A=b|N=1"));
        fail(Edit.updateWithoutBefore(table, "ID=2|N=2"), 1403);
        fail(Edit.insert(table, "ID=3|A=c|N=1"), 1);
        Position checkpoint = commit(Edit.insert(table, "ID=9|A=c|N=1"));
        commit(Edit.update(table, "ID=1|A=a|N=3", "ID=1|N=4"));
        Path file = folder.resolve("fix.sql");
        assertThat(explain("--repair-sql", file).err()).contains("--applied-through");
        explain("--repair-sql", file, "--applied-through", checkpoint);
        assertThat(file).content().contains("A is only last seen", "-- UPDATE \"T\".\"T\"", "reverse Extract");
        try (Target target = new Target()) {
            target.runScript("CREATE SCHEMA T; CREATE TABLE T.T (ID INT, A VARCHAR2(9), N INT);\n"
                    + Files.readString(file).repeat(2) + "COMMIT;");
            assertThat(target.query("SELECT * FROM T.T")).hasToString("[[1, a, 3]]");
        }
    }

    @Test
    void htmlEscapesDataAndTheSummaryStandsAlone() {
        fail(Edit.insert(table, "ID=1|A=</pre><script>alert(1)</script>|N=1"), 1);
        fail(Edit.updateWithoutBefore(table, "ID=1|N=2"), 1403);
        assertThat(explain("--format html").out())
                .contains("&lt;script&gt;alert(1)", "Earlier changes")
                .doesNotContain("<script>alert");
        assertThat(explain("--summary").out()).contains("1 cascade").doesNotContain("Position:");
        assertThat(explain("--summary --format json").each("/repeated_keys/0/exceptions"))
                .containsExactly("2");
        assertThat(explain("--summary --format json").each("/missing_columns/0/exceptions"))
                .containsExactly("1");
        assertThat(explain("--format csv").out()).hasLineCount(3);
    }
}
