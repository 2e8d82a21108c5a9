package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.output.AnnotatedHex;
import io.ggtrail.cli.output.ChangeText;
import io.ggtrail.format.Token;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.HeaderField;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Image;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints records in Logdump's layout, as far as the switches ask. */
final class Display {
    /** How much of something to print. DATA and DETAIL are one level under two names. */
    enum Level {
        OFF,
        ON,
        DETAIL
    }

    /** What can be switched on. */
    enum Switch {
        GHDR,
        DETAIL,
        HEADERTOKEN,
        GGSTOKEN,
        USERTOKEN,
        FILEHEADER
    }

    private static final int BYTES_PER_LINE = 20;

    final Map<Switch, Level> levels = new EnumMap<>(Switch.class);
    boolean rebuiltRow;
    long dumpLength = 140;

    private final Screen screen;
    private final Clock clock;

    Display(Screen screen, Clock clock) {
        this.screen = screen;
        this.clock = clock;
    }

    Level level(Switch which) {
        return levels.getOrDefault(which, Level.OFF);
    }

    private boolean isOn(Switch which) {
        return level(which) != Level.OFF;
    }

    /** Null is the file's header. */
    void show(OpenFile file, @Nullable TrailRecord record) {
        if (record == null) {
            showFileHeader(requireNonNull(file.header));
            return;
        }
        if (isOn(Switch.HEADERTOKEN)) {
            headerTokens(record);
        }
        if (isOn(Switch.GHDR)) {
            header(record);
        }
        screen.line("");
        boolean metadata = record.type() == RecordType.METADATA;
        screen.line(
                metadata ? "%s %-20s Len %d RBA %d" : "%s %-20s Len %5d RBA %d",
                clock.format(record.time()),
                label(record.ioType()),
                record.dataLength(),
                record.rba());
        if (metadata) {
            MetadataLayout.print(record, file.header, screen);
        } else {
            body(record);
        }
        tokens(record);
        ChangeCursor change = rebuiltRow ? file.changeOf(record) : null;
        if (change != null) {
            screen.block("\n" + ChangeText.of(Row.of(Change.of(change)), clock.times()));
        }
    }

    static String label(int ioType) {
        RecordType type = RecordType.of(ioType);
        return type == RecordType.UNKNOWN ? "Type" + ioType : type.label();
    }

    private void showFileHeader(FileHeader header) {
        byte[] bytes = header.bytes();
        screen.line("");
        screen.line(
                "%s %-20s Len %5d RBA 0",
                clock.format(header.creationTime().orElse(TrailTime.of(Instant.EPOCH))),
                "FileHeader",
                bytes.length - 8);
        screen.line("Name: *FileHeader*");
        dump(bytes, 4, (int) Math.min(bytes.length - 4, 4 + dumpLength));
        String group = "";
        for (HeaderField field : isOn(Switch.FILEHEADER) ? header.fields() : List.<HeaderField>of()) {
            if (!field.group().equals(group)) {
                group = field.group();
                screen.block("\nGroup " + group + "\n");
            }
            token(field.token(), field.name());
            if (level(Switch.FILEHEADER) == Level.DETAIL && field.value() != null) {
                field.value().lines().forEach(line -> screen.line(" " + line));
            }
        }
    }

    private void headerTokens(TrailRecord record) {
        int info = record.frame()[1] & 0xff;
        token('G', "Record Header", info, record.length());
        for (Token part : record.parts()) {
            token(
                    part,
                    switch (part.id()) {
                        case 'H' -> "GHDR";
                        case 'D' -> "Data";
                        case 'T' -> "GGS Tokens";
                        case 'U' -> "User Tokens";
                        default -> "Unknown";
                    });
            if (level(Switch.HEADERTOKEN) == Level.DETAIL && part.id() == 'H') {
                dump(part.payload(), 0, part.length());
            }
        }
        token('Z', "Record Trailer", info, record.length());
    }

    private void token(Token token, String name) {
        token(token.id(), name, token.info(), token.length());
    }

    private void token(int id, String name, int info, int length) {
        screen.line("TokenID x%02x '%s' %-16s Info x%02x  Length %4d", id, character(id), name, info, length);
    }

    private void header(TrailRecord record) {
        RecordHeader header = record.header();
        int continuation = header.continuation();
        screen.line("_".repeat(67));
        pair(flag("Hdr-Ind", 'E'), flag("Partition", header.partition()));
        pair(flag("UndoFlag", header.undoFlag()), flag("BeforeAfter", record.frame()[11] & 0xff));
        pair(
                "RecLength  : %5d  (x%04x)".formatted(record.dataLength(), record.dataLength()),
                "IO Time    : " + clock.format(header.time()));
        pair(
                field("IOType", header.ioType(), header.ioType()),
                field("OrigNode", header.origNode(), header.origNode()));
        pair(flag("TransInd", header.transInd()), flag("FormatType", header.formatType()));
        pair(field("SyskeyLen", continuation >> 16, continuation >> 16), flag("Incomplete", continuation & 0xff));
        pair(
                record.type() == RecordType.METADATA
                        ? "DDR/TDR index:   (%03d, %03d)".formatted(header.auditRba() >> 16, header.auditRba() & 0xffff)
                        : "AuditRBA   : %10d".formatted(header.auditRba()),
                "AuditPos   : " + header.auditPos());
        pair(
                field("Continued", record.isContinued() ? "Y" : "N", continuation >> 8 & 0xff),
                field("RecCount", header.recCount(), header.recCount()));
    }

