package io.ggtrail.format.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Token;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.Database;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the parts of a trail in one mix of byte orders: the reverse of what the reader decodes. Immutable. */
public final class Encoder {
    /** The most data in one record: it leaves room in the frame for the header and the tokens. */
    static final int LARGEST_PIECE = 60_000;

    static final int CONTINUED = 0x000100;

    private static final int CSN_FIELD = 128;
    private static final String CASE_RULES = "00000010" + "14".repeat(12) + "11141414";
    private static final String NULL_DATE = "1900-01-01:00:00:00.000000000";
    private static final int ORACLE_COLUMN_BLOCK = 14;

    private final ByteOrders orders;

    public Encoder(ByteOrders orders) {
        this.orders = orders;
    }

    /** A file header from its groups. */
    public static byte[] fileHeader(List<Token> groups) {
        return frame('F', 0, tokens(groups, false), false);
    }

    /** A file header with the fields that readers use. */
    public static byte[] fileHeader(String name, long seqno, int formatLevel, Instant created, Encodings encodings) {
        return fileHeader(name, seqno, formatLevel, created, encodings, false);
    }

    /** The same, with its lengths and numbers in either byte order. */
    public static byte[] fileHeader(
            String name, long seqno, int formatLevel, Instant created, Encodings encodings, boolean little) {
        List<Token> trail = List.of(
                new Token(0x30, 0, FileHeader.SIGNATURE.getBytes(ISO_8859_1)),
                new Token(0x31, 0, new Out(little).u16(formatLevel).bytes()),
                new Token(0x33, 0, new Out(little).i64(TrailTime.of(created)).bytes()),
                new Token(
                        0x34, 0, new Out(little).string("uri:generated:ggtrail").bytes()),
                new Token(0x36, 0, new Out(little).string(name).bytes()),
                new Token(0x38, 0, new Out(little).i32((int) seqno).bytes()),
                new Token(0x3b, Token.UNSET, new byte[1 + CSN_FIELD]));
        List<Token> database = List.of(
                new Token(0x33, 0, new Out(little).i32(encodings.ordinary()).bytes()),
                new Token(0x3b, 0, new Out(little).i32(encodings.national()).bytes()));
        List<Token> groups = List.of(
                new Token(FileHeader.TRAIL, 0, tokens(trail, little)),
                new Token(FileHeader.DATABASE, 0, tokens(database, little)));
        return frame('F', 0, tokens(groups, little), little);
    }

    /** A whole frame. Empty data, GGS tokens and user tokens are left out. */
    public byte[] record(
            RecordHeader header, byte[] tail, byte[] data, List<Token> ggsTokens, Map<String, String> userTokens) {
        Out fields = new Out(orders.fields());
        fields.u8('E')
                .u8(header.partition())
                .u8(header.undoFlag())
                .u8(header.before() ? 'B' : 'A')
                .u16(data.length);
        fields.u8(header.ioType()).u8(header.origNode()).i64(header.time()).i64(header.auditPos());
        if (header.ioType() == RecordType.METADATA.code()) {
            fields.u16((int) (header.auditRba() >> 16)).u16((int) header.auditRba() & 0xffff);
        } else {
            fields.i32((int) header.auditRba());
        }
        fields.u8(header.transInd())
                .u8(header.formatType())
                .raw(new Out(false)
                        .i32(header.continuation() << 8 | header.recCount())
                        .bytes())
                .raw(tail);
        Out user = new Out(false);
        userTokens.forEach((name, value) -> user.raw(nameTail(name)).raw(nameTail(value)));
        List<Token> parts = new ArrayList<>(List.of(
                new Token('H', 0, fields.bytes()),
                new Token('D', 0, data),
                new Token('T', 0, tokens(ggsTokens, orders.tokens())),
                new Token('U', 0, user.bytes())));
        parts.removeIf(part -> part.length() == 0);
        return frame('G', 1, tokens(parts, orders.frames()), orders.frames());
    }

    /** The frames of a metadata record: several if its data needs continuing. */
    public byte[] metadata(int kind, int index, String name, byte[] data, long time) {
        RecordHeader header = RecordHeader.of(
                0, false, RecordType.METADATA.code(), kind, time, 0, 1 << 16 | index, RecordHeader.ONLY);
        Out frames = new Out(false);
        for (int from = 0; from == 0 || from < data.length; from += LARGEST_PIECE) {
            int to = Math.min(data.length, from + LARGEST_PIECE);
            frames.raw(record(
                    header.withPlace(RecordHeader.ONLY, to < data.length ? CONTINUED : 0),
                    nameTail(name),
                    Arrays.copyOfRange(data, from, to),
                    List.of(),
                    Map.of()));
        }
        return frames.bytes();
    }

