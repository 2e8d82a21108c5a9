package io.ggtrail.format.file;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Bytes that can only be read forwards, such as a decompressor's. Going back starts the stream again. */
final class StreamSource implements ByteSource {
    /** Starts a stream at its first byte. */
    interface Opener {
        InputStream open() throws IOException;
    }

    /** A decompressor that fails drops what it had for that read, so the same reads make it fail at the same byte. */
    private final byte[] chunk = new byte[64 << 10];

    private final Opener opener;
    private InputStream stream;
    private long chunkStart;
    private int chunkSize;
    private @Nullable IOException failure;

    StreamSource(Opener opener) throws IOException {
        this.opener = opener;
        this.stream = opener.open();
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) throws IOException {
        if (offset < chunkStart) {
            stream.close();
            stream = opener.open();
            chunkStart = 0;
            chunkSize = 0;
            failure = null;
        }
        while (offset >= chunkStart + chunkSize) {
            if (!nextChunk()) {
                return 0;
            }
        }
        int count = (int) Math.min(length, chunkStart + chunkSize - offset);
        System.arraycopy(chunk, (int) (offset - chunkStart), into, at, count);
        return count;
    }

    private boolean nextChunk() throws IOException {
        if (failure != null) {
            throw failure;
        }
        chunkStart += chunkSize;
        chunkSize = 0;
        try {
            int count = stream.read(chunk);
            chunkSize = Math.max(0, count);
            return count >= 0;
        } catch (IOException unreadable) {
            failure = unreadable;
            throw unreadable;
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
