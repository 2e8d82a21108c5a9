package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transcripts of the common jobs, on the real trails. */
class LogdumpTest {
    @TempDir
    Path folder;

    private static Cli session(String commands) {
        return Cli.typing("timeoffset gmt\n" + commands, "logdump", Cli.real());
    }

    private static List<Integer> shown(Cli cli) {
        return Pattern.compile("Len +\\d+ RBA (\\d+)")
                .matcher(cli.out())
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
    }

    @Test
    void aRecordHasTheDocumentedLayoutToTheColumn() throws IOException {
        String page = Files.readString(Cli.shared("LOGDUMP.md"));
        int start = page.indexOf("TokenID x47");
        assertThat(session("HeaderToken on; ghdr on; detail data; ggstoken detail\npos 2126\nn")
                        .out())
                .endsWith(page.substring(start, page.indexOf("```", start)));
    }

    @Test
    void runsAScriptAsPeoplePublishThem() {
        Cli script = Cli.typing(
                "GHDR ON\nDETAIL DATA ON\nGGSTOKEN DETAIL ON\nRECLEN 200\nPOS RBA 2126\nFILTER INCLUDE STRING BOTH /DEN;*/\nFILTER INCLUDE STRING BOTH /DENVER/\nN\nENV\n",
                "logdump",
                "OPEN",
                Cli.real());

        assertThat(script.status()).as(script.out()).isZero();
        assertThat(shown(script)).containsExactly(2126);
        assertThat(script.out().lines())
                .contains(
                        "Reclen set to 200",
                        "Display RecLen      : 200",
                        "Logtrail Filter     : On",
                        "Timeoffset          : LOCAL");
    }

    @Test
    void aDefinitionHasTheDocumentedLegendAndTheLinesThatDefgenWrote() throws IOException {
        String page = Files.readString(Cli.shared("LOGDUMP.md"));
        String printed = session("pos 1414;n 2").out();

        assertThat(printed)
                .contains(
                        page.substring(page.indexOf("*\n 1)Name"), page.indexOf("TDR version")),
                        "Database type: ORACLE",
                        "Record Length: 78")
                .contains(Files.readAllLines(Cli.shared("trails/real/tc.def")).stream()
                        .filter(line -> line.startsWith("CITY "))
                        .map(line -> line.substring(0, line.length() - 1))
                        .toList());
    }

    @Test
    void aRenamedFileBesideALongPrefixIsStillRead() throws IOException {
        Files.copy(Cli.ROOT.resolve("testdata/lab/dirdat/ea000000006"), folder.resolve("sales000000006"));
        Files.copy(Cli.ROOT.resolve("testdata/lab/dirdat/ea000000007"), folder.resolve("restored.trl"));

        assertThat(Cli.run("scan", folder, "--count").out().strip()).isEqualTo("18");
    }

    @Test
    void aLongPrefixIsOneTrailHoweverItIsNamed() throws IOException {
        for (int seqno : new int[] {6, 7}) {
            Files.copy(
                    Cli.ROOT.resolve("testdata/lab/dirdat/ea00000000" + seqno),
                    folder.resolve("sales_200000000" + seqno));
        }
        Path first = folder.resolve("sales_2000000006");

        assertThat(Cli.typing("nexttrail", "logdump", first).out())
                .contains("Current LogTrail is " + folder.resolve("sales_2000000007"));
        assertThat(Stream.of(folder, folder.resolve("sales_2")))
                .allMatch(
                        trail -> Cli.run("scan", trail, "--count").out().strip().equals("18"));
        assertThat(Cli.run("scan", first, "--output", folder.resolve("sales_2000000008"))
                        .err())
                .contains("only ever read");
    }

