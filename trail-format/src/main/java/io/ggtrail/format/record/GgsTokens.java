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
    private boolean knownToTile;
    private Dialect.Order order = new Dialect.Order();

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
        // A slice's boundary may be written before its file's order is known, so it must not settle that.
        Dialect.Order shared = record.catalog.dialect.tokens;
        return copy(
                record.bytes,
                record.ggs,
                record.ggsLength,
                record.type() == RecordType.METADATA ? new Dialect.Order() : shared);
    }

    public GgsTokens copyFrom(GgsTokens other) {
        return copy(other.bytes, 0, other.length, other.order);
    }

    private GgsTokens copy(byte[] source, int from, int count, Dialect.Order sourceOrder) {
        if (count > bytes.length) {
            bytes = new byte[count];
        }
        System.arraycopy(source, from, bytes, 0, count);
        length = count;
        knownToTile = false;
        order = sourceOrder;
        return this;
    }

    /** Whether the tokens tile their area. If not, none of them is given. */
    public boolean tile() {
        if (!order.settled) {
            return order.settle(tiles(false), tiles(true));
        }
        knownToTile = knownToTile || tiles(order.little);
        return knownToTile;
    }

    private boolean tiles(boolean little) {
        int at = 0;
        while (at >= 0 && at < length) {
            at = Token.end(bytes, at, length, little);
        }
        return at == length;
    }

    /** The text of a token, up to its first NUL; null if it is absent or empty. */
    public @Nullable String text(int id) {
        if (!tile()) {
            return null;
        }
        for (int at = 0; at < length; ) {
            int end = Token.end(bytes, at, length, order.little);
            if (bytes[at] == id && bytes[at + 1] != (byte) Token.UNSET) {
                int start = Token.payloadStart(bytes, at);
                int stop = start;
                while (stop < end && bytes[stop] != 0) {
                    stop++;
                }
                return stop == start ? null : Encoding.UTF8.decodeName(bytes, start, stop);
            }
            at = end;
        }
        return null;
    }

    public List<Token> list() {
        return tile() ? requireNonNull(Token.split(bytes, 0, length, order.little)) : List.of();
    }

    public String hex() {
        return Bytes.hex(bytes, 0, length);
    }
}
