package io.ggtrail.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.testdata.simulation.Target;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The findings that are about the record itself, or about other rows than its own. */
class RefusalTest {

    @TempDir
    Path folder;

    private Staging staging;
    private Table customers;
    private Table orders;

    @BeforeEach
    void startATrail() {
        staging = new Staging(folder);
        customers = staging.writer.table(
                "S.CUSTOMERS",
                Cli.ID,
                ColumnDefinition.of("NAME", 64, 0, 5, 0),
                ColumnDefinition.of("CREDIT", 64, 2, 50, 0));
        orders = staging.writer.table("S.ORDERS", Cli.ID, ColumnDefinition.of("CUSTOMER_ID", 64, 2, 50, 0));
    }

    private JsonNode explain(Object... options) {
        List<JsonNode> all = staging.run(
                        "explain",
                        Stream.concat(Stream.of("--format json"), Stream.of(options))
                                .toArray())
                .json();
        return all.get(all.size() - 1);
    }

    private JsonNode explainLog(String log) {
        staging.writer.close();
        return Cli.typing(log, "explain", "--format json --trail", folder.resolve("aa"))
                .json()
                .get(0);
    }

    @Test
    void aMissingParentIsFoundAndPutBack() throws SQLException {
        Position parent = staging.commit(
                Edit.insert(customers, "ID=7|NAME=oak|CREDIT=1"), Edit.insert(customers, "ID=1|NAME=elm|CREDIT=1"));
        staging.commit(Edit.update(customers, "ID=7|NAME=oak|CREDIT=1", "ID=7|CREDIT=2"));
        Position child = staging.fail(2291, Edit.insert(orders, "ID=1|CUSTOMER_ID=7"));
        JsonNode found = explain("--applied-through " + child);

        assertThat(found.get("finding").asText()).isEqualTo("foreign-key");
        assertThat(found.get("explanation").asText())
                .contains(parent + " in S.CUSTOMERS ID=7, which came earlier")
                .doesNotContain("ID=1");
        try (Target target = new Target()) {
            target.runScript("CREATE SCHEMA S; CREATE TABLE S.CUSTOMERS (ID INT, NAME VARCHAR2(5), CREDIT INT);"
                    + found.at("/steps/0/lines")
                            .valueStream()
                            .map(JsonNode::asText)
                            .collect(joining("\n")));
            assertThat(target.query("SELECT * FROM S.CUSTOMERS")).hasToString("[[7, oak, 2]]");
        }
    }

    @Test
    void childrenThatFailedOrComeLaterAreNamed() {
        staging.fail(54, Edit.delete(orders, "ID=1|CUSTOMER_ID=7"));
        Position parent = staging.fail(2292, Edit.delete(customers, "ID=7"), Edit.delete(orders, "ID=2|CUSTOMER_ID=7"));
        JsonNode found = explain("--applied-through " + parent);

        assertThat(found.get("explanation").asText())
                .contains("ID=1, which failed too (exception 1)", "ID=2, which comes later in the same transaction");
        assertThat(found.at("/steps/0/lines/0").asText()).isEqualTo("DBOPTIONS DEFERREFCONST");
    }

    @Test
    void aDeleteBehindItsParentsMayHaveBeenCascaded() {
        List<Position> deletes = staging.writer
                .begin("1", "1", staging.time)
                .commit(Edit.delete(customers, "ID=7"), Edit.delete(orders, "ID=1"), Edit.delete(orders, "ID=2"));
        assertThat(explainLog("ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n1403,0,"
                                + deletes.get(2).rba())
                        .get("notes")
                        .toString())
                .contains("S.CUSTOMERS at " + deletes.get(0), "ON DELETE CASCADE");
    }

    @Test
    void aMismatchNamesItsValueAndTheDdlBeforeIt() {
        staging.commit(Edit.insert(customers, "ID=1|NAME=oak|CREDIT=1"));
        staging.commit(Edit.ddl(customers, "alter table s.customers modify (name varchar2(20))"));
        Position wide = staging.commit(Edit.insert(customers, "ID=2|NAME=mahogany|CREDIT=1"));

        assertThat(explainLog(
                                "ERR_NUM;ERR_MSG;TRAIL_SEQNO;TRAIL_RBA\n12899;ORA-12899: value too large for column S.CUSTOMERS.NAME (actual: 8, maximum: 5);0;"
                                        + wide.rba())
                        .get("explanation")
                        .asText())
                .contains("NAME=mahogany", "allows 5", "modify (name");
        assertThat(staging.run("verify"))
                .matches(cli -> cli.status() == 2)
                .extracting(Cli::out)
                .asString()
                .contains("overlong: the record at " + wide
                        + " (S.CUSTOMERS) has 8 bytes in NAME, whose definition allows 5");
    }

