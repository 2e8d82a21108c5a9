package io.ggtrail.cli.input;

import io.ggtrail.format.TrailException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Turns an .xlsx workbook's sheets into CSV, so that one set of rules reads both. Only a workbook loads this class. */
final class Workbook {
    /** Empty cells before a row's last one count, since a few bytes can put a cell in column 16,384. */
    private static final int MAX_CELLS = 20_000_000;

    private record Cells(int row, List<String> texts) {}

    private final String name;
    private final Consumer<String> notes;
    private long cellCount;
    private long characters;

    private Workbook(String name, Consumer<String> notes) {
        this.name = name;
        this.notes = notes;
    }

    static List<TextFile> sheets(String name, byte[] bytes, Consumer<String> notes) {
        List<TextFile> sheets;
        try {
            sheets = new Workbook(name, notes).read(bytes);
        } catch (TrailException refused) {
            throw refused;
        } catch (IOException | RuntimeException unreadable) {
            // The library meets a malformed part with any kind of unchecked exception.
            throw new TrailException(name + " is not an .xlsx workbook that can be read (" + unreadable.getMessage()
                    + "); save it again as .xlsx or as CSV");
        }
        if (sheets.isEmpty()) {
            throw new TrailException(name + " has no visible sheet with anything in it");
        }
        return sheets;
    }

    private List<TextFile> read(byte[] bytes) throws IOException {
        requireBoundedSize(bytes);
        List<TextFile> sheets = new ArrayList<>();
        try (ReadableWorkbook book =
                new ReadableWorkbook(new ByteArrayInputStream(bytes), new ReadingOptions(true, false))) {
            for (Sheet sheet : book.getSheets().toList()) {
                if (sheet.getVisibility() != SheetVisibility.VISIBLE) {
                    notes.accept(name + ", sheet " + sheet.getName() + " is hidden, and was not read");
                    continue;
                }
                List<Cells> rows = rows(sheet);
                if (!rows.isEmpty()) {
                    sheets.add(asCsv(sheet.getName(), rows));
                }
            }
        }
        return sheets;
    }

    /** The sizes that a zip file states may be false, so its parts are measured. */
    private void requireBoundedSize(byte[] bytes) throws IOException {
        long left = InputFiles.MAX_BYTES;
        try (ZipFile zip = ZipFile.builder().setByteArray(bytes).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                try (InputStream part = zip.getInputStream(entry)) {
                    left -= IOUtils.skip(part, left + 1);
                }
                if (left < 0) {
                    throw InputFiles.tooLarge(name);
                }
            }
        }
    }

    private List<Cells> rows(Sheet sheet) throws IOException {
        List<Cells> rows = new ArrayList<>();
        boolean anyHidden = false;
        try (Stream<Row> stream = sheet.openStream()) {
            for (Iterator<Row> each = stream.iterator(); each.hasNext(); ) {
                Row row = each.next();
                List<String> texts = texts(row);
                if (!texts.isEmpty()) {
                    rows.add(new Cells(row.getRowNum(), texts));
                    anyHidden |= row.isHidden();
                }
            }
        }
        if (anyHidden) {
            notes.accept(name + ", sheet " + sheet.getName() + " has hidden or filtered rows, which were read too");
        }
        return rows;
    }

    /** Up to the last cell that has something. */
    private List<String> texts(Row row) {
        cellCount += row.getCellCount();
        if (cellCount > MAX_CELLS) {
            throw new TrailException(name + " has more than " + MAX_CELLS + " cells, the limit for a workbook");
        }
        List<String> texts = new ArrayList<>(row.getCellCount());
        for (int index = 0; index < row.getCellCount(); index++) {
            texts.add(row.getOptionalCell(index).map(CellText::of).orElse(""));
            // Any number of cells can share one long text.
            characters += texts.get(index).length();
        }
        if (characters > InputFiles.MAX_BYTES) {
            throw InputFiles.tooLarge(name);
        }
        while (!texts.isEmpty() && texts.get(texts.size() - 1).isEmpty()) {
            texts.remove(texts.size() - 1);
        }
        return texts;
    }

    private TextFile asCsv(String sheet, List<Cells> rows) {
        int margin = Integer.MAX_VALUE;
        int end = 0;
        for (Cells row : rows) {
            margin = Math.min(
                    margin, (int) row.texts.stream().takeWhile(String::isEmpty).count());
            end = Math.max(end, row.texts.size());
        }
        StringBuilder csv = new StringBuilder();
        List<Integer> rowOfLine = new ArrayList<>();
        int previous = 0;
        for (Cells row : rows) {
            List<String> cells = new ArrayList<>(row.texts.subList(margin, row.texts.size()));
            // A header must span the columns that have no heading, too.
            if (rowOfLine.size() < Grid.MAX_LINES_ABOVE) {
                cells.addAll(Collections.nCopies(end - row.texts.size(), ""));
            }
            // An empty row sets a title apart.
            String line = (row.row > previous + 1 ? "\n" : "") + CSVFormat.DEFAULT.format(cells.toArray()) + "\n";
            csv.append(line);
            rowOfLine.addAll(Collections.nCopies((int) line.lines().count(), row.row));
            previous = row.row;
        }
        return new TextFile(name, csv.toString(), new TextFile.Sheet(sheet, end - margin, rowOfLine));
    }
}
