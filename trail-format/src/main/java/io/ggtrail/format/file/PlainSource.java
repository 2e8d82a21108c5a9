package io.ggtrail.format.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A plain file, up to the size it had when it was listed. Long reads are copied out of a mapping, which takes half the
 * time of read calls; the mapping never leaves this class, so a file that shrinks can fail only here.
 */
final class PlainSource implements ByteSource {
    private static final int SMALLEST_MAPPED_READ = 128 << 10;
    private static final int SEGMENT = 64 << 20;

    private final RandomAccessFile file;
    private final long size;
    private @Nullable MappedByteBuffer segment;
    private long segmentStart;

    PlainSource(Path path, long size) throws IOException {
        this.file = new RandomAccessFile(path.toFile(), "r");
        this.size = size;
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) throws IOException {
        int count = (int) Math.min(length, size - offset);
        if (count <= 0) {
            return 0;
        }
        if (count >= SMALLEST_MAPPED_READ && copyMapped(offset, into, at, count)) {
            return count;
        }
        file.seek(offset);
        int read = file.read(into, at, count);
        if (read < 0) {
            throw new IOException("the file shrank from " + size + " to " + file.length() + " bytes during the read");
        }
        return read;
    }

    private boolean copyMapped(long offset, byte[] into, int at, int count) throws IOException {
        try {
            if (segment == null || offset < segmentStart || offset + count > segmentStart + segment.capacity()) {
                unmap();
                segmentStart = offset;
                segment =
                        file.getChannel().map(FileChannel.MapMode.READ_ONLY, offset, Math.min(SEGMENT, size - offset));
            }
            segment.get((int) (offset - segmentStart), into, at, count);
            // A fault in the copy is raised late, at the next native call; this one also sees a cut inside a page.
            return file.length() >= offset + count;
        } catch (InternalError | IOException shrunkOrUnmappable) {
            return false;
        }
    }

    private void unmap() {
        if (segment != null) {
            Unmapper.unmap(segment);
            segment = null;
        }
    }

    @Override
    public void close() throws IOException {
        unmap();
        file.close();
    }

    /** A scan makes too little garbage for the collector to release mappings, and Java 17 has no public way to. */
    private static final class Unmapper {
        private Unmapper() {}

        static void unmap(ByteBuffer mapping) {
            try {
                Class<?> unsafe = Class.forName("sun.misc.Unsafe");
                Field instance = unsafe.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), mapping);
            } catch (ReflectiveOperationException unavailable) {
                // The collector releases it in the end.
            }
        }
    }
}
