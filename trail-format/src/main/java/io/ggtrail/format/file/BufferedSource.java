package io.ggtrail.format.file;

import io.ggtrail.format.internal.View;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the latest bytes of a file that cannot be mapped, so that they can be viewed and then read again without a
 * second request to a store or a new start of a decompressor.
 */
final class BufferedSource implements ByteSource, View.Source {
    /** More than a reader's window, which is how far it may be ahead of what it views next. */
    private static final int KEPT = 640 << 10;

    private static final int LONGEST_VIEW = 512 << 10;

    private final ByteSource source;
    private final int shortestRead;
    private final ByteBuf buffer = Unpooled.buffer();

    /** The offset of the buffer's first byte. */
    private long start;

    /** Why the bytes behind the buffer cannot be read. It is raised when a reader gets there. */
    private @Nullable IOException failure;

    BufferedSource(ByteSource source, int shortestRead) {
        this.source = source;
        this.shortestRead = shortestRead;
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) throws IOException {
        if (offset - start > 2 * KEPT && offset <= end()) {
            dropBefore(offset - KEPT);
        }
        int count = fetch(offset, length);
        if (count == 0 && failure != null) {
            throw failure;
        }
        buffer.getBytes((int) (offset - start), into, at, count);
        return count;
    }

    @Override
    public View view(long offset, int length) {
        if (offset >= start && offset <= end()) {
            dropBefore(offset);
        }
        ByteBuffer bytes = buffer.nioBuffer(0, fetch(offset, Math.min(length, LONGEST_VIEW)));
        return new View() {
            @Override
            public ByteBuffer bytes() {
                return bytes;
            }

            @Override
            public boolean isCurrent() {
                return start == offset;
            }

            @Override
            public void close() {}
        };
    }

    private long end() {
        return start + buffer.writerIndex();
    }

    private void dropBefore(long offset) {
        buffer.readerIndex((int) (offset - start)).discardReadBytes();
        start = offset;
    }

    /** Brings those bytes into the buffer, and returns how many of them there are. */
    private int fetch(long offset, int length) {
        if (offset < start || offset > end()) {
            buffer.clear();
            start = offset;
            failure = null;
        }
        for (int count = 1; count > 0 && failure == null && end() < offset + length; ) {
            int wanted = (int) Math.max(shortestRead, offset + length - end());
            buffer.ensureWritable(wanted);
            try {
                count = source.read(end(), buffer.array(), buffer.arrayOffset() + buffer.writerIndex(), wanted);
                buffer.writerIndex(buffer.writerIndex() + count);
            } catch (IOException unreadable) {
                failure = unreadable;
            }
        }
        return (int) Math.min(length, end() - offset);
    }

    @Override
    public void close() throws IOException {
        buffer.release();
        source.close();
    }
}
