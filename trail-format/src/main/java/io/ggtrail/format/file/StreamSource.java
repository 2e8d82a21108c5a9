package io.ggtrail.format.file;

import java.io.IOException;
import java.io.InputStream;

/** Bytes that can only be read forwards, such as a decompressor's. Going back starts the stream again. */
final class StreamSource implements ByteSource {
    /** Starts a stream at its first byte. */
    interface Opener {
        InputStream open() throws IOException;
    }

    private final Opener opener;
    private InputStream stream;
    private long position;

    StreamSource(Opener opener) throws IOException {
        this.opener = opener;
        this.stream = opener.open();
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) throws IOException {
        if (offset < position) {
            stream.close();
            stream = opener.open();
            position = 0;
        }
        while (true) {
            boolean arrived = position == offset;
            int count = stream.read(into, at, arrived ? length : (int) Math.min(length, offset - position));
            if (count < 0) {
                return 0;
            }
            position += count;
            if (arrived && count > 0) {
                return count;
            }
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
