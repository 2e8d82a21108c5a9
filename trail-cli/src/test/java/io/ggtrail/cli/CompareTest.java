package io.ggtrail.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.testdata.simulation.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs on H2, and on the PostgreSQL that .ci/run starts. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class CompareTest {
    @Parameter
    boolean postgres;

    @TempDir
    Path folder;

    private final String schema =
            "S" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits()).toUpperCase(Locale.ROOT);
    private Staging trail;
    private Target h2;
    private Connection connection;
    private String url;

    @BeforeEach
    void connect() throws SQLException {
        trail = new Staging(folder);
        h2 = new Target();
        url = postgres ? System.getenv("GGTRAIL_TEST_POSTGRES") : h2.url();
        Assumptions.assumeTrue(url != null, "skipped: .ci/run starts a PostgreSQL for this test");
        connection =
                DriverManager.getConnection(url, postgres ? "ggtrail" : null, System.getenv("GGTRAIL_TARGET_PASSWORD"));
        execute("CREATE SCHEMA " + schema + "; SET SCHEMA '" + (postgres ? schema.toLowerCase(Locale.ROOT) : schema)
                + "'");
    }

    @AfterEach
    void disconnect() throws SQLException {
        if (connection != null) {
            execute("DROP SCHEMA " + schema + " CASCADE");
            connection.close();
        }
        h2.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private Table table(String name, ColumnDefinition... columns) {
        return trail.writer.table("PDB1.SRC." + name, columns);
    }

    private static ColumnDefinition number(String name) {
        return ColumnDefinition.of(name, 64, 2, 50, 0);
    }

    private String target() {
        return "--map SRC.*=" + schema + ".* --target " + url + (postgres ? " --target-user ggtrail" : "");
    }

    private Cli compare(Position checkpoint, Object... options) {
        return trail.run(
                "compare",
                Stream.concat(
                                Stream.of(
                                        target(),
                                        "--format json --force --applied-through " + checkpoint,
                                        "--repair-sql",
                                        folder.resolve("fix.sql")),
                                Stream.of(options))
                        .toArray());
    }

    private Cli compare() {
        return compare(trail.writer.position());
    }

    private String script() throws IOException {
        return Files.readString(folder.resolve("fix.sql"));
    }

    private void assertRepairs() throws IOException, SQLException {
        if (postgres) {
            execute(script());
        } else {
            h2.runScript(script());
        }
        assertThat(compare()).extracting(Cli::status, Cli::out).containsExactly(0, "");
    }

    private static List<String> kinds(Cli compared) {
        return compared.json().stream()
                .map(line -> line.get("kind").asText() + " "
                        + line.get("key").valueStream().map(JsonNode::asText).collect(joining(",")))
                .toList();
    }

    @Test
    void comparesValuesByTypeAndRepairsEachType() throws IOException, SQLException {
        execute(
                "CREATE TABLE T (CODE CHAR(6), DAY_OF TIMESTAMP(0), N NUMERIC(12, 3), I BIGINT, V VARCHAR(40), P VARCHAR(9), AT_LOCAL TIMESTAMP(3), AT_ZONE TIMESTAMP(6) WITH TIME ZONE, B "
                        + (postgres ? "BYTEA" : "VARBINARY(9)") + ", PRIMARY KEY (CODE, DAY_OF));"
                        + "INSERT INTO T VALUES ('same', '2026-01-02 00:00:00', 1.5, 7, '', 'ab', '2026-01-02 03:04:05.124', '2026-01-02 02:04:05+00:00', NULL),"
                        + " ('wrong', '2026-01-02 00:00:00', 2, 8, 'it''s \\', 'x', '2026-01-02 03:04:06', '2026-01-02 03:04:05+00:00', NULL)");
        Table table = table(
                "T",
                ColumnDefinition.of("CODE", 0, 0, 6, 0).asKey(),
                ColumnDefinition.of("DAY_OF", 192, 0, 19, 0).asKey(),
                number("N"),
                ColumnDefinition.of("I", 134, 3, 8, 2),
                Cli.text("V"),
                ColumnDefinition.of("P", 0, 0, 4, 0),
                ColumnDefinition.of("AT_LOCAL", 192, 0, 29, 0),
                ColumnDefinition.of("AT_ZONE", 192, 0, 26, 0),
                ColumnDefinition.of("B", 64, 4, 9, 0));
        String rest =
                "|DAY_OF=2026-01-02 00:00:00|N=1.50|I=7.00|P=ab  |AT_LOCAL=2026-01-02 03:04:05.123600000|AT_ZONE=2026-01-02 03:04:05 +01:00";
        trail.commit(
                Edit.insert(table, "CODE=same  |V=<null>|B=<null>" + rest),
                Edit.insert(table, "CODE=wrong |V=größe'; --\\\n😀|B=00FF" + rest),
                Edit.insert(table, "CODE=absent|V=R&D|B=27" + rest));

        Cli compared = compare();

        assertThat(kinds(compared))
                .containsExactly("different wrong ,2026-01-02 00:00:00", "missing absent,2026-01-02 00:00:00");
        assertThat(compared.json().get(0).get("columns").fieldNames())
                .toIterable()
                .containsExactly("N", "I", "V", "P", "AT_LOCAL", "AT_ZONE", "B");
        assertThat(compared.status()).isEqualTo(1);
        assertThat(script())
                .startsWith("-- Run this only while the Replicat is stopped")
                .matches("\\p{ASCII}*");
        assertRepairs();
    }

    @Test
    void repairsInAnOrderThatForeignKeysAndUniqueColumnsAllow() throws IOException, SQLException {
        execute(
                "CREATE TABLE DEPT (ID INT PRIMARY KEY, NAME VARCHAR(9)); CREATE TABLE EMP (ID INT PRIMARY KEY, DEPT INT REFERENCES DEPT, BOSS INT REFERENCES EMP, MAIL VARCHAR(9) UNIQUE);"
                        + "INSERT INTO DEPT VALUES (1, 'old'); INSERT INTO EMP VALUES (1, 1, NULL, 'a'), (2, 1, 1, 'b'), (5, NULL, NULL, 'd')");
        Table dept = table("DEPT", Cli.ID, Cli.text("NAME"));
        Table emp = table("EMP", Cli.ID, number("DEPT"), number("BOSS"), Cli.text("MAIL"));
        trail.commit(
                Edit.delete(dept, "ID=1"),
                Edit.delete(emp, "ID=1"),
                Edit.update(emp, "ID=2|DEPT=1|BOSS=1|MAIL=b", "ID=2|DEPT=2|BOSS=3"),
                Edit.insert(emp, "ID=3|DEPT=2|BOSS=4|MAIL=c"),
                Edit.insert(emp, "ID=4|DEPT=2|BOSS=4|MAIL=d"),
                Edit.insert(dept, "ID=2|NAME=new"),
                Edit.delete(emp, "ID=5"));

        assertThat(compare().json()).hasSize(7);
        assertRepairs();
    }

    @Test
    void aMissedKeyChangeLosesNeitherValuesNorChildren() throws IOException, SQLException {
        execute(
                "CREATE TABLE P (ID INT PRIMARY KEY, A VARCHAR(9)); CREATE TABLE KID (P INT REFERENCES P ON DELETE CASCADE ON UPDATE CASCADE); CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9));"
                        + "INSERT INTO P VALUES (1, 'a'); INSERT INTO KID VALUES (1); INSERT INTO T VALUES (1, 'only'), (5, 'five'), (6, 'six')");
        Table table = table("T", Cli.ID, Cli.text("A"));
        trail.commit(
                Edit.update(table("P", Cli.ID, Cli.text("A")), "ID=1|A=a", "ID=2"),
                Edit.update(table, "ID=1", "ID=2"),
                Edit.update(table, "ID=6", "ID=7"),
                Edit.update(table, "ID=5", "ID=6"));

        assertThat(compare().err()).contains("leaves 2 rows unrepaired");
        execute(script().replaceAll("(?m)^(WHENEVER|SET|ALTER) .*", ""));

        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT (SELECT P FROM KID) || (SELECT A FROM T WHERE ID = 2) || (SELECT COUNT(*) FROM T)")) {
            assertThat(rows.next() ? rows.getString(1) : null).isEqualTo("2only3");
        }
    }

    @Test
    void freesAUniqueValueBeforeItIsTakenAndNoticesAMissedTruncate() throws IOException, SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9) UNIQUE); INSERT INTO T VALUES (1, 'a'), (2, 'b'), (98, 'old')");
        Table table = table("T", Cli.ID, Cli.text("A"));
        trail.commit(Edit.raw(RecordType.TRUNCATE, table, new byte[0]));
        trail.commit(Edit.insert(table, "ID=2|A=a"), Edit.insert(table, "ID=1|A=c"));

        assertThat(compare().err()).contains("1 row or more that the trail never names");
        execute("DELETE FROM T WHERE ID = 98");
        assertRepairs();
    }

    @Test
    void aTargetThatKeepsLessOfAValueIsNamedAndNotRepaired() throws SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, N NUMERIC(10, 2)); INSERT INTO T VALUES (1, 1.005); CREATE TABLE D (AT_TIME TIMESTAMP(0) PRIMARY KEY, N INT)");
        trail.commit(
                Edit.insert(table("T", Cli.ID, number("N")), "ID=1|N=1.005"),
                Edit.insert(
                        table("D", ColumnDefinition.of("AT_TIME", 192, 0, 29, 0).asKey(), number("N")),
                        "AT_TIME=2026-01-02 03:04:05.250000000|N=1"));

        assertThat(compare())
                .matches(compared -> compared.out().isEmpty())
                .extracting(Cli::err)
                .asString()
                .contains("keeps 2 decimals", "keeps only a part of the key");
    }

    @Test
    void aStatementLeavesARowAloneThatChangedSinceItWasSeen() throws IOException, SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9), B VARCHAR(9)); INSERT INTO T VALUES (1, 'stale', 'b'), (2, 'extra', 'b')");
        Table table = table("T", Cli.ID, Cli.text("A"), Cli.text("B"));
        trail.commit(
                Edit.insert(table, "ID=1|A=a|B=b"),
                Edit.delete(table, "ID=2"),
                Edit.insert(table, "ID=3|A=a|B=b"),
                Edit.updateWithoutBefore(table, "ID=3|B=c"));
        compare();
        assertThat(script()).contains("Only last seen");

        execute("UPDATE T SET B = 'newer'; INSERT INTO T VALUES (3, 'own', 'row')");
        execute(script().replaceAll("(?m)^(WHENEVER|SET|ALTER) .*", ""));

        assertThat(compare().each("/columns/A/target")).containsExactly("stale", "", "own");
    }

    @Test
    void aRowAsALaterChangeLeavesItIsInFlight() throws SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9)); INSERT INTO T VALUES (1, 'later'), (3, 'again'), (4, 'neither')");
        Table table = table("T", Cli.ID, Cli.text("A"));
        trail.commit(
                Edit.insert(table, "ID=1|A=a"),
                Edit.insert(table, "ID=2|A=a"),
                Edit.delete(table, "ID=3"),
                Edit.insert(table, "ID=4|A=a"));
        Position checkpoint = trail.commit(
                Edit.updateWithoutBefore(table, "ID=1|A=later"),
                Edit.delete(table, "ID=2"),
                Edit.insert(table, "ID=3|A=again"),
                Edit.updateWithoutBefore(table, "ID=4|A=later"),
                Edit.insert(table, "ID=5|A=a"));

        Cli compared = compare(checkpoint);

        assertThat(kinds(compared)).containsExactly("different 4");
        assertThat(compared.err()).contains("3 rows in flight");
    }

    @Test
    void aMappedColumnAndAFilteredTableAreReportedOnceAndNotRepaired() throws IOException, SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9), B VARCHAR(9)); CREATE TABLE F (ID INT PRIMARY KEY, A VARCHAR(9))");
        Table table = table("T", Cli.ID, Cli.text("A"), Cli.text("B"));
        Table filtered = table("F", Cli.ID, Cli.text("A"));
        for (int id = 0; id < 30; id++) {
            trail.commit(Edit.insert(table, "ID=" + id + "|A=secret|B=b"), Edit.insert(filtered, "ID=" + id + "|A=a"));
            execute("INSERT INTO T VALUES (" + id + ", 'masked', '" + (id == 7 ? "stale" : "b") + "')");
        }
        execute("DELETE FROM T WHERE ID = 8");

        Cli compared = compare();

        assertThat(kinds(compared)).containsExactly("different 7", "missing 8");
        assertThat(compared.err())
                .containsOnlyOnce("A differs in 29 of 29 rows")
                .containsOnlyOnce("30 of 30 rows are missing")
                .contains("leaves 1 row unrepaired");
        assertThat(script()).doesNotContain("secret", "INSERT");
        assertThat(compare(trail.writer.position(), "--ignore-column T.A --table T")
                        .err())
                .isEmpty();
        assertThat(compare(trail.writer.position(), "--one-to-one").json()).hasSize(60);
        assertThat(compare(trail.writer.position(), "--ignore-column T.Z").err())
                .contains("no such column");
    }

    @Test
    void namesWhatItLeavesOut() throws SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9), B VARCHAR(9)); INSERT INTO T VALUES (1, 'a', 'anything'); CREATE TABLE P (ID INT, A VARCHAR(9))");
        Table table = table("T", Cli.ID, Cli.text("A"), Cli.text("B"));
        Table partitioned = table("P", Cli.ID, Cli.text("A"));
        trail.commit(
                Edit.updateWithoutBefore(table, "ID=1|A=a"),
                Edit.insert(table("HEAP", Cli.text("A"), Cli.text("B")), "A=a|B=b"),
                Edit.insert(table("ELSEWHERE", Cli.ID, Cli.text("A")), "ID=1|A=a"),
                Edit.insert(partitioned, "ID=1|A=a"));
        trail.commit(Edit.ddl(partitioned, "alter table src.p drop partition p1"));

        Cli compared = compare();

        assertThat(compared.out()).isEmpty();
        assertThat(compared.status()).isEqualTo(2);
        assertThat(compared.err())
                .contains(
                        "B in 1 row",
                        "HEAP is left out: it may have no key",
                        "ELSEWHERE is left out: the target has no table",
                        "1 row of PDB1.SRC.P left out");
    }

    @Test
    void aNullInAKeyFindsEmptyText() throws IOException, SQLException {
        execute(
                "CREATE TABLE T (ID INT, K VARCHAR(9), A VARCHAR(9)); INSERT INTO T VALUES (1, '', 'a'), (2, '', 'stale'), (3, '', 'extra')");
        Table table = table("T", Cli.ID, Cli.text("K").asKey(), Cli.text("A"));
        trail.commit(
                Edit.insert(table, "ID=1|K=<null>|A=a"),
                Edit.insert(table, "ID=2|K=<null>|A=a"),
                Edit.delete(table, "ID=3|K=<null>"));

        assertThat(kinds(compare())).containsExactly("different 2,null", "extra 3,null");
        assertRepairs();
    }

    @Test
    void aValueThatTheTargetWouldRefuseIsNotWritten() throws IOException, SQLException {
        execute(
                "CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(3) NOT NULL, N NUMERIC(3, 1), SEQ INT GENERATED ALWAYS AS IDENTITY); INSERT INTO T (ID, A) VALUES (1, 'a')");
        Table table = table("T", Cli.ID, Cli.text("A"), number("N"), number("SEQ"));
        trail.commit(
                Edit.insert(table, "ID=1|A=a|N=<null>|SEQ=9"),
                Edit.insert(table, "ID=2|A=long|N=1|SEQ=2"),
                Edit.insert(table, "ID=3|A=<null>|N=1|SEQ=3"),
                Edit.insert(table, "ID=4|A=a|N=100|SEQ=4"));

        assertThat(compare().err()).contains("leaves 4 rows unrepaired");
        assertThat(script()).doesNotContain("INSERT", "UPDATE");
    }

    @Test
    void aDomainComparesAsItsTypeAndHiddenRowsAreNotAbsent() throws SQLException {
        Assumptions.assumeTrue(postgres, "these are PostgreSQL's");
        execute(
                "CREATE DOMAIN SECONDS AS TIMESTAMP(0); CREATE TABLE T (ID INT, AT_TIME SECONDS); INSERT INTO T VALUES (1, '2026-01-02 03:04:06')");
        trail.commit(Edit.insert(
                table("T", Cli.ID, ColumnDefinition.of("AT_TIME", 192, 0, 29, 0)),
                "ID=1|AT_TIME=2026-01-02 03:04:05.600000000"));
        assertThat(compare().status()).isZero();

        execute("ALTER TABLE T ENABLE ROW LEVEL SECURITY");
        url += "?options=-c%20role=pg_read_all_data";
        assertThat(compare().err()).contains("row-level security");
    }

    @Test
    void aFailingDatabaseLeavesNoScript() throws SQLException {
        execute(
                "CREATE TABLE U (ID INT, A INT); INSERT INTO U VALUES (1, 0); CREATE TABLE A (ID INT PRIMARY KEY, A INT);"
                        + "CREATE VIEW T AS SELECT ID, "
                        + (postgres ? "CAST(pg_terminate_backend(pg_backend_pid()) AS INT)" : "1 / A")
                        + " AS A FROM U");
        trail.commit(
                Edit.insert(table("A", Cli.ID, number("A")), "ID=1|A=1"),
                Edit.insert(table("T", Cli.ID, number("A")), "ID=1|A=1"));

        Cli compared = compare();

        assertThat(compared.status()).isEqualTo(2);
        assertThat(compared.err()).contains("cannot read the database");
        assertThat(compared.out()).isEmpty();
        assertThat(folder.resolve("fix.sql")).doesNotExist();
    }

    @Test
    void aColumnThatIsNotUsedIsNotRead() throws SQLException {
        Assumptions.assumeTrue(postgres, "H2 works out every column of a view");
        execute(
                "CREATE TABLE U (ID INT, A INT); INSERT INTO U VALUES (1, 0); CREATE VIEW T AS SELECT ID, 1 / A AS A, 1 / A AS OWN FROM U");
        trail.commit(Edit.insert(table("T", Cli.ID, number("A")), "ID=1|A=1"));
        assertThat(compare().err()).contains("division by zero");
        assertThat(compare(trail.writer.position(), "--ignore-column T.A").status())
                .isZero();
    }

    @Test
    void explainSaysWhatTheTargetHolds() throws SQLException {
        execute("CREATE TABLE T (ID INT PRIMARY KEY, A VARCHAR(9)); INSERT INTO T VALUES (2, 'theirs')");
        Table table = table("T", Cli.ID, Cli.text("A"));
        trail.commit(Edit.insert(table, "ID=1|A=a"));
        trail.fail(1403, Edit.update(table, "ID=1|A=a", "ID=1|A=b"));
        trail.fail(1, Edit.insert(table, "ID=2|A=ours"));

        List<JsonNode> explained =
                trail.run("explain", target(), "--format json").json();

        assertThat(explained.get(0).get("target_row").isNull()).isTrue();
        assertThat(explained.get(1).get("target_row").toString()).isEqualTo("{\"ID\":\"2\",\"A\":\"theirs\"}");
        assertThat(explained.get(1).at("/notes/0").asText()).contains("A (trail ours, target theirs)");
    }
}