    public byte[] restartMarker(long time) {
        return marker(RecordType.RESTART_ABEND, RecordHeader.ONLY, time, List.of());
    }

    /** A record with no table and no data. */
    public byte[] marker(RecordType type, int transInd, long time, List<Token> ggsTokens) {
        return record(
                RecordHeader.of(0, false, type.code(), 0, time, 0, 0, transInd),
                nameTail(""),
                new byte[0],
                ggsTokens,
                Map.of());
    }

    public byte[] indexTail(int index) {
        return new Out(orders.tableIndex()).u16(index).bytes();
    }

    public static byte[] nameTail(String name) {
        return (name + '\0').getBytes(UTF_8);
    }

    /** The tokens for whichever of the three are not null. */
    public static List<Token> ggsTokens(@Nullable String rowid, @Nullable String csn, @Nullable String xid) {
        List<Token> tokens = new ArrayList<>();
        if (rowid != null) {
            tokens.add(new Token(GgsTokens.ROWID, 0, (rowid + "\0\1").getBytes(US_ASCII)));
        }
        if (csn != null) {
            tokens.add(new Token(GgsTokens.CSN, 0, csn.getBytes(US_ASCII)));
        }
        if (xid != null) {
            tokens.add(new Token(GgsTokens.XID, 0, xid.getBytes(US_ASCII)));
        }
        return tokens;
    }

    /** The data of a database's metadata record. */
    public byte[] database(Database database) {
        boolean little = orders.metadata();
        List<Token> settings = List.of(
                new Token(
                        1,
                        0,
                        new Out(little).i32(database.encodings().ordinary()).bytes()),
                new Token(
                        2,
                        0,
                        new Out(little).i32(database.encodings().national()).bytes()),
                new Token(3, 0, new Out(little).string(database.locale()).bytes()),
                new Token(4, 0, new Out(little).string(database.timeZone()).bytes()),
                new Token(5, 0, HexFormat.of().parseHex(CASE_RULES)));
        List<Token> body = new ArrayList<>(List.of(number(1, 1), new Token(2, 0, tokens(settings, little))));
        if (database.name() != null) {
            body.add(new Token(3, 0, new Out(little).string(database.name()).bytes()));
        }
        return tokens(List.of(new Token(RecordHeader.METADATA_BODY, 0, tokens(body, little))), little);
    }

    /** The data of a table's metadata record, as an Oracle source writes it. */
    public byte[] definition(Table table) {
        boolean little = orders.metadata();
        Out columns = new Out(little).u16(table.columns().size());
        for (Column column : table.columns()) {
            columns.block(new Out(little)
                    .block(columnFields(column.definition()))
                    .block(new byte[ORACLE_COLUMN_BLOCK])
                    .bytes());
        }
        List<Token> properties = List.of(
                new Token(1, 0, tokens(List.of(number(1, table.keyColumns().size())), little)),
                new Token(2, 0, new byte[4]),
                number(3, 0),
                number(4, 0));
        List<Token> body = List.of(
                number(1, 1),
                new Token(2, 0, tokens(properties, little)),
                new Token(3, Token.LONG_FORM, columns.bytes()));
        return tokens(List.of(new Token(RecordHeader.METADATA_BODY, Token.LONG_FORM, tokens(body, little))), little);
    }

    private byte[] columnFields(ColumnDefinition column) {
        ColumnDefinition.Lengths lengths = column.lengths();
        Out out = new Out(orders.metadata()).string(column.name()).u16(column.dataType());
        out.i32(lengths.internal())
                .i32(lengths.external())
                .i32(lengths.binary())
                .i32(lengths.table())
                .i32(lengths.characters())
                .i32(lengths.fetchOffset());
        out.i32(column.charsetId()).u16(column.nativeType() & 0xffff).u16(column.subType());
        out.u16(column.mostSignificantDatePart())
                .u16(column.leastSignificantDatePart())
                .u16(column.scale() & 0xffff)
                .u16(0);
        return out.u16(column.flags()).bytes();
    }

