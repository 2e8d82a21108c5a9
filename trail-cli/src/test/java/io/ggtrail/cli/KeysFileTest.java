package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeysFileTest {
    private static Cli scan(String keys, String options) {
        return Cli.typing(keys, "scan", Cli.real(), "--keys - " + options);
    }

    @Test
    void aValueThatIsAColumnsNameDropsNoLineAboveIt() throws IOException {
        Path folder = Cli.shared("cases/key-that-is-a-column-name");
        Cli cli = Cli.run("scan", folder.resolve("ya"), "--count --keys", folder.resolve("keys.txt"));
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains("line 1", "line 3");
        String values = Files.readString(folder.resolve("keys.txt"));
        for (String header : List.of("NAME\n", "NAME\n------\n")) {
            assertThat(Cli.typing(header + values, "scan", folder.resolve("ya"), "--count --keys -")
                            .out())
                    .isEqualTo("4\n");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CUST_CODE=ANN\nCUST_CODE=ZED\n\n2 rows selected.\n",
                "ANN\nZED\n(2 rows)\n",
                "'ANN',\n'ZED'\n",
                "ANN,\nZED,\n",
                "CUST_CODE\n'ANN'\n'ZED'\n",
                "\uFEFFZED\n\uFEFFANN\n",
                "SQL> select code from t;\nANN\nZED\n\n2 rows selected.\n",
                "Rows to check\nCUST_CODE = ANN\nCUST_CODE = ZED\n",
                "KEY_VALUES\nCUST_CODE=ANN\nCUST_CODE=ZED\n",
                "Rows to check\nCUST_CODE\nANN\nZED\n",
                "Monday\nCUST_CODE,Remarks\nANN,x\nCUST_CODE,Remarks\nZED,\n2 rows selected.,\n",
                "CUST_CODE\n---------\nANN\n\nCUST_CODE\n---------\nZED\n"
            })
    void titlesAndFootersAreNoKeys(String keys) {
        assertThat(scan(keys, "--format json").each("/rba")).containsExactly("3600", "5100");
        Cli unmatched = scan(keys, "--unmatched");
        assertThat(unmatched.out()).endsWith("ZED\n").hasLineCount(1);
        assertThat(unmatched.err()).doesNotContain("footer");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            value = {
                "CUST_COD/ANN/BILL@1",
                "CITTY/DENVER@1",
                "Towns to check//CTIY/DENVER@3",
                "CUST/----/ANN@1",
                "CUST_CODE ANN/CUST_CODE=BILL/CUST_CODE=DAVE@1",
                "CUST_CODE:ANN/CUST_CODE=BILL@1",
                "ANN/CUST_CODE=BILL/CUST_CODE=DAVE@1",
                "CUST_CODE=BILL/CUST_CODE=DAVE/ANN@3",
                "CUST_CODE==ANN@1",
                "CUST_CODE,CUST_CODE/ANN,BILL@1",
                "CUST_CODE=BILL,ORDER_ID=765@1",
                "CUST_CODE=BILL|ORDER_ID 765@1",
                "CUST_CODE=ANN/CUST_CODE/BILL@1",
                "A/B/C/D/E/F/G/H/I/J/K/L/CUST_CODE=ANN@13",
                "BILL,765/CUST_CODE,ORDER_ID/DAVE,600@1",
                "CUST_CODE,Remarks/ANN,/,BILL@3",
                "CUST_CODE=<missing>@1",
                "CUST_CODE CITY/--------- ----/ANN/BILL@3"
            })
    void aLineInDoubtIsNamed(String lines, int line) {
        Cli cli = scan(lines.replace('/', '\n'), "--count");
        assertThat(cli).extracting(Cli::status, Cli::out).containsExactly(2, "");
        assertThat(cli.err()).contains("line " + line + ":");
    }

    @ParameterizedTest
    @CsvSource({"CODE|oak,late,0", "elm|oak,early late,0", "COED|oak,'',2"})
    void aFirstLineIsJudgedByTablesFarIntoTheTrail(String lines, String found, int status, @TempDir Path folder) {
        Staging trail = new Staging(folder);
        Table early = trail.writer.table("S.EARLY", Cli.text("TREE").asKey(), Cli.text("NOTE"));
        Table late = trail.writer.table("S.LATE", Cli.text("CODE").asKey(), Cli.text("NOTE"));
        trail.commit(Edit.insert(early, "TREE=oak|NOTE=early"));
        for (int row = 0; row < 300; row++) {
            trail.commit(Edit.insert(early, "TREE=t" + row + "|NOTE=other"));
        }
        trail.commit(Edit.insert(late, "CODE=oak|NOTE=late"));
        trail.writer.close();

        Cli cli = Cli.typing(lines.replace('|', '\n'), "scan", trail.folder, "--format json --keys -");

        assertThat(String.join(" ", cli.each("/row/NOTE"))).isEqualTo(found);
        assertThat(cli.status()).isEqualTo(status);
    }

    @Test
    void valuesThatOnlyResembleSyntaxAreKeys() {
        String keys = "JANE\nQUJD==\n3 rows\nQUI=\n";
        assertThat(scan(keys, "--unmatched").out()).isEqualTo("QUJD==\n3 rows\nQUI=\n");
    }

    @Test
    void aFooterThatCountsOtherRowsIsNoted() {
        assertThat(scan("ANN\n\n3 rows selected.\n", "--count").err()).contains("line 3", "counts 3 rows");
    }
}
