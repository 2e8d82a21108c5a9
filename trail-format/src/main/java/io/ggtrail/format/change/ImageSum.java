package io.ggtrail.format.change;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A checksum of a change's images as they are stored, which is the same in both byte orders. For one thread. */
final class ImageSum {
    private final CRC32C checksum = new CRC32C();
    private ByteBuffer copy = ByteBuffer.allocate(0);

    void reset() {
        checksum.reset();
    }

    /** Copies whole words, so the source must have bytes to spare behind the end. */
    void add(ByteBuffer source, int from, int to, boolean little, Table table) {
        int length = to - from;
        if (copy.capacity() < length + Long.BYTES) {
            copy = ByteBuffer.allocate(2 * length + Long.BYTES);
        }
        for (int done = 0; done < length; done += Long.BYTES) {
            copy.putLong(done, source.getLong(from + done));
        }
        if (little) {
            turnHeads(length, table.columns());
        }
        checksum.update(copy.array(), 0, length);
    }

    void add(@Nullable Image image, Table table) {
        if (image != null) {
            add(
                    ByteBuffer.wrap(Arrays.copyOf(image.bytes(), image.length() + Long.BYTES)),
                    0,
                    image.length(),
                    image.isLittleEndian(),
                    table);
        }
    }

    /** Makes each column's index and lengths big-endian. */
    private void turnHeads(int length, List<Column> columns) {
        for (int at = 0; at < length; ) {
            long head = copy.getLong(at);
            long turned = (head & 0x00ff_00ff_00ff_00ffL) << 8 | (head >>> 8 & 0x00ff_00ff_00ff_00ffL);
            int index = (int) (turned >>> 48);
            int size = 4 + (char) (turned >> 32);
            boolean prefixed = size >= Long.BYTES
                    && index < columns.size()
                    && columns.get(index).isLengthPrefixed();
            copy.putLong(at, prefixed ? turned : (turned & ~0xffffL) | (head & 0xffffL));
            at += size;
        }
    }

    long value() {
        return checksum.getValue();
    }
}
