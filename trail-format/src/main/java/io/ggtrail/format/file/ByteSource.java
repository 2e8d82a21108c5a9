package io.ggtrail.format.file;

import java.io.Closeable;
import java.io.IOException;

/** The bytes of one file. For one thread at a time. */
public interface ByteSource extends Closeable {
    /** Copies up to {@code length} bytes from {@code offset}, and returns how many: 0 only at the end. */
    int read(long offset, byte[] into, int at, int length) throws IOException;

    @Override
    default void close() throws IOException {}

    /** Copies from {@code offset} until the array is full or the file ends, and returns how many bytes that was. */
    default int fill(long offset, byte[] into) throws IOException {
        int length = 0;
        for (int count = 1; count > 0 && length < into.length; length += count) {
            count = read(offset + length, into, length, into.length - length);
        }
        return length;
    }
}
