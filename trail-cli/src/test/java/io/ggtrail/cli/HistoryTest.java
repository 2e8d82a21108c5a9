package io.ggtrail.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
    @TempDir
    Path folder;

    private Staging trail;
    private Table table;

    @BeforeEach
    void start() {
        trail = new Staging(folder);
        table = trail.writer.table("S.T", Cli.ID, Cli.text("A"), Cli.text("B"));
    }

    private JsonNode asOf(int csn, String key) {
        List<JsonNode> rows = trail.run("history", "--table T --format json --key " + key + " --as-of-csn " + csn)
                .json();
        assertThat(rows).hasSize(1);
        return rows.get(0);
    }

    @Test
    void showsOnlyWhatChangedAndFollowsTheRowThroughItsKeys() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.writer.userTokens(Map.of("TK-USER", "SCOTT"));
        trail.commit(Edit.updateWithoutBefore(table, "ID=1|A=x\u001b|B=b"));
        trail.writer.userTokens(Map.of());
        trail.commit(Edit.update(table, "ID=1", "ID=2"));
        trail.commit(Edit.update(table, "ID=2", "ID=3"));
        trail.commit(Edit.insert(table, "ID=2|A=other|B=row"));
        trail.commit(Edit.raw(RecordType.TRUNCATE, table, new byte[0]));

        assertThat(trail.run("history", "--table T --key ID=1 --format json").json().stream()
                        .map(line -> line.get("op").asText() + line.get("changed")))
                .containsExactly(
                        "INSERT[\"ID\",\"A\",\"B\"]",
                        "UPDATE[\"A\"]",
                        "UPDATE[\"ID\"]",
                        "UPDATE[\"ID\"]",
                        "TRUNCATE[]");
        assertThat(trail.run("history", "--table T --key ID=3").out())
                .contains("XID x102", "token TK-USER  SCOTT", "a → x\\x1B", "ID  1 → 2")
                .doesNotContain("other", "b → b");
        assertThat(trail.run("history", "--table T --key A=other --format json").each("/op"))
                .contains("INSERT");
        assertThat(asOf(103, "ID=1").get("note").asText()).contains("gave its row the key ID=2");
        assertThat(asOf(103, "ID=2").get("row").toString()).isEqualTo("{\"ID\":\"2\",\"A\":\"x\\u001B\",\"B\":\"b\"}");
    }

    @Test
    void takesOldValuesFromLaterChangesUntilOneOverwritesThemUnseen() {
        trail.commit(Edit.insert(table, "ID=9|A=a|B=b"));
        trail.commit(Edit.updateWithoutBefore(table, "ID=1|A=new"));
        Position delete = trail.commit(Edit.delete(table, "ID=1|A=new|B=old"));

        JsonNode row = asOf(101, "ID=1");

        assertThat(row.get("row").toString()).isEqualTo("{\"ID\":\"1\",\"B\":\"old\"}");
        assertThat(row.at("/origin/B").asText()).isEqualTo(delete.toString());
        assertThat(row.get("missing").toString()).isEqualTo("[\"A\"]");
    }

    @Test
    void anUpsertTellsNothingOfThePast() {
        trail.commit(Edit.insert(table, "ID=9|A=a|B=b"));
        trail.commit(Edit.of(RecordType.UPSERT, table, null, "ID=1|A=new|B=new"));
        assertThat(asOf(101, "ID=1").get("exists").isNull()).isTrue();
    }

    @Test
    void cannotTellBeforeTheTrailOrOfAKeyThatItNeverHas() {
        trail.commit(Edit.update(table, "ID=1|A=a|B=b", "ID=1|A=x"));

        Cli early = trail.run("history", "--table T --format json --as-of 2025-01-01T00:00Z");
        Cli unseen = trail.run("history", "--table T --format json --as-of-csn 101 --key ID=7");

        assertThat(early.each("/exists")).containsExactly("null");
        assertThat(early.status()).isEqualTo(2);
        assertThat(early.err()).contains("the trail starts after");
        assertThat(asOf(100, "ID=1").at("/row/A").asText()).isEqualTo("a");
        assertThat(unseen.each("/exists")).containsExactly("null");
        assertThat(unseen.status()).isEqualTo(1);
    }

    @Test
    void aValueThatTheSourceChangedWithoutCaptureIsNotKnown() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.update(table, "ID=1|A=unseen|B=b", "ID=1|B=c"));
        assertThat(asOf(101, "ID=1").get("missing").toString()).isEqualTo("[\"A\"]");
    }

    @Test
    void keepsValuesAcrossAnAddedColumnButNotADroppedOne() {
        Table wider = trail.writer.table("S.T", Cli.ID, Cli.text("A"), Cli.text("B"), Cli.text("C"));
        Table narrower = trail.writer.table("S.T", Cli.ID, Cli.text("B"), Cli.text("C"));
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.ddl(table, "alter table s.t add (c varchar2(9))"));
        trail.commit(Edit.insert(wider, "ID=2|A=a|B=b|C=c"));
        trail.commit(Edit.ddl(table, "alter table s.t drop column a"));
        trail.commit(Edit.insert(narrower, "ID=3|B=b|C=c"));

        assertThat(asOf(102, "ID=1").get("row") + " " + asOf(102, "ID=1").get("missing"))
                .isEqualTo("{\"ID\":\"1\",\"A\":\"a\",\"B\":\"b\"} [\"C\"]");
        assertThat(asOf(105, "ID=1").get("row").toString()).isEqualTo("{\"ID\":\"1\"}");
        assertThat(trail.run("history", "--table T --as-of-csn 103 --format csv")
                        .out()
                        .lines())
                .containsExactly(
                        "table,exists,ID,A,B,C", "S.T,true,1,a,b,<missing>", "S.T,true,2,a,b,c", "S.T,false,3,,,");
        assertThat(trail.run("scan", "--format csv").out().lines().map(line -> line.split(",", 8)[7]))
                .containsExactly("ID,A,B,C", "1,a,b,<missing>", "2,a,b,c", "3,<missing>,b,c");
        assertThat(trail.run("scan", "--format csv --to-csn 101").out()).contains("xid,ID,A,B\n");
    }

    @Test
    void carriesValuesToAnUpdateBehindAnAddedColumn() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(Edit.updateWithoutBefore(
                trail.writer.table("S.T", Cli.ID, Cli.text("A"), Cli.text("B"), Cli.text("C")), "ID=1|C=c"));
        assertThat(asOf(102, "ID=1").get("row").toString())
                .isEqualTo("{\"ID\":\"1\",\"A\":\"a\",\"B\":\"b\",\"C\":\"c\"}");
    }

    @Test
    void rebuildsMoreRowsThanMemoryHoldsAndOneRowWithManyChanges() {
        int rows = 30_000;
        String filler = "x".repeat(1500);
        for (int id = 0; id < rows; id++) {
            trail.commit(
                    Edit.insert(table, "ID=" + id + "|A=" + id + "|B=" + filler),
                    Edit.updateWithoutBefore(table, "ID=-1|A=" + id));
        }
        trail.commit(Edit.update(table, "ID=5", "ID=" + rows));

        List<String> lines = trail.run("history", "--table T --format csv --as-of-csn 999999")
                .out()
                .lines()
                .skip(1)
                .map(line -> line.replace(filler, ""))
                .toList();

        assertThat(lines)
                .hasSize(rows + 2)
                .contains(
                        "S.T,true,-1," + (rows - 1) + ",<missing>",
                        "S.T,false,5,,",
                        "S.T,true," + rows + ",5,",
                        "S.T,true,29999,29999,");
    }

    @Test
    void scanWidensToWholeTransactionsAndPutsWhatChangedFirst() {
        trail.commit(Edit.insert(table, "ID=1|A=a|B=b"));
        trail.commit(
                Edit.insert(table, "ID=2|A=a|B=b"),
                Edit.update(table, "ID=1|A=a|B=b", "ID=1|B=c"),
                Edit.insert(table, "ID=3|A=a|B=b"));
        trail.commit(Edit.insert(table, "ID=4|A=a|B=b"));

        assertThat(trail.run("scan", "--op update --whole-transactions --limit 1 --format json")
                        .each("/key/ID"))
                .containsExactly("2", "1", "3");
        assertThat(trail.run("scan", "--key ID=7 --whole-transactions").status())
                .isEqualTo(1);
        assertThat(trail.run("scan", "--csn 101 --csn 103 --format json").each("/key/ID"))
                .containsExactly("1", "4");
        assertThat(trail.run("scan", "--op update").out()).endsWith("UPDATE S.T  ID=1|B=c  was B=b  rest A=a\n");
    }

    @Test
    void readsARealTrail() {
        List<JsonNode> changes =
                Cli.run("scan", Cli.real(), "--op update --format json").json();
        JsonNode update = changes.get(0);
        String key = update.get("key").properties().stream()
                .map(column -> column.getKey() + "=" + column.getValue().asText())
                .collect(joining("|"));

        Cli then = Cli.run(
                "history",
                Cli.real(),
                "--format json --table " + update.get("table").asText(),
                "--key",
                key,
                "--as-of-csn " + (update.get("csn").asLong() - 1));

        assertThat(then.json())
                .singleElement()
                .satisfies(row -> assertThat(row.get("row")).isEqualTo(update.get("before")));
        assertThat(Cli.run("diff", Cli.real(), Cli.real()).status()).isZero();
    }
}
