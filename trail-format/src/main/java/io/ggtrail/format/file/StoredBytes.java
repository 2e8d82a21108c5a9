package io.ggtrail.format.file;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file behind a store, or on another file system than this machine's, up to the size it had when it was listed. */
final class StoredBytes implements ByteSource {
    private final ByteSource source;
    private final long size;

    StoredBytes(ByteSource source, long size) {
        this.source = source;
        this.size = size;
    }

    static ByteSource of(Path path) throws IOException {
        SeekableByteChannel channel = Files.newByteChannel(path);
        return new ByteSource() {
            @Override
            public int read(long offset, byte[] into, int at, int length) throws IOException {
                return Math.max(0, channel.position(offset).read(ByteBuffer.wrap(into, at, length)));
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) throws IOException {
        int count = offset >= size ? 0 : source.read(offset, into, at, (int) Math.min(length, size - offset));
        if (count <= 0 && offset < size) {
            throw new EOFException("it ends after " + offset + " of the " + size + " bytes that were listed");
        }
        return count;
    }

    /** The bytes from first to last, for a decompressor. */
    static InputStream stream(ByteSource source) {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int at, int length) throws IOException {
                int count = source.read(position, into, at, length);
                position += count;
                return count == 0 && length > 0 ? -1 : count;
            }

            @Override
            public void close() throws IOException {
                source.close();
            }
        };
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
