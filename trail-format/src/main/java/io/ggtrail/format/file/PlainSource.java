package io.ggtrail.format.file;

import io.ggtrail.format.internal.View;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A plain file on this machine, up to the size it had when it was listed. */
final class PlainSource implements ByteSource, View.Source {
    /** From this length on, copying from a mapping takes less than the system's own copy. */
    private static final int WORTH_MAPPING = 128 << 10;

    /** A reader that gets no further into a file is done before that copy is compiled. */
    private static final int SHORT_READER = 8 << 20;

    private final Path path;
    private final RandomAccessFile file;
    private final long size;

    PlainSource(Path path, long size) throws IOException {
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "r");
        this.size = size;
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) throws IOException {
        int count = (int) Math.min(length, size - offset);
        if (count <= 0) {
            return 0;
        }
        if (count >= WORTH_MAPPING
                && offset >= SHORT_READER
                && Mapping.copy(file.getChannel(), offset, into, at, count)) {
            return count;
        }
        file.seek(offset);
        int read = file.read(into, at, count);
        if (read < 0) {
            throw new IOException("the file shrank from " + size + " to " + file.length() + " bytes during the read");
        }
        return read;
    }

    @Override
    public @Nullable View view(long offset, int length) {
        return Mapping.of(file.getChannel(), offset, Math.min(length, size - offset), path.toString());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
