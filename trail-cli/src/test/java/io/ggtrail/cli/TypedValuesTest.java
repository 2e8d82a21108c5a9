package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedValuesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeTrail() {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.LITTLE)) {
            Table table = writer.table(
                    "APP.T",
                    ColumnDefinition.of("ID", 134, 0, 8, 0).asKey(),
                    Cli.text("S"),
                    ColumnDefinition.of("AT", 192, 0, 40, 0));
            // In Oslo, 25 October 2026 has 25 hours and ends at 23:00 UTC.
            insert(writer, table, "1", "<null>", "2020-01-01 00:30:00 +01:00", "2026-10-24T22:00:00Z");
            insert(writer, table, "2", "<missing>", "2019-12-31 23:45:00 +00:00", "2026-10-25T22:59:59.999999Z");
            insert(writer, table, "3", "NULL", "2019-12-31 20:00:00 -05:00", "2026-10-25T23:00:00Z");
            insert(writer, table, "4", "=N/A", "2021-01-01 00:00:00 +00:00", "2026-10-26T10:00:00Z");
            insert(writer, table, "-9223372036854775807", "N/A", "2021-01-01 00:00:00 +00:00", "2026-10-26T11:00:00Z");
            writer.commit(Edit.insert(table, "ID=6|S=<null>|AT=<null>"));
            writer.commit(Edit.update(
                    table, "ID=7|S=x|AT=2022-01-01 01:00:00 +01:00", "ID=7|S=x|AT=2022-01-01 00:00:00 +00:00"));
        }
    }

    private static void insert(TrailWriter writer, Table table, String id, String text, String at, String committed) {
        writer.begin("100", "1.1." + id, Instant.parse(committed))
                .commit(new Edit(RecordType.INSERT, table, null, Map.of("ID", id, "S", text, "AT", at), new byte[0]));
    }

    private Cli scan(String option, String value) {
        return Cli.run("scan", folder.resolve("aa"), "--format json --zone Europe/Oslo " + option, value);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            value = {
                "--until;2026-10-25;1 2",
                "--until;2026-10-25 00:00;1",
                "--key;S=<null>;6",
                "--key;S='<null>;1",
                "--key;S='<missing>';2",
                "--key;S=NULL;3",
                "--key;S = N/A;-9223372036854775807",
                "--key;S='=N/A';4",
                "--key;-9223372036854775807;-9223372036854775807",
                "--key;AT=2019-12-31T23:30Z;1",
                "--key;AT=2020-1-1 0:30 +1:00;1",
                "--key;AT=1-JAN-2020 02:00 Europe/Oslo;3",
                "--where;S==NULL;3",
                "--where;S='<null>';1",
                "--where;ID=-9223372036854775807;-9223372036854775807",
                "--where;AT=2020-01-01 01:00Z;3",
                "--where;AT<2020-01-01 00:00Z;1 2",
                "--where;ID^=7;1 2 3 4 -9223372036854775807 6",
                "--changed;AT;7"
            })
    void isUnderstood(String option, String value, String ids) {
        Cli cli = scan(option, value);
        assertThat(String.join(" ", cli.each("/row/ID"))).isEqualTo(ids);
        assertThat(cli.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            value = {
                "--where;S=>x;operator",
                "--where;AT>=2026-02-30 00:00Z;2026-02-30",
                "--where;S=<x;operator",
                "--where;S===x;operator",
                "--where;S<=>x;operator",
                "--where;S><null>;no order",
                "--where;S=\"x\";double quotes",
                "--where;S='x' OR S='y';AND and OR",
                "--where;AT=2020-01-01 00:30;has none",
                "--key;AT=2020-01-01 00:30;has none",
                "--key;S==x;operator",
                "--key;S!=x;operator",
                "--key;S=<missing>;not known"
            })
    void isRefused(String option, String value, String reason) {
        Cli cli = scan(option, value);
        assertThat(cli).extracting(Cli::status, Cli::out).containsExactly(2, "");
        assertThat(cli.err()).contains(reason);
    }

    @Test
    void printedRowsReadBackAsKeys() {
        Path trail = folder.resolve("aa");
        String rows = Cli.run("scan", trail, "--format row-values --key 1 --key 2 --key 6")
                .out();
        assertThat(rows).contains("ID=1|S='<null>|", "ID=2|S='<missing>|", "ID=6|S=<null>|");
        assertThat(Cli.typing(rows, "scan", trail, "--format row-values --keys -")
                        .out())
                .isEqualTo(rows);
        assertThat(Cli.run("scan", trail, "--key 1").out()).contains("S='<null>|");
    }

    @Test
    void aDayStartsWhenItsClocksDo() {
        Cli cli = Cli.run("scan", folder.resolve("aa"), "--count --zone America/Santiago --since 2026-09-06");
        assertThat(cli.out()).isEqualTo("7\n");
    }

    @Test
    void aHexadecimalCsnIsItsValueEverywhere() {
        assertThat(Cli.run("scan", Cli.real(), "--count --to-csn 0x1D25ADEBB").out())
                .isEqualTo("7\n");
        assertThat(Cli.run("locate", Cli.real(), "--csn 0x1D25ADEBB").out()).contains("3733");
        assertThat(Cli.typing(
                                "ERR_NUM,TRAIL_SEQNO,TRAIL_RBA\n1,0,3286\n1403,0,5100\n",
                                "explain",
                                "--format json --instantiation 0x1D25ADEBB --trail",
                                Cli.real())
                        .each("/finding"))
                .containsExactly("before-instantiation", "missed-by-load");
        assertThat(Cli.typing("filter ggstoken logcsn > 0x1D25ADEBB; n", "logdump", Cli.real())
                        .out())
                .contains("RBA 3733");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "csn => 5",
                "ggstoken tranid =< 5",
                "ggstoken logcsn 7.8E9",
                "ggstoken logcsn >",
                "key STATE==WA",
                "rba end"
            })
    void theShellAddsNoFilterThatItDoesNotUnderstand(String item) {
        Cli cli = Cli.typing("filter " + item + "\nfilter show\n", "logdump", Cli.real());
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.out()).doesNotContain("Include");
    }
}
