package io.ggtrail.cli.output;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.Token;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.HexFormat;

/** A record's bytes, each run with its RBA and what it is. */
public final class AnnotatedHex {
    private static final int BYTES_PER_LINE = 16;

    /** Each header field's size and name. */
    private static final String[] HEADER_FIELDS = {
        "1 Hdr-Ind",
        "1 Partition",
        "1 UndoFlag",
        "1 BeforeAfter",
        "2 RecLength",
        "1 IOType",
        "1 OrigNode",
        "8 IO time",
        "8 AuditPos",
        "4 AuditRBA",
        "1 TransInd",
        "1 FormatType",
        "3 SyskeyLen, Continued, Incomplete",
        "1 RecCount"
    };

    private final byte[] bytes;
    private final long rba;
    private final StringBuilder text = new StringBuilder();
    private int at;

    private AnnotatedHex(byte[] bytes, long rba) {
        this.bytes = bytes;
        this.rba = rba;
    }

    public static String of(FileHeader header) {
        AnnotatedHex hex = new AnnotatedHex(header.bytes(), 0);
        hex.run(4, "opening token F");
        for (Token group : header.groups()) {
            hex.run(group.size(), "group " + Integer.toHexString(group.id()));
        }
        hex.run(4, "closing token Z");
        return hex.text.toString();
    }

    /** {@code whole} is false for a piece of continued data, in which columns don't start at the start. */
    public static String of(TrailRecord record, boolean whole) {
        AnnotatedHex hex = new AnnotatedHex(record.frame(), record.rba());
        hex.run(4, "opening token G: a record of " + record.length() + " bytes");
        for (Token part : record.parts()) {
            int end = hex.at + part.size();
            hex.run(part.size() - part.length(), "token " + (char) part.id() + ": " + part.length() + " bytes");
            if (part.id() == 'H' && part.length() >= RecordHeader.LENGTH) {
                for (String field : HEADER_FIELDS) {
                    hex.run(field.charAt(0) - '0', "  " + field.substring(2));
                }
                hex.run(end - hex.at, "  table index or name");
            } else if (part.id() == 'D' && whole && record.type().isChange() && part.length() == record.dataLength()) {
                hex.images(record, end);
            } else if (part.id() == 'T' && part.length() > 0) {
                record.ggsTokens()
                        .list()
                        .forEach(token ->
                                hex.run(Math.min(token.size(), end - hex.at), "  " + GgsTokens.name(token.id())));
            }
            hex.run(end - hex.at, "");
        }
        hex.run(4, "closing token Z");
        return hex.text.toString();
    }

    private void images(TrailRecord record, int end) {
        int firstLength = record.firstImageLength();
        if (firstLength < 0 || !Operation.of(record).hasRow()) {
            return;
        }
        run(record.lengthPrefix(), "  length of the before image");
        int firstEnd = at + firstLength;
        columns(record.aimAtFirstImage(new Image.Pointer(), firstLength), record.table(), "before", firstEnd);
        columns(
                record.aimAtLastImage(new Image.Pointer(), firstLength),
                record.table(),
                record.isBeforeImage() ? "before" : "after",
                end);
    }

    private void columns(Image image, Table table, String which, int end) {
        for (Image.Entry entry : image.entries()) {
            String name = entry.index() < table.columns().size()
                    ? table.columns().get(entry.index()).name()
                    : "#" + entry.index();
            run(
                    Image.ENTRY_HEADER,
                    "  " + which + " " + name + ": index, length, "
                            + (entry.bytes().get(0) == 0 ? "not NULL" : "NULL"));
            run(entry.bytes().remaining() - 2, "");
        }
        run(end - at, "  not columns");
    }

    private void run(int length, String label) {
        for (int end = at + length, first = at; at < end; at = Math.min(end, at + BYTES_PER_LINE)) {
            int to = Math.min(end, at + BYTES_PER_LINE);
            String line = "%10d  %-47s  %-16s  %s"
                    .formatted(
                            rba + at,
                            HexFormat.ofDelimiter(" ").formatHex(bytes, at, to),
                            ascii(bytes, at, to),
                            at == first ? Printable.of(label) : "");
            text.append(line.stripTrailing()).append('\n');
        }
    }

    /** Printable ASCII as itself, and a dot for any other byte. */
    public static String ascii(byte[] bytes, int from, int to) {
        StringBuilder characters = new StringBuilder();
        for (int index = from; index < to; index++) {
            characters.append(bytes[index] >= ' ' && bytes[index] <= '~' ? (char) bytes[index] : '.');
        }
        return characters.toString();
    }
}
