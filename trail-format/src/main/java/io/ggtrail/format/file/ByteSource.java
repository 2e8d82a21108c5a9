package io.ggtrail.format.file;

import java.io.Closeable;
import java.io.IOException;

/** The uncompressed bytes of one trail file. For one thread at a time. */
public interface ByteSource extends Closeable {
    /** Copies up to {@code length} bytes from {@code offset}, and returns how many: 0 only at the end. */
    int read(long offset, byte[] into, int at, int length) throws IOException;
}
