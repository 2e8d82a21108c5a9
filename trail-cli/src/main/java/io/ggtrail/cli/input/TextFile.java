package io.ggtrail.cli.input;

import io.ggtrail.format.TrailException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of a file that someone saved or typed, or one sheet of a workbook as CSV.
 *
 * @param name what to call the file in messages
 * @param text all of it, with {@link Undecodable} marks for bytes that are not text
 * @param sheet which sheet it is, or null for a text file
 */
public record TextFile(String name, String text, @Nullable Sheet sheet) {
    /**
     * A sheet of a workbook.
     *
     * @param name its name
     * @param width how many columns it uses
     * @param rowOfLine the row's number for each line of the text; a cell may take several lines
     */
    public record Sheet(String name, int width, List<Integer> rowOfLine) {}

    /** A cell on a line of its own, without the quotes that a spreadsheet puts around one now and then. */
    public static String unquote(String cell) {
        String text = cell.strip();
        boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
        return quoted ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text;
    }

    public List<String> lines() {
        return text.lines().toList();
    }

    /** The file's name, with the sheet's if it is one. */
    public String title() {
        return sheet == null ? name : name + ", sheet " + sheet.name;
    }

    /** A line of the text, from 1, as its author would look for it. */
    public String place(long line) {
        return sheet == null ? "line " + line : "sheet " + sheet.name + ", row " + sheet.rowOfLine.get((int) line - 1);
    }

    public String message(long line, String reason) {
        return name + ", " + place(line) + ": " + reason;
    }

    public TrailException error(long line, String reason) {
        return new TrailException(message(line, reason));
    }
}
