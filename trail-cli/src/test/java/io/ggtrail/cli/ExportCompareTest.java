package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportCompareTest {
    @TempDir
    Path folder;

    private Cli compare(String export, Object... options) throws IOException {
        Staging trail = new Staging(folder);
        Table table = trail.writer.table(
                "S.T",
                Cli.ID,
                Cli.text("NAME"),
                ColumnDefinition.of("PRICE", 134, 3, 8, 2),
                ColumnDefinition.of("SEEN", 192, 0, 29, 0));
        trail.commit(
                Edit.insert(table, "ID=1|NAME=a b|PRICE=1234.50|SEEN=2026-03-04 15:06:07.250000000"),
                Edit.insert(table, "ID=2|NAME=<null>|PRICE=2.00|SEEN=<null>"),
                Edit.insert(table, "ID=3|NAME=c|PRICE=3.00|SEEN=<null>"),
                Edit.delete(table, "ID=4"));
        return trail.run(
                "compare",
                Stream.concat(
                                Stream.of(
                                        "--format json --applied-through " + trail.writer.position(),
                                        "--target-csv",
                                        Files.writeString(folder.resolve("t.csv"), export)),
                                Stream.of(options))
                        .toArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ID,NAME,PRICE,SEEN\n1,a b,1234.5,2026-03-04 15:06:07.25\n2,,9,\n4,d,4,\n5,untouched,5,\n",
                "\uFEFFExport of T\r\n\r\nseen;price;name;id;other\r\n04.03.2026 15:06:07;1.234,50;a b;1;x\r\n;9,00;(null);2;x\r\n\r\n;4;d;4;x\r\n\r\n3 rows selected.\r\n",
                "\"ID\", \"NAME\", \"PRICE\", \"SEEN\"\n1, \"a b\", \"1,234.50\", 04-MAR-2026 03.06.07.250 PM\n2, NULL, 9, NULL\n4, d, 4, NULL\n",
                " id | name | price   | seen\n----+------+---------+------------------------\n  1 | a b  | 1234.50 | 2026-03-04 15:06:07.25\n  2 |      |    9.00 |\n  4 | d    |    4.00 |\n(3 rows)\n"
            })
    void readsAnExportHoweverItWasSaved(String export) throws IOException {
        Cli compared = compare(export);
        assertThat(compared.json().stream()
                        .map(line -> line.get("kind").asText()
                                + line.at("/key/ID").asText()
                                + line.get("columns").properties().stream()
                                        .map(Map.Entry::getKey)
                                        .toList()))
                .containsExactly("different2[PRICE]", "missing3[]", "extra4[]");
        assertThat(compared.status()).as(compared.err()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1234.5,04-MAR-26",
                "1234.5,2026-03-04",
                "1234.5,03/04/2026 15:06:07",
                "1.2E+03,2026-03-04 15:06:07",
                "\"1,234\",2026-03-04 15:06:07"
            })
    void aValueThatLostAPartIsNeitherRightNorWrong(String cells) throws IOException {
        Cli compared = compare("ID,NAME,PRICE,SEEN\n1,a b," + cells + "\n2,,2,\n3,c,3,\n");
        assertThat(compared.out()).isEmpty();
        assertThat(compared.err()).contains("is left out in 1 row");
        assertThat(compared.status()).isEqualTo(2);
    }

    @Test
    void blanksAreDataAndTheRepairIsInTheDialectThatIsAskedFor() throws IOException {
        Path script = folder.resolve("fix.sql");
        assertThat(compare(
                                "ID,NAME,PRICE,SEEN\n1, a b,1234.5,2026-03-04 15:06:07\n2,,2,\n3,c,3,\n",
                                "--dialect postgresql --repair-sql",
                                script)
                        .each("/columns/NAME/target"))
                .containsExactly(" a b");
        assertThat(script)
                .content()
                .contains("UPDATE \"s\".\"t\" SET \"name\" = 'a b' WHERE \"id\" = '1' AND \"name\" = ' a b'");
    }

    @Test
    void aColumnsOtherCellsTellHowToReadOne() throws IOException {
        assertThat(compare(
                                "ID,NAME,PRICE,SEEN\n1,a b  ,1234.5,2026-03-04 15:06:07\n2,,2,\n3,c    ,3,\n9,other,9,2026-03-04 15:06:07.123\n")
                        .json())
                .singleElement()
                .satisfies(row ->
                        assertThat(row.get("columns").fieldNames()).toIterable().containsExactly("SEEN"));
        assertThat(compare("ID;NAME;PRICE;SEEN\n1;a b;1.234,50;2026-03-04 15:06:07\n2;;2.000;\n3;c;3;\n")
                        .err())
                .contains("'2.000' reads in two ways");
    }

    @Test
    void aPlusAtTheEndOfAValueDoesNotContinueIt() throws IOException {
        assertThat(compare(" id | name \n----+------\n  1 | AB+\n  2 | \n  3 | c\n")
                        .each("/columns/NAME/target"))
                .containsExactly("AB+");
    }

    @Test
    void refusesAnExportWithoutTheKeyOrWithABrokenRow() throws IOException {
        assertThat(compare("NAME,PRICE\na,1\n").err()).contains("no header that names the key of S.T: ID");
        assertThat(compare("ID,NAME\n1,a\n2,b,c\n").err()).contains("line 3: it has 3 cells");
        assertThat(compare("ID,NAME,PRICE\n1,a,1\n2,b").err()).contains("may be cut off");
        assertThat(compare("ID,NAME\n1,a\n\n3 rows selected.\n").err())
                .contains("says that it has 3 rows, and holds 1");
    }
}
