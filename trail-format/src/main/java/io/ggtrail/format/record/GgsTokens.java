package io.ggtrail.format.record;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Token;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.table.Encoding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The GGS tokens of one record, kept as bytes until one is asked for. Reusable, for one thread; {@link #copyFrom}
 * allocates only to grow.
 */
public final class GgsTokens {
    public static final int ROWID = 'R';
    public static final int CSN = 'L';
    public static final int XID = '6';
    public static final int TAG = 't';
    public static final int DDL = 'D';

    private byte[] bytes = new byte[128];
    private int length;
    private boolean little;
    private boolean checked;
    private boolean tiles;

    /** Starts with no tokens. */
    public GgsTokens() {}

    /** The name that Logdump gives a token. */
    public static String name(int id) {
        return switch (id) {
            case ROWID -> "ORAROWID";
            case CSN -> "LOGCSN";
            case XID -> "TRANID";
            case TAG -> "ORATAG";
            case DDL -> "DDL";
            default -> "Unknown";
        };
    }

    public GgsTokens copyFrom(TrailRecord record) {
        Dialect.Order order = record.catalog.dialect.tokens;
        // A slice's boundary may be written before its file's order is known.
        boolean inOwnOrder = !order.isSettled() || record.type() == RecordType.METADATA;
        return copy(
                record.bytes,
                record.ggs,
                record.ggsLength,
                inOwnOrder
                        ? !Token.tile(record.bytes, record.ggs, record.ggs + record.ggsLength, false)
                        : order.isLittle());
    }

    public GgsTokens copyFrom(GgsTokens other) {
        return copy(other.bytes, 0, other.length, other.little);
    }

    private GgsTokens copy(byte[] source, int from, int count, boolean sourceIsLittle) {
        if (count > bytes.length) {
            bytes = new byte[count];
        }
        System.arraycopy(source, from, bytes, 0, count);
        length = count;
        little = sourceIsLittle;
        checked = false;
        return this;
    }

    /** Whether the tokens tile their area. If not, none of them is given. */
    public boolean tile() {
        if (!checked) {
            checked = true;
            tiles = Token.tile(bytes, 0, length, little);
        }
        return tiles;
    }

    /** The text of a token, up to its first NUL; null if it is absent or empty. */
    public @Nullable String text(int id) {
        if (!tile()) {
            return null;
        }
        for (int at = 0; at < length; ) {
            int end = Token.end(bytes, at, length, little);
            if (bytes[at] == id && bytes[at + 1] != (byte) Token.UNSET) {
                int start = Token.payloadStart(bytes, at);
                int stop = start;
                while (stop < end && bytes[stop] > 0) {
                    stop++;
                }
                boolean ascii = stop == end || bytes[stop] == 0;
                while (stop < end && bytes[stop] != 0) {
                    stop++;
                }
                return stop == start
                        ? null
                        : ascii
                                ? Bytes.ascii(bytes, start, stop - start)
                                : Encoding.UTF8.decodeName(bytes, start, stop);
            }
            at = end;
        }
        return null;
    }

    public List<Token> list() {
        return tile() ? requireNonNull(Token.split(bytes, 0, length, little)) : List.of();
    }

    public String hex() {
        return Bytes.hex(bytes, 0, length);
    }
}