    @Test
    void inspectAnAbendsRecord() {
        assertThat(session("detail row;pos 0:4,300;n").out())
                .contains("Reading forward from RBA 4300", "Name: QASOURCE.TCUSTORD  (TDR Index: 2)")
                .containsPattern("PRODUCT_AMOUNT +3 +before");
        Cli old = Cli.typing(
                "pos 3107;defs " + Cli.shared("trails/real/tc.def") + ";detail row;n",
                "logdump",
                Cli.shared("trails/real/tc000000"));
        assertThat(old.out()).contains("14000.00");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "pos 4586;sfet|[5272]",
                "pos 4300;n;sfnt|[4300, 5272]",
                "n 2|[0, 1414]",
                "skip 3;rec|[1956]",
                "pos last;n;n|[5480]",
                "pos eof;pos rev;n 2;pos for;n|[5480, 5272, 5272]",
                "pos 1548;pos reverse;n 5|[1414, 0]",
                "pos 4301;sfh;n|[4586, 4845]",
                "pos 4301;sfh prev;n|[4300, 4586]",
                "sft delete|[5272]",
                "sft 134, tcustmer|[5100]",
                "sfts 2015-11-05 18:45:37|[3286]",
                "begin 15-11-05 18:45:39;n|[3286]",
                "sfr 108466|[1956]",
                "sfmd tdr 2|[2264]",
                "sfmd ddr|[1414]",
                "filter inc csn = 7824137921;n 9|[5272, 5480]",
                "filter logcsn 7824137919 >;n|[5272]",
                "filter key CUST_CODE=ANN;n 9|[3600, 5100]",
                "filter string /NEW YORK/;n|[5100]",
                "filter hex 414e4e 8:10;n 9|[3600]",
                "filter int64 1400000;n|[4300]",
                "filter filename *.tcustmer;filter rectype 134;filter match all;n 9|[5100]",
                "filter rba>=5100;filter exclude iotype Delete;n 9|[5100]",
                "filter ggstoken tranid = 7.33.350848;n 9|[3733]",
                "filter transind end;filter off;n;filter on;n|[0, 3106]",
                "filter reclen 53;filter clear;n|[0]",
                "filter starttime 2015-11-05 18:45:39;filter endtime 2015-11-05 18:45:39;filter match all;n|[3286]"
            })
    void movesAndFilters(String commands, String rbas) {
        Cli cli = session(commands);
        assertThat(cli.err()).isEmpty();
        assertThat(shown(cli)).hasToString(rbas);
    }

    @Test
    void countByTableAndFindLargeTransactions() {
        assertThat(session("transhist 1;transreclimit 4;count detail").out())
                .contains(
                        "has 20 records",
                        "Insert                          10",
                        "Metadata Records                 3",
                        "Average of 5 Transactions",
                        "QASOURCE.TCUSTORD\nTotal Data Bytes",
                        "Seq 0, RBA 4300",
                        "    Records/Trans ...          4");
        assertThat(session("count start 2015-11-05 18:45:37, file tcustmer").out())
                .contains("has 4 records");
        assertThat(session("interprettimestamp 211976584185800569;computetimestamp 2005-03-03 04:29:45.800.569")
                        .out())
                .contains("is 2005/03/03 04:29:45.800.569 GMT", "JulianTimestamp 211976584185800569");
    }

    @Test
    void stepOverDamageAndIntoTheNextFile() throws IOException {
        byte[] bytes = Files.readAllBytes(Cli.real());
        Files.write(folder.resolve("tr000000001"), Renumbered.copy(bytes, 1));
        bytes[5272] = 0;
        Cli cli = Cli.typing(
                "pos 5100;n 2\nn\nsfh\nrollover on;n 2\npos 0:1956;n;nt;n",
                "logdump",
                Files.write(folder.resolve("tr000000000"), bytes));
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.out()).contains("Bad record found at RBA 5272");
        assertThat(shown(cli)).containsExactly(5100, 5480, 0, 1414, 1956, 0);
    }

    @Test
    void saveASliceThatScanReadsBackEqual() {
        String save = "pos 0;save " + folder.resolve("slice");
        Cli cli = session("filter filename tcustmer\n" + save + "\n" + save + "\n" + save + " !");
        assertThat(cli.err()).hasLineCount(1).contains("exists");
        for (String field : List.of("/row/CITY", "/csn", "/xid", "/state")) {
            assertThat(Cli.run("scan", folder.resolve("slice"), "--format json").each(field))
                    .isEqualTo(Cli.run("scan", Cli.real(), "--table tcustmer --format json")
                            .each(field));
        }
    }

    @Test
    void errorsEndACommandAndNotTheSession() throws IOException {
        Path script = Files.writeString(folder.resolve("loop"), "obey loop\nobey loop\n");
        Cli cli = session("nxt\ndecrypt on\ncd " + folder + "\nobey " + script + "\nlog to " + Cli.real()
                + "\nlog to out.txt\nn;writelog seen\nquit\nn");
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.out())
                .contains("nearest are NEXT", "DECRYPT is not supported", "nested more than", "only ever read");
        assertThat(shown(cli)).containsExactly(0);
        assertThat(folder.resolve("out.txt")).content().contains("FileHeader", "\nseen\n");
    }
}
