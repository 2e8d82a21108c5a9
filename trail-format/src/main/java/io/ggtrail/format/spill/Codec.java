package io.ggtrail.format.spill;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.Position;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Sorter} stores what doesn't fit in memory. The bytes never outlive the process.
 *
 * @param <T> what is stored
 */
public interface Codec<T> {
    /** About how much heap it takes. */
    long weight(T item);

    void write(T item, DataOutput out) throws IOException;

    T read(DataInput in) throws IOException;

    static void writeBytes(byte @Nullable [] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.write(bytes);
        }
    }

    static byte @Nullable [] readBytes(DataInput in) throws IOException {
        int length = in.readInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    static void writeText(@Nullable String text, DataOutput out) throws IOException {
        writeBytes(text == null ? null : text.getBytes(UTF_8), out);
    }

    static @Nullable String readText(DataInput in) throws IOException {
        byte[] bytes = readBytes(in);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    static void writePosition(@Nullable Position position, DataOutput out) throws IOException {
        out.writeLong(position == null ? -1 : position.seqno());
        if (position != null) {
            out.writeLong(position.rba());
        }
    }

    static @Nullable Position readPosition(DataInput in) throws IOException {
        long seqno = in.readLong();
        return seqno < 0 ? null : new Position(seqno, in.readLong());
    }
}
