package io.ggtrail.format.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ggtrail.format.Token;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.table.Encodings;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The frame at RBA 0: groups of tokens about the trail, its machine, its database and its writer. Immutable. */
public final class FileHeader {
    public static final int TRAIL = 0x30;
    public static final int DATABASE = 0x32;
    public static final String SIGNATURE = "GG\r\nTL\n\r";

    private final byte[] bytes;
    private final List<Token> groups;
    private final Encodings encodings;

    private FileHeader(byte[] bytes, List<Token> groups) {
        this.bytes = bytes;
        this.groups = groups;
        this.encodings = new Encodings(charset(0x33), charset(0x3b));
    }

    /** The header that starts at {@code from}, or null if there is no whole and sound one. */
    public static @Nullable FileHeader parse(byte[] bytes, int from, int limit) {
        if (limit - from < 8 || bytes[from] != 'F') {
            return null;
        }
        int length = Bytes.u16(bytes, from + 2, false);
        int end = from + length;
        if (length < 8 || end > limit || bytes[end - 4] != 'Z' || Bytes.u16(bytes, end - 2, false) != length) {
            return null;
        }
        List<Token> groups = Token.split(bytes, from + 4, end - 4, false);
        if (groups == null) {
            return null;
        }
        FileHeader header = new FileHeader(Arrays.copyOfRange(bytes, from, end), List.copyOf(groups));
        Token signature = header.token(TRAIL, 0x30);
        return signature != null && SIGNATURE.equals(new String(signature.payload(), ISO_8859_1)) ? header : null;
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public int length() {
        return bytes.length;
    }

    public List<Token> groups() {
        return groups;
    }

    public OptionalLong formatLevel() {
        return number(TRAIL, 0x31);
    }

    public OptionalLong creationTime() {
        return number(TRAIL, 0x33);
    }

    public OptionalLong seqno() {
        return number(TRAIL, 0x38);
    }

    /** The database's character sets. */
    public Encodings encodings() {
        return encodings;
    }

    /** Every token, named and decoded where its meaning is known. */
    public List<HeaderField> fields() {
        return HeaderField.of(groups);
    }

    private int charset(int id) {
        return (int) number(DATABASE, id).orElse(Encodings.UNKNOWN);
    }

    private OptionalLong number(int group, int id) {
        Token token = token(group, id);
        return token == null ? OptionalLong.empty() : HeaderField.number(token.payload());
    }

    private @Nullable Token token(int groupId, int id) {
        Token group = Token.find(groups, groupId);
        List<Token> tokens = group == null ? null : group.children(false);
        return tokens == null ? null : Token.find(tokens, id);
    }
}