    @Test
    void aBadIndexIsTheFirstRecordWithThatColumn() {
        staging.commit(Edit.updateWithoutBefore(customers, "ID=1|NAME=oak"));
        Position first = staging.commit(Edit.updateWithoutBefore(customers, "ID=1|CREDIT=1"));
        staging.commit(Edit.updateWithoutBefore(customers, "ID=1|CREDIT=2"));
        JsonNode found =
                explainLog("ERROR OGG-01161 Bad column index (2) specified for table S.CUSTOMERS, max columns = 2.");

        assertThat(found.at("/change/rba").asLong()).isEqualTo(first.rba());
        assertThat(found.get("explanation").asText()).contains("index 2 (CREDIT)");
    }

    @ParameterizedTest
    @CsvSource({
        "LINE=1,ID=1|A=b,key-not-logged",
        "LINE=1,ID=1|LINE=<null>|A=b,key-not-logged",
        "LINE=<null>,ID=1|LINE=<null>|A=b,inconclusive"
    })
    void aKeyThatIsAbsentOrNullWhereItHadAValue(String inserted, String updated, String finding) {
        Table lines = staging.writer.table(
                "S.LINES",
                Cli.ID,
                ColumnDefinition.of("LINE", 64, 2, 50, 0).asKey(),
                ColumnDefinition.of("A", 64, 0, 9, 0));
        staging.commit(Edit.insert(lines, "ID=1|" + inserted + "|A=a"));
        staging.fail(1403, Edit.updateWithoutBefore(lines, updated));
        assertThat(staging.findings()).containsExactly(finding);
    }

    @ParameterizedTest
    @CsvSource({
        "-5,ID=7|CREDIT=10,ID=7|CREDIT=15,conflict",
        "5,ID=7|CREDIT=10,ID=7|CREDIT=15,conflict",
        "-5,ID=7|CREDIT=3,ID=7|CREDIT=10,never-delivered",
        "-5,ID=8|CREDIT=10,ID=8|CREDIT=15,never-delivered"
    })
    void aConflictIsAChangeThatTheOtherSiteDidNotKnow(int seconds, String before, String after, String finding) {
        Staging peer = new Staging(folder.resolve("peer"));
        peer.time = peer.time.plusSeconds(seconds);
        peer.commit(Edit.update(
                peer.writer.table("PDB2.S.CUSTOMERS", Cli.ID, ColumnDefinition.of("CREDIT", 64, 2, 50, 0)),
                before,
                after));
        peer.writer.close();
        staging.fail(1403, Edit.update(customers, "ID=7|NAME=oak|CREDIT=10", "ID=7|CREDIT=12"));
        JsonNode found = explain("--peer", folder.resolve("peer/aa"));

        assertThat(found.get("finding").asText()).isEqualTo(finding);
        assertThat(Stream.of("overwrite", "discard", "usemax", "usedelta")
                        .map(rule -> found.at("/conflict_resolution/0/" + rule).asText())
                        .collect(joining(" "))
                        .strip())
                .isEqualTo(finding.equals("conflict") ? "12 15 15 17" : "");
        assertThat(staging.run("explain", "--peer", folder.resolve("peer/aa"))
                        .out()
                        .contains("USEDELTA"))
                .isEqualTo(finding.equals("conflict"));
    }

    @Test
    void anUpdateOfARowThatTheOtherSiteDeletedNeedsTheRuleForAMissingRow() {
        Staging peer = new Staging(folder.resolve("peer"));
        peer.commit(Edit.delete(peer.writer.table("S.CUSTOMERS", Cli.ID), "ID=7"));
        peer.writer.close();
        Position update = staging.fail(1403, Edit.updateWithoutBefore(customers, "ID=7|CREDIT=12"));

        assertThat(explain("--applied-through " + update, "--peer", folder.resolve("peer/aa"))
                        .at("/steps/0")
                        .toString())
                .contains("UPDATEROWMISSING", "lacks columns")
                .doesNotContain("ROWEXISTS");
    }

    @Test
    void damageGivesItsRangeAndTheWayPastItLast() {
        staging.commit(Edit.insert(orders, "ID=1|CUSTOMER_ID=7"));
        Position damage = staging.writer.writeBytes(new byte[40]);
        Position next = staging.commit(Edit.insert(orders, "ID=2|CUSTOMER_ID=7"));
        JsonNode found = explainLog("ERROR OGG-02191 Incompatible record 101 in ./aa000000000, rba " + damage.rba()
                + " when getting trail header.");

        assertThat(found.get("explanation").asText()).contains(damage + " up to " + next);
        assertThat(found.at("/steps/1/lines/0").asText()).endsWith("--csn 101");
        assertThat(found.at("/steps/2/lines/0").asText()).endsWith("EXTSEQNO 0, EXTRBA " + next.rba());
        assertThat(explainLog("ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n1403,0," + damage.rba())
                        .get("finding")
                        .asText())
                .isEqualTo("damaged-trail");
        assertThat(explainLog("ERROR OGG-02191 Incompatible record 101 in ./aa000000000, rba " + next.rba() + ".")
                        .get("explanation")
                        .asText())
                .contains("this copy has an undamaged one");
    }
}
