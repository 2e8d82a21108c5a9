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

    /** The signature as a little-endian writer leaves it if it takes it for two u32, or for one u64. */
    private static final List<String> SWAPPED_SIGNATURES = List.of("\n\rGG\r\nLT", "\r\nLT\n\rGG");

    /** Behind the opening token, the first group's, and the signature's id and info. */
    private static final int SIGNATURE_LENGTH_AT = 10;

    private final byte[] bytes;
    private final List<Token> groups;
    private final boolean littleLengths;
    private final boolean littleValues;
    private final Encodings encodings;

    private FileHeader(byte[] bytes, List<Token> groups, boolean littleLengths) {
        this.bytes = bytes;
        this.groups = groups;
        this.littleLengths = littleLengths;
        this.littleValues = hasLittleValues();
        this.encodings = new Encodings(charset(0x33), charset(0x3b));
    }

    /** The header that starts at {@code from}, in whichever byte order leads to its signature; null if neither does. */
    public static @Nullable FileHeader parse(byte[] bytes, int from, int limit) {
        FileHeader big = parse(bytes, from, limit, false);
        return big != null ? big : parse(bytes, from, limit, true);
    }

    private static @Nullable FileHeader parse(byte[] bytes, int from, int limit, boolean little) {
        if (limit - from < 8 || bytes[from] != 'F') {
            return null;
        }
        int length = Bytes.u16(bytes, from + 2, little);
        int end = from + length;
        if (length < 8 || end > limit || bytes[end - 4] != 'Z' || Bytes.u16(bytes, end - 2, little) != length) {
            return null;
        }
        List<Token> groups = Token.split(bytes, from + 4, end - 4, little);
        if (groups == null) {
            return null;
        }
        FileHeader header = new FileHeader(Arrays.copyOfRange(bytes, from, end), List.copyOf(groups), little);
        return header.signature().equals(SIGNATURE) || SWAPPED_SIGNATURES.contains(header.signature()) ? header : null;
    }

    /** The length that a header at the start of {@code bytes} states, or more than {@code limit} if that is cut off. */
    public static int statedLength(byte[] bytes, int limit) {
        return limit < SIGNATURE_LENGTH_AT + Short.BYTES
                ? SIGNATURE_LENGTH_AT + Short.BYTES
                : Bytes.u16(bytes, 2, Bytes.u16(bytes, SIGNATURE_LENGTH_AT, true) == SIGNATURE.length());
    }

    private String signature() {
        Token signature = token(TRAIL, 0x30);
        return signature == null ? "" : new String(signature.payload(), ISO_8859_1);
    }

    /** Values need not share the order of the lengths. A format level is small, so its zero byte shows theirs. */
    private boolean hasLittleValues() {
        Token token = token(TRAIL, 0x31);
        byte[] level = token == null ? new byte[0] : token.payload();
        boolean telling = level.length == Short.BYTES && (level[0] == 0) != (level[1] == 0);
        return telling ? level[1] == 0 : (littleLengths || !signature().equals(SIGNATURE));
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
        return HeaderField.of(groups, littleLengths, littleValues);
    }

    private int charset(int id) {
        return (int) number(DATABASE, id).orElse(Encodings.UNKNOWN);
    }

    private OptionalLong number(int group, int id) {
        Token token = token(group, id);
        return token == null ? OptionalLong.empty() : HeaderField.number(token.payload(), littleValues);
    }

    private @Nullable Token token(int groupId, int id) {
        Token group = Token.find(groups, groupId);
        List<Token> tokens = group == null ? null : group.children(littleLengths);
        return tokens == null ? null : Token.find(tokens, id);
    }
}
