package io.ggtrail.cli.output;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Bytes in memory for one thread at a time, which spares each write its lock. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
public class OutputBuffer extends ByteArrayOutputStream {
    @Override
    public final void write(byte[] bytes, int from, int length) {
        reserve(length);
        System.arraycopy(bytes, from, buf, count, length);
        count += length;
    }

    @Override
    public final void write(int next) {
        reserve(1);
        buf[count++] = (byte) next;
    }

    private void reserve(int length) {
        if (length > buf.length - count) {
            buf = Arrays.copyOf(buf, Math.max(count + length, 2 * buf.length));
        }
    }

    @Override
    public final int size() {
        return count;
    }

    @Override
    public final void reset() {
        count = 0;
    }

    public final void copyBytes(int from, int to, OutputStream out) throws IOException {
        out.write(buf, from, to - from);
    }
}
