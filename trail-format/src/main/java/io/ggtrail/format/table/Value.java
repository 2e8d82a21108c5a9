package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ggtrail.format.TrailException;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What a change says about one column.
 *
 * @param status whether there is a value
 * @param type what it is, if it is {@code PRESENT}
 * @param text the value if it is {@code PRESENT}, its bytes in hex if it is {@code UNDECODED}, else null
 * @param reason why it is {@code UNDECODED}
 */
public record Value(
        Status status,
        @Nullable Type type,
        @Nullable String text,
        @Nullable String reason) {
    public static final Value NULL = new Value(Status.NULL, null, null, null);
    public static final Value MISSING = new Value(Status.MISSING, null, null, null);
    public static final Value POSSIBLY_LOB = new Value(Status.POSSIBLY_LOB, null, null, null);

    /** NULL is a value that the row has; a missing column is one that the record doesn't tell. */
    public enum Status {
        PRESENT,
        NULL,
        MISSING,
        /** NULL or absent in a change with LOB fragments, which may hold the real value. */
        POSSIBLY_LOB,
        UNDECODED
    }

    /** What a value is, however its column stores it. */
    public enum Type {
        TEXT,
        NUMBER,
        TIME,
        BYTES
    }

    /** Whether this is certainly the column's value, NULL included. */
    public boolean isKnown() {
        return status == Status.PRESENT || status == Status.NULL;
    }

    /**
     * The number, at the scale it was written with.
     *
     * @throws TrailException for any other value, NULL, NaN and infinity included
     */
    public BigDecimal number() {
        String number = textOf(Type.NUMBER).strip();
        if (Canonical.number(number) == null) {
            throw new TrailException("no BigDecimal holds " + number);
        }
        return new BigDecimal(number);
    }

    /**
     * A {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime} or {@code OffsetDateTime}, as the text has it.
     *
     * @throws TrailException for any other value, and for a time that none of them holds exactly
     */
    public Temporal time() {
        Temporal time = Dates.temporal(textOf(Type.TIME).strip());
        if (time == null) {
            throw new TrailException("no java.time value holds exactly " + text);
        }
        return time;
    }

    /**
     * A copy of a binary value.
     *
     * @throws TrailException for any other value
     */
    public byte[] bytes() {
        return HexFormat.of().parseHex(textOf(Type.BYTES));
    }

    private String textOf(Type wanted) {
        if (type != wanted) {
            throw new TrailException("the value is " + (type == null ? status : type) + ", not " + wanted
                    + (reason == null ? "" : ": " + reason));
        }
        return requireNonNull(text);
    }

    /** Shows the value to a visitor, as {@link Image#visit} shows one in place. */
    public <X extends Exception> void visit(Column column, ValueVisitor<X> visitor) throws X {
        if (status == Status.NULL) {
            visitor.nullValue(column);
        } else if (text == null) {
            visitor.missing(column, status == Status.POSSIBLY_LOB);
        } else {
            byte[] bytes = type == null || type == Type.BYTES ? HexFormat.of().parseHex(text) : text.getBytes(UTF_8);
            if (type == null) {
                visitor.undecoded(column, bytes, 0, bytes.length, requireNonNull(reason));
                return;
            }
            switch (type) {
                case TEXT -> visitor.text(column, bytes, 0, bytes.length);
                case NUMBER -> visitor.number(column, bytes, 0, bytes.length);
                case TIME -> visitor.time(column, bytes, 0, bytes.length);
                case BYTES -> visitor.bytes(column, bytes, 0, bytes.length);
            }
        }
    }
}
