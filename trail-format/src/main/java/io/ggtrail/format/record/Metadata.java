package io.ggtrail.format.record;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Token;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encoding;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the body of a metadata record, in whichever byte order its tokens tile. */
public final class Metadata {

    /** A column's two lengths, a name of one character, and its known fields. */
    static final int SMALLEST_COLUMN = 2 + 2 + 3 + 44;

    private final boolean little;
    private final List<Token> tokens;

    private Metadata(boolean little, List<Token> tokens) {
        this.little = little;
        this.tokens = tokens;
    }

    public static Metadata parse(byte[] data) {
        for (boolean little : new boolean[] {false, true}) {
            List<Token> outer = Token.split(data, 0, data.length, little);
            Token body = outer == null ? null : Token.find(outer, RecordHeader.METADATA_BODY);
            List<Token> tokens = body == null ? null : body.children(little);
            if (tokens != null) {
                return new Metadata(little, tokens);
            }
        }
        throw new TrailException("the lengths of its tokens do not add up; the trail may be encrypted");
    }

    boolean isLittleEndian() {
        return little;
    }

    /** That of the record's own layout, or 0. */
    public int version() {
        Token version = Token.find(tokens, 1);
        return version == null || version.length() != Character.BYTES
                ? 0
                : buffer(version).getChar();
    }

    /** A database's byte for each kind of name, which says how its letter case counts. */
    public byte[] caseRules() {
        Token rules = Token.find(settings(), 5);
        return rules == null || rules.length() < Integer.BYTES
                ? new byte[0]
                : Arrays.copyOfRange(rules.payload(), Integer.BYTES, rules.length());
    }

    private List<Token> settings() {
        Token token = Token.find(tokens, 2);
        List<Token> settings = token == null ? List.of() : token.children(little);
        if (settings == null) {
            throw new TrailException("the lengths of its settings do not add up");
        }
        return settings;
    }

    Database database() {
        List<Token> settings = settings();
        return new Database(
                string(tokens, 3),
                new Encodings(charset(settings, 1), charset(settings, 2)),
                requireNonNullElse(string(settings, 3), ""),
                requireNonNullElse(string(settings, 4), ""));
    }

    List<ColumnDefinition> columns(Encoding names) {
        Token token = Token.find(tokens, 3);
        if (token == null) {
            throw new TrailException("it has no columns");
        }
        ByteBuffer in = buffer(token);
        try {
            int count = in.getChar();
            if (count > Table.MAX_COLUMNS) {
                throw new TrailException("it has " + count + " columns, and the limit is " + Table.MAX_COLUMNS);
            }
            List<ColumnDefinition> columns = new ArrayList<>();
            Set<String> seen = new HashSet<>();
            while (columns.size() < count) {
                ColumnDefinition column = column(block(block(in)), names);
                if (!seen.add(column.name())) {
                    throw new TrailException("it has two columns named " + column.name());
                }
                columns.add(column);
            }
            if (in.hasRemaining()) {
                throw new TrailException("bytes are left over after its " + count + " columns");
            }
            return columns;
        } catch (BufferUnderflowException | IndexOutOfBoundsException tooShort) {
            throw new TrailException("a column runs past its end");
        }
    }

    private static ColumnDefinition column(ByteBuffer in, Encoding names) {
        String name = string(in, names);
        int dataType = in.getChar();
        ColumnDefinition.Lengths lengths = new ColumnDefinition.Lengths(
                in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt());
        int charset = in.getInt();
        int nativeType = in.getShort();
        int subType = in.getChar();
        int mostSignificant = in.getChar();
        int leastSignificant = in.getChar();
        int scale = in.getShort();
        in.getChar(); // Zero in every sample; its meaning is unknown.
        return new ColumnDefinition(
                name,
                dataType,
                subType,
                scale,
                charset,
                nativeType,
                in.getChar(),
                lengths,
                mostSignificant,
                leastSignificant);
    }

    /** Takes a u16 length and that many bytes. */
    private static ByteBuffer block(ByteBuffer in) {
        int length = in.getChar();
        ByteBuffer block = in.slice(in.position(), length).order(in.order());
        in.position(in.position() + length);
        return block;
    }

    private static String string(ByteBuffer in, Encoding names) {
        ByteBuffer text = block(in);
        return names.decodeName(text.array(), text.arrayOffset(), text.arrayOffset() + text.limit());
    }

    private @Nullable String string(List<Token> among, int id) {
        Token token = Token.find(among, id);
        boolean sound = token != null && token.length() >= 2 && buffer(token).getChar() <= token.length() - 2;
        return token != null && sound ? string(buffer(token), Encoding.UTF8) : null;
    }

    private int charset(List<Token> among, int id) {
        Token token = Token.find(among, id);
        return token == null || token.length() != Integer.BYTES
                ? Encodings.UNKNOWN
                : buffer(token).getInt();
    }

    private ByteBuffer buffer(Token token) {
        return ByteBuffer.wrap(token.payload()).order(little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    }
}
