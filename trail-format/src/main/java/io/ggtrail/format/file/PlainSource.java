package io.ggtrail.format.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A plain file, up to the size it had when it was listed. Where the JVM was started for it, long reads are copied out
 * of a mapping, which takes half the time of read calls. The mapping never leaves this class.
 */
final class PlainSource implements ByteSource {
    /**
     * Safe only beside -XX:DisableIntrinsic=_copyMemory: if the file shrinks under the compiled copy, Java 17 on Arm
     * crashes where it should throw.
     */
    private static final boolean MAY_MAP = Boolean.getBoolean("ggtrail.map");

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
        if (MAY_MAP && count >= SMALLEST_MAPPED_READ && file.length() >= size && map(offset, count)) {
            copyMapped(offset, into, at, count);
            return count;
        }
        file.seek(offset);
        int read = file.read(into, at, count);
        if (read < 0) {
            throw shrank();
        }
        return read;
    }

    private IOException shrank() throws IOException {
        return new IOException("the file shrank from " + size + " to " + file.length() + " bytes during the read");
    }

    /** False on a file system that cannot map. */
    private boolean map(long offset, int count) {
        try {
            if (segment == null || offset < segmentStart || offset + count > segmentStart + segment.capacity()) {
                unmap();
                segmentStart = offset;
                segment =
                        file.getChannel().map(FileChannel.MapMode.READ_ONLY, offset, Math.min(SEGMENT, size - offset));
            }
            return true;
        } catch (IOException unmappable) {
            return false;
        }
    }

    private void copyMapped(long offset, byte[] into, int at, int count) throws IOException {
        try {
            requireNonNull(segment).get((int) (offset - segmentStart), into, at, count);
            // The JVM raises a fault in the copy some time later, so the bytes are trusted only if the file still has
            // them.
            if (file.length() < offset + count) {
                throw shrank();
            }
        } catch (InternalError fault) {
            throw new IOException("the file shrank, or its disk failed, during the read", fault);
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
