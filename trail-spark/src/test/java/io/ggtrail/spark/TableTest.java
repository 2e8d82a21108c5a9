package io.ggtrail.spark;

import static io.ggtrail.spark.LocalSpark.lines;
import static io.ggtrail.spark.LocalSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading one table, with its own columns. */
class TableTest {
    private static final ColumnDefinition ID =
            ColumnDefinition.of("ID", 64, 2, 50, 0).asKey();
    private static final ColumnDefinition NAME = ColumnDefinition.of("NAME", 64, 0, 50, 0);
    private static final Instant TIME = Instant.parse("2026-05-04T10:07:30Z");

    @TempDir
    Path folder;

    private TrailWriter writer;
    private int csn = 100;

    @BeforeEach
    void startATrail() {
        writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.BIG);
    }

    private TrailWriter begin() {
        return writer.begin(Integer.toString(++csn), "x" + csn, TIME);
    }

    private Dataset<Row> load(DataFrameReader reader) {
        writer.close();
        return reader.option("table", "s.t").load(folder.resolve("aa").toString());
    }

    @Test
    void typesColumnsWithoutLosingADigitAndKeepsThemInParquet() {
        Table table = writer.table(
                "S.T",
                ID,
                ColumnDefinition.of("COUNT", 134, 3, 8, 0),
                ColumnDefinition.of("PRICE", 134, 3, 8, 2),
                ColumnDefinition.of("DAY", 192, 0, 19, 0),
                ColumnDefinition.of("SEEN", 192, 0, 29, 0),
                ColumnDefinition.of("RAW", 64, 4, 9, 0));
        begin().commit(Edit.insert(
                table,
                "ID=123456789012345678901234567890.5|COUNT=-9223372036854775808|PRICE=92233720368547758.07"
                        + "|DAY=1492-10-12 02:00:00|SEEN=2026-01-02 03:04:05.123456789|RAW=00FF"));
        String parquet = folder.resolve("parquet").toString();

        load(read()).write().parquet(parquet);

        Dataset<Row> rows = LocalSpark.session().read().parquet(parquet);
        assertThat(rows.schema().catalogString())
                .startsWith(
                        "struct<ID:string,COUNT:bigint,PRICE:decimal(20,2),DAY:timestamp_ntz,SEEN:string,RAW:binary,_seqno:bigint");
        assertThat(lines(rows.selectExpr("ID", "COUNT", "PRICE", "DAY", "SEEN", "hex(RAW)", "_op", "_csn")))
                .containsExactly("123456789012345678901234567890.5|-9223372036854775808|92233720368547758.07"
                        + "|1492-10-12T02:00|2026-01-02 03:04:05.123456789|00FF|INSERT|101");
    }

    @Test
    void aValueThatDoesNotFitTheUsersSchemaIsAnErrorWithItsPlace() {
        Table table = writer.table("S.T", ID, NAME);
        begin().commit(Edit.insert(table, "ID=1.5|NAME=a"));
        long rba = begin().commit(Edit.insert(table, "ID=2.25|NAME=b")).get(0).rba();

        assertThat(lines(load(read().schema("ID decimal(5,2)")).select("ID"))).containsExactly("1.50", "2.25");
        assertThatThrownBy(() -> load(read().schema("ID decimal(5,1)")).collectAsList())
                .hasMessageContainingAll("file 0 at RBA " + rba, "'2.25' does not fit decimal(5,1)");
        assertThat(lines(load(read().schema("ID decimal(5,1)").option("mode", "permissive"))
                        .selectExpr("ID", "NAME", "_problem IS NULL")))
                .containsExactly("1.5|a|true", "null|b|false");
        assertThat(lines(load(read().schema("ID int").option("mode", "permissive"))
                        .where("_problem IS NOT NULL")
                        .selectExpr("array_join(_missing, ',')")))
                .containsExactly("ID", "ID");
    }

    @Test
    void nullAndMissingStayApartAcrossAChangeOfColumns() {
        begin().commit(Edit.insert(writer.table("S.T", ID, NAME), "ID=1|NAME=<null>"));
        writer.nextFile();
        Table wider = writer.table("S.T", ID, NAME, ColumnDefinition.of("CITY", 64, 0, 50, 0));
        begin().commit(Edit.updateWithoutBefore(wider, "ID=1|CITY=Oslo"));

        assertThat(lines(load(read()).selectExpr("ID", "NAME", "CITY", "array_join(_missing, ',')")))
                .containsExactly("1|null|null|CITY", "1|null|Oslo|NAME");
    }

    @Test
    void givesATransactionThatCrossesFilesOnceAndOnlyIfItCommitted() {
        Table table = writer.table("S.T", ID, NAME);
        begin().write(Edit.insert(table, "ID=1|NAME=a"), true, false);
        writer.nextFile();
        writer.write(Edit.insert(table, "ID=2|NAME=b"), false, false);
        writer.nextFile();
        writer.write(Edit.insert(table, "ID=3|NAME=c"), false, true);
        begin().write(Edit.insert(table, "ID=4|NAME=abandoned"), true, false);
        writer.nextFile();
        writer.restartMarker();
        begin().write(Edit.insert(table, "ID=5|NAME=open"), true, false);

        Dataset<Row> rows = load(read());

        assertThat(rows.rdd().getNumPartitions()).isGreaterThan(1);
        assertThat(lines(rows.select("ID", "_seqno", "_csn"))).containsExactly("1|0|101", "2|1|101", "3|2|101");
        assertThat(rows.count()).isEqualTo(3);
        assertThat(load(read().option("to", 0)).count()).isEqualTo(3);
        assertThat(load(read().option("from", 1)).count()).isZero();
    }

    @Test
    void pushesAKeyDownInEachSpelling() {
        Table table = writer.table("S.T", ID, NAME);
        begin().commit(
                        Edit.insert(table, "ID=5|NAME=a"),
                        Edit.insert(table, "ID=6|NAME=b"),
                        Edit.update(table, "ID=6|NAME=b", "ID=7"));

        for (String filter : new String[] {"ID = '7'", "ID = 7", "ID IN (7, 8)"}) {
            Dataset<Row> query = load(read()).where(filter);
            assertThat(query.queryExecution().executedPlan().toString())
                    .as(filter)
                    .contains("PushedFilters: [ID ");
            assertThat(lines(query.select("_op", "NAME"))).containsExactly("UPDATE|b");
        }
    }

    @Test
    void refusesWhatWouldQuietlyGiveOtherRows() {
        begin().commit(
                        Edit.insert(writer.table("S.T", ID), "ID=1"),
                        Edit.insert(writer.table("S.OWN", ID, ColumnDefinition.of("_OP", 64, 0, 9, 0)), "ID=1|_OP=a"));

        for (String key : new String[] {"IDD=1", "ID=1,ID=2"}) {
            assertThatThrownBy(() -> load(read().option("keys", key)))
                    .hasMessageContaining("fits no definition of S.T");
        }
        assertThatThrownBy(() -> load(read().option("key", "ID=1"))).hasMessageContaining("no option key;");
        assertThatThrownBy(() -> read().option("table", "OWN").load(folder + "/aa*"))
                .hasMessageContaining("named like _op");
    }

    @Test
    void namesTheMissingFileThatTookATransactionsEnd() throws IOException {
        Table table = writer.table("S.T", ID, NAME);
        begin().write(Edit.insert(table, "ID=1|NAME=a"), true, false);
        writer.nextFile();
        writer.write(Edit.insert(table, "ID=2|NAME=b"), false, true);
        writer.nextFile();
        begin().commit(Edit.insert(table, "ID=3|NAME=c"));
        Files.delete(folder.resolve("aa000000001"));

        assertThatThrownBy(() -> load(read()).count()).hasMessageContaining("missing");
    }

    @Test
    void refusesANameThatFitsNoTableOrSeveral() {
        begin().commit(Edit.insert(writer.table("A.S.T", ID), "ID=1"), Edit.insert(writer.table("B.S.T", ID), "ID=1"));

        assertThatThrownBy(() -> load(read())).hasMessageContaining("matches [A.S.T, B.S.T]");
        assertThatThrownBy(() -> read().option("table", "NONE").load(folder.toString()))
                .hasMessageContaining("no definition of a table NONE");
    }
}