    private void pair(String left, String right) {
        screen.line("%-29s %s", left, right);
    }

    private static String flag(String name, int value) {
        return field(name, character(value), value);
    }

    private static String field(String name, Object shown, int value) {
        return "%-11s: %5s  (x%02x)".formatted(name, shown, value);
    }

    private static String character(int value) {
        return AnnotatedHex.ascii(new byte[] {(byte) value}, 0, 1);
    }

    private void body(TrailRecord record) {
        screen.line("Name: " + record.table().name()
                + (record.tableIndex() < 0 ? "" : "  (TDR Index: " + record.tableIndex() + ")"));
        screen.line(
                "%-58sPartition x%02x   G  %s",
                record.isBeforeImage() ? "Before Image:" : "After  Image:",
                record.partition(),
                "bmes?".charAt(Math.min(4, record.transInd())));
        byte[] data = record.data();
        dump(data, 0, (int) Math.min(data.length, dumpLength));
        int firstLength = record.firstImageLength();
        if (!isOn(Switch.DETAIL)
                || !record.type().isChange()
                || !Operation.of(record).hasRow()
                || firstLength < 0) {
            return;
        }
        int prefix = record.lengthPrefix();
        if (prefix == 0) {
            columns(
                    record.aimAtLastImage(new Image.Pointer(), 0),
                    "Column %2$d (0x%2$04x), Length %3$d (0x%3$04x).",
                    "");
            return;
        }
        boolean key = record.type() == RecordType.KEY_UPDATE || record.type() == RecordType.KEY_UPDATE_32;
        String layout = "%s %5d (x%2$04x), Len %5d (x%3$04x)";
        screen.line("Before Image          Len %5d (x%1$08x)", prefix + firstLength);
        screen.line("%s %5d (x%2$08x)", key ? "KeyLen" : "BeforeColumnLen", firstLength);
        columns(record.aimAtFirstImage(new Image.Pointer(), firstLength), layout, key ? "KeyCol" : "Column");
        screen.line("");
        screen.line("After Image           Len %5d (x%1$08x)", data.length - prefix - firstLength);
        columns(record.aimAtLastImage(new Image.Pointer(), firstLength), layout, "Column");
    }

    private void columns(Image image, String layout, String label) {
        int tiled = 0;
        for (Image.Entry entry : image.entries()) {
            byte[] bytes = new byte[entry.bytes().remaining()];
            entry.bytes().get(0, bytes);
            screen.line(layout, label, entry.index(), bytes.length);
            if (level(Switch.DETAIL) == Level.DETAIL) {
                dump(bytes, 0, bytes.length);
            }
            tiled += 4 + bytes.length;
        }
        if (tiled < image.length()) {
            screen.line("The last " + (image.length() - tiled)
                    + " bytes are not columns: the record is continued, or the trail may be encrypted");
        }
    }

    private void tokens(TrailRecord record) {
        List<Token> ggs = isOn(Switch.GGSTOKEN) ? record.ggsTokens().list() : List.of();
        if (!ggs.isEmpty()) {
            screen.block("\nGGS tokens:\n");
        }
        if (level(Switch.GGSTOKEN) == Level.ON) {
            record.parts().stream()
                    .filter(part -> part.id() == 'T')
                    .forEach(part -> dump(part.payload(), 0, part.length()));
        }
        for (Token token : level(Switch.GGSTOKEN) == Level.DETAIL ? ggs : List.<Token>of()) {
            token(token, GgsTokens.name(token.id()));
            dump(token.payload(), 0, token.length());
        }
        for (Token part : isOn(Switch.USERTOKEN) ? record.parts() : List.<Token>of()) {
            if (part.id() == 'U') {
                screen.block("\nUser tokens: " + "%4d".formatted(part.length()) + " bytes\n");
                if (level(Switch.USERTOKEN) == Level.DETAIL) {
                    record.userTokens().forEach((name, value) -> screen.line("%-20s: %s", name, value));
                } else {
                    dump(part.payload(), 0, part.length());
                }
            }
        }
    }

    void dump(byte[] bytes, int from, int to) {
        StringBuilder text = new StringBuilder();
        for (int line = from; line < to; line += BYTES_PER_LINE) {
            int end = Math.min(to, line + BYTES_PER_LINE);
            int start = text.length();
            for (int at = line; at < end; at += 2) {
                text.append(' ').append(HexFormat.of().formatHex(bytes, at, Math.min(end, at + 2)));
            }
            text.append(" ".repeat(start + BYTES_PER_LINE / 2 * 5 - text.length()))
                    .append(" | ")
                    .append(AnnotatedHex.ascii(bytes, line, end))
                    .append('\n');
        }
        screen.block(text.toString());
    }
}
