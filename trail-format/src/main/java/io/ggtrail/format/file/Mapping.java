package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.internal.View;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** A mapped stretch of a file. For one thread at a time, which must not touch its bytes once it is closed. */
final class Mapping implements View {
    private final FileChannel channel;
    private final long end;
    private final String name;
    private final ByteBuffer bytes;

    private Mapping(FileChannel channel, long offset, long length, String name) throws IOException {
        this.channel = channel;
        this.end = offset + length;
        this.name = name;
        this.bytes = channel.map(FileChannel.MapMode.READ_ONLY, offset, length);
    }

    /** Null where the file has shrunk, or its file system cannot map. */
    static @Nullable View of(FileChannel channel, long offset, long length, String name) {
        try {
            return length > 0 ? new Mapping(channel, offset, length, name) : null;
        } catch (IOException | UnsupportedOperationException unmappable) {
            return null;
        }
    }

    @Override
    public ByteBuffer bytes() {
        return bytes;
    }

    @Override
    public boolean isCurrent() {
        return true;
    }

    @Override
    public void close() {
        try {
            // Reflection enters the JVM, which raises here any fault that a read of a lost page has left pending.
            Unmapper.unmap(bytes);
            // A reader that has left the file has read its end, or reported that it could not.
            if (channel.isOpen() && channel.size() < end) {
                throw new EOFException("it shrank during the read");
            }
        } catch (IOException failure) {
            throw new TrailException("cannot read " + name, failure);
        }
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
