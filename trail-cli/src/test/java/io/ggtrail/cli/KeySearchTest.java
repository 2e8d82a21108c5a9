package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A key that explain accepts at a position, it finds without one. */
class KeySearchTest {
    private static final String HEADER = "SRC_TABLE,ERR_NUM,KEY_VALUES,SRC_CSN,TRAIL_SEQNO,TRAIL_RBA\n";

    @TempDir
    Path folder;

    private final List<Position> positions = new ArrayList<>();

    @BeforeEach
    void writeTrail() {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, ByteOrders.LITTLE)) {
            Table table = writer.table(
                    "APP.T",
                    Cli.ID,
                    ColumnDefinition.of("DAY", 192, 0, 40, 0).asKey(),
                    Cli.text("CODE").asKey(),
                    Cli.text("NOTE"));
            List<Edit> edits = List.of(
                    Edit.delete(table, "ID=1|DAY=1995-12-31 00:00:00|CODE=a|NOTE=one"),
                    Edit.delete(table, "ID=2|DAY=1996-01-01 00:00:00|CODE=<null>|NOTE=two"),
                    Edit.delete(table, "ID=3|DAY=1996-01-02 00:00:00|CODE= c\t|NOTE=three"),
                    Edit.delete(table, "ID=<null>|DAY=1996-01-03 00:00:00|CODE=a|NOTE=four"),
                    Edit.delete(table, "ID=5|DAY=1996-01-04 00:30:00 +01:00|CODE=e\u3000|NOTE=five"),
                    Edit.delete(table, "ID=6|DAY=1996-01-05 00:00:00"),
                    Edit.update(table, "ID=7|DAY=1996-01-06|CODE=g", "ID=8|DAY=1996-01-06|CODE=g"),
                    new Edit(
                            RecordType.DELETE,
                            table,
                            Map.of("ID", "9", "DAY", "1996-01-07", "CODE", "<null>"),
                            null,
                            new byte[0]));
            for (Edit edit : edits) {
                writer.begin("10" + positions.size(), "1.1." + positions.size(), Instant.parse("2026-01-01T00:00:00Z"));
                positions.add(writer.commit(edit).get(0));
            }
        }
    }

    private Cli explain(String rows) {
        return Cli.typing(HEADER + rows, "explain", "--format json --trail", folder.resolve("aa"));
    }

    @ParameterizedTest
    @CsvSource({
        "0,ID=1|DAY=31-DEC-1995|CODE=a",
        "0,id=01.0|day=31.12.1995 00:00|code=a",
        "0,ID=1|DAY=31-DEC-95|CODE=a",
        "0,ID=1|DAY=1995/12/31|NOTE=changed by COLMAP",
        "0,ID=1|RENAMED=x",
        "0,ID=1|DAY=<missing>",
        "0,NOTE=one",
        "1,ID=2|DAY=1996-01-01:00:00:00|CODE=",
        "1,ID=2|CODE=<null>",
        "2,ID= 3 |CODE=c",
        "3,ID=|DAY=3-Jan-1996|CODE=a",
        "4,DAY=1996-01-03T23:30:00Z|CODE=e",
        "4,DAY=3-JAN-1996 18:30 -05:00",
        "5,ID=6|DAY=1996-01-05|CODE=not in the record",
        "6,ID=7|CODE=g",
        "6,ID=8|DAY=6.1.1996",
        "7,ID=9|CODE=<null>"
    })
    void withAndWithoutItsPositionARowHasOneRecord(int change, String key) {
        String rba = Long.toString(positions.get(change).rba());
        String row = ",1403," + key + ",";
        Cli cli = explain(
                "APP.T" + row + ",0," + rba + "\nAPP.T" + row + ",,\n" + row + ",,\n" + row + "10" + change + ",,\n");
        assertThat(cli.each("/position")).containsExactly("verified", "relocated", "relocated", "relocated");
        assertThat(cli.each("/change/rba")).containsOnly(rba);
    }

    @Test
    void aKeyThatCannotBeComparedNeedsACsnToSingleOutARecord() {
        Cli cli = explain("APP.T,1,RENAMED=x,,,\nAPP.T,1403,ID=abc,0x66,,\n");
        assertThat(cli.each("/position")).containsExactly("not-found", "relocated");
        assertThat(cli.each("/candidates/0/rba").get(0))
                .isEqualTo(Long.toString(positions.get(6).rba()));
        assertThat(cli.each("/change/csn").get(1)).isEqualTo("102");
    }

    @Test
    void anEmptyValueIsNullAndNotAnyValue() {
        assertThat(explain("APP.T,1403,ID=|DAY=1995-12-31,,0,"
                                + positions.get(0).rba())
                        .each("/position"))
                .containsExactly("not-found");
    }
}
