package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkbookTest {
    @TempDir
    Path folder;

    private Path book(Consumer<Workbook> content) throws IOException {
        Path path = Files.createTempFile(folder, "book", ".xlsx");
        try (OutputStream out = Files.newOutputStream(path);
                Workbook book = new Workbook(out, "test", "1.0")) {
            content.accept(book);
        }
        return path;
    }

    /** From column B, as sheets often start. */
    private static Worksheet row(Worksheet sheet, int row, Object... cells) {
        for (int index = 0; index < cells.length; index++) {
            if (cells[index] instanceof Number number) {
                sheet.value(row, index + 1, number);
            } else if (cells[index] instanceof LocalDateTime time) {
                sheet.value(row, index + 1, time);
                sheet.style(row, index + 1).format("dd/mm/yyyy hh:mm").set();
            } else {
                sheet.value(row, index + 1, cells[index].toString());
            }
        }
        return sheet;
    }

    @Test
    void exceptionsAndInstantiationComeFromEverySheetThatHasThem() throws IOException {
        Path exceptions = book(book -> {
            row(book.newWorksheet("SQL"), 0, "select * from exceptions");
            Worksheet first = row(book.newWorksheet("Monday"), 0, "Failures");
            row(first, 2, "ERR_MSG", "SRC_CSN", "TRAIL_SEQNO", "TRAIL_RBA");
            row(first, 3, "ORA-00001: a,\n\"b\"", 7824137914L, 0, 3286, "a remark");
            row(first, 4, "ORA-01403", 12345678901234567L, 0, 5100.0);
            row(row(book.newWorksheet("Tuesday"), 0, "ERR_NUM", "KEY_VALUES"), 1, 1, "CUST_CODE=JANE|NAME=x");
        });
        Path loads = book(book -> row(
                row(book.newWorksheet("A"), 0, "SOURCE_OBJECT_OWNER", "SOURCE_OBJECT_NAME", "INSTANTIATION_SCN"),
                1,
                "QASOURCE",
                "TCUSTMER",
                7824137914L));
        Cli cli = Cli.run("explain", exceptions, "--format json --instantiation", loads, "--trail", Cli.real());
        assertThat(cli.each("/finding")).containsExactly("before-instantiation", "missed-by-load", "inconclusive");
        assertThat(cli.err()).contains("sheet SQL", "sheet Monday, row 5: SRC_CSN", "lost its digits");
    }

    @Test
    void keysKeepTheirDatesAndDigits() throws IOException {
        Path keys = book(book -> {
            row(book.newWorksheet("About"), 0, "Sent on 2026-01-05 by the DBA team");
            Worksheet orders = row(book.newWorksheet("Orders"), 0, "ORDER_DATE", "ORDER_ID");
            row(orders, 1, LocalDateTime.parse("1993-11-03T07:51:35"), 600);
            row(orders, 2, LocalDateTime.parse("1999-01-02T00:00"), 999999999999999L);
            Worksheet codes = row(row(row(book.newWorksheet("Codes"), 0, "CUST_CODE"), 1, 42), 2, 0.1);
            row(codes, 3, " a,b ").style(1, 1).format("0000").set();
        });
        assertThat(Cli.run("scan", Cli.real(), "--format json --keys", keys).each("/rba"))
                .containsExactly("4120", "5272");
        assertThat(Cli.run("scan", Cli.real(), "--unmatched --keys", keys).out().lines())
                .containsExactly(
                        "ORDER_DATE=1999-01-02|ORDER_ID=999999999999999",
                        "CUST_CODE=0042",
                        "CUST_CODE=0.1",
                        "CUST_CODE=a,b");
    }

    private String refusal(Path keys) {
        Cli cli = Cli.run("scan", Cli.real(), "--count --keys", keys);
        assertThat(cli).extracting(Cli::status, Cli::out).containsExactly(2, "");
        return cli.err();
    }

    @Test
    void aKeyThatASheetMayHaveLostIsRefused() throws IOException {
        assertThat(refusal(book(book -> row(row(book.newWorksheet("A"), 0, "ORDER_ID"), 4, 1234567890123450L))))
                .contains("sheet A, row 5", "lost its digits");
        assertThat(refusal(
                        book(book -> row(book.newWorksheet("A"), 0, "ORDER_ID").formula(1, 1, "1+1"))))
                .contains("row 2", "without a value");
        assertThat(refusal(book(book -> {
                    row(row(book.newWorksheet("A"), 0, "CUST_CODE"), 1, "ANN");
                    row(book.newWorksheet("B"), 0, "BILL");
                })))
                .contains("sheet B, row 1", "header");
    }

    @Test
    void otherBinaryFilesAreRefusedByName() throws IOException {
        Path file = folder.resolve("keys.bin");
        assertThat(refusal(Files.write(file, HexFormat.of().parseHex("d0cf11e0a1b11ae1"))))
                .contains(".xls workbook");
        assertThat(refusal(Files.writeString(file, "PK\3\4 cut short"))).contains("not an .xlsx workbook");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
            byte[] megabyte = new byte[1 << 20];
            for (int count = 0; count <= 256; count++) {
                zip.write(megabyte);
            }
        }
        assertThat(refusal(file)).contains("256 MB");
    }
}
