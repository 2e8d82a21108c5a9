package io.ggtrail.format.file;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.internal.View;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A mapped stretch of a file. For one thread at a time, which must not touch its bytes once it is closed. */
final class Mapping implements View {
    private static final int PAGE = 4096;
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

    /** Copies those bytes through a mapping. False if they were not all there to the end, or can't be mapped. */
    static boolean copy(FileChannel channel, long offset, byte[] into, int at, int length) {
        try (View view = of(channel, offset, length, "")) {
            if (view != null) {
                ByteBuffer from = view.bytes();
                ByteBuffer to = ByteBuffer.wrap(into, at, length).slice();
                for (int done = 0; done < length; done += PAGE) {
                    copyPage(from, to, Math.min(done, length - PAGE));
                }
            }
            return view != null;
        } catch (TrailException | InternalError shrank) {
            return false;
        }
    }

    /** A word at a time, since a bulk copy of a lost page crashes the JVM on Arm. */
    private static void copyPage(ByteBuffer from, ByteBuffer to, int start) {
        for (int at = start; at < start + PAGE; at += Long.BYTES) {
            to.putLong(at, from.getLong(at));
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
            Unmapper.unmap(bytes);
            raisePendingFault();
            // A reader that has left the file has read its end, or reported that it could not.
            if (channel.isOpen() && channel.size() < end) {
                throw new EOFException("it shrank during the read");
            }
        } catch (IOException failure) {
            throw new TrailException("cannot read " + name, failure);
        }
    }

    /** A read of a lost page yields nonsense, and its error waits until the thread next enters the JVM, as this does. */
    @SuppressWarnings("UnnecessaryCheckNotNull")
    private void raisePendingFault() throws IOException {
        try {
            requireNonNull(new byte[Long.signum(end)][Long.signum(end)]);
        } catch (InternalError fault) {
            throw new IOException("it shrank, or its disk failed, during the read", fault);
        }
    }

    /** A scan makes too little garbage for the collector to release mappings, and Java 17 has no public way to. */
    private static final class Unmapper {
        private static final Consumer<ByteBuffer> CLEANER = cleaner();

        private Unmapper() {}

        static void unmap(ByteBuffer mapping) {
            CLEANER.accept(mapping);
        }

        private static Consumer<ByteBuffer> cleaner() {
            try {
                Class<?> type = Class.forName("sun.misc.Unsafe");
                Field instance = type.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                Object unsafe = instance.get(null);
                Method invokeCleaner = type.getMethod("invokeCleaner", ByteBuffer.class);
                return mapping -> {
                    try {
                        invokeCleaner.invoke(unsafe, mapping);
                    } catch (ReflectiveOperationException refused) {
                        // The collector releases it in the end.
                    }
                };
            } catch (ReflectiveOperationException unavailable) {
                return mapping -> {};
            }
        }
    }
}