    /** An image of the columns that {@code values} names, in the table's order. Values are spelled as the reader gives them. */
    public byte[] image(Table table, Map<String, ? extends @Nullable String> values) {
        Out image = new Out(orders.fields());
        for (Column column : table.columns()) {
            if (values.containsKey(column.name())) {
                String text = values.get(column.name());
                byte[] value = text == null ? nullFiller(column) : value(column, text);
                boolean prefixed = column.isLengthPrefixed();
                image.u16(column.index()).u16(value.length + (prefixed ? 4 : 2)).u16(text == null ? 0xffff : 0);
                if (prefixed) {
                    image.u16(value.length);
                }
                image.raw(value);
            }
        }
        return image.bytes();
    }

    /** The data of a record with two images. */
    public byte[] twoImages(RecordType type, byte[] first, byte[] second) {
        Out out = switch (type) {
            case KEY_UPDATE -> new Out(orders.fields()).u16(first.length);
            case KEY_UPDATE_32 -> new Out(orders.fields()).i32(first.length);
            default -> new Out(orders.beforeLength()).i32(first.length);
        };
        return out.raw(first).raw(second).bytes();
    }

    private static byte[] value(Column column, String text) {
        return switch (column.kind()) {
            case TEXT, PADDED_TEXT, GUID ->
                text.getBytes(requireNonNullElse(column.encoding().charset(), UTF_8));
            case NUMBER_AS_TEXT -> text.getBytes(US_ASCII);
            case DATE_TIME ->
                (text.length() > 10 && text.charAt(10) == ' ' ? text.substring(0, 10) + ':' + text.substring(11) : text)
                        .getBytes(US_ASCII);
            case SIGNED_INTEGER, UNSIGNED_INTEGER ->
                lowBytes(
                        new BigDecimal(text)
                                .movePointRight(column.definition().scale())
                                .longValue(),
                        column);
            case FLOAT ->
                lowBytes(
                        column.width() == Float.BYTES
                                ? Float.floatToIntBits(Float.parseFloat(text))
                                : Double.doubleToLongBits(Double.parseDouble(text)),
                        column);
            case BINARY, UNKNOWN -> HexFormat.of().parseHex(text);
        };
    }

    private static byte[] lowBytes(long bits, Column column) {
        return Arrays.copyOfRange(new Out(false).i64(bits).bytes(), Long.BYTES - column.width(), Long.BYTES);
    }

    private static byte[] nullFiller(Column column) {
        int length =
                column.isLengthPrefixed() ? 0 : column.definition().lengths().internal();
        return column.kind() == Column.Kind.DATE_TIME
                ? Arrays.copyOf(NULL_DATE.getBytes(US_ASCII), length)
                : new byte[length];
    }

    private Token number(int id, int value) {
        return new Token(id, 0, new Out(orders.metadata()).u16(value).bytes());
    }

    /** Tokens one after the other. */
    public static byte[] tokens(List<Token> tokens, boolean little) {
        Out out = new Out(little);
        for (Token token : tokens) {
            out.u8(token.id()).u8(token.info());
            (token.info() == Token.LONG_FORM ? out.i32(token.length()) : out.u16(token.length())).raw(token.payload());
        }
        return out.bytes();
    }

    private static byte[] frame(int id, int info, byte[] content, boolean little) {
        int length = content.length + 8;
        return new Out(little)
                .u8(id)
                .u8(info)
                .u16(length)
                .raw(content)
                .u8('Z')
                .u8(info)
                .u16(length)
                .bytes();
    }

    /** A growing buffer in one byte order. */
    private static final class Out {
        private final ByteBuf buffer = Unpooled.buffer(64);
        private final boolean little;

        Out(boolean little) {
            this.little = little;
        }

        Out u8(int value) {
            buffer.writeByte(value);
            return this;
        }

        Out u16(int value) {
            if (value >>> Short.SIZE != 0) {
                throw new IllegalArgumentException(value + " does not fit a two-byte length");
            }
            buffer.writeShort(little ? Short.reverseBytes((short) value) : value);
            return this;
        }

        Out i32(int value) {
            buffer.writeInt(little ? Integer.reverseBytes(value) : value);
            return this;
        }

        Out i64(long value) {
            buffer.writeLong(little ? Long.reverseBytes(value) : value);
            return this;
        }

        Out raw(byte[] bytes) {
            buffer.writeBytes(bytes);
            return this;
        }

        Out block(byte[] bytes) {
            return u16(bytes.length).raw(bytes);
        }

        Out string(String text) {
            return block(text.getBytes(UTF_8));
        }

        byte[] bytes() {
            return ByteBufUtil.getBytes(buffer);
        }
    }
}
