package io.ggtrail.format.record;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.ByteSource;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.View;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The part of a file that is in memory. It slides only on {@link #slideTo}, so records stay in place while a reader
 * looks ahead. For one thread.
 */
final class Window implements AutoCloseable {
    /** How far reading gets before the window slides: small enough to stay in the core's cache. */
    static final int SPAN = 256 << 10;

    private static final int CAPACITY = SPAN * 2;
    private static final int FIRST_READ = 16 << 10;

    /** A reader that jumps from candidate to candidate needs a record or two at each. */
    private static final int READ_AFTER_JUMP = 2 << 10;

    /** Kept behind the reader, for what the end of a damaged range tells. */
    private static final int HISTORY = 512;

    final byte[] bytes;

    /** The RBA of {@code bytes[0]}. */
    long base;

    int limit;

    private final TrailFile file;
    private @Nullable ByteSource source;
    private @Nullable IOException failure;
    private boolean ended;
    private int readSize = FIRST_READ;

    /** Takes over {@code spare}'s memory if that is large enough. */
    Window(TrailFile file, @Nullable Window spare) {
        this.file = file;
        int capacity = file.isRandomAccess() ? (int) Math.min(CAPACITY, file.storedSize() + 1) : CAPACITY;
        this.bytes = spare != null && spare.bytes.length >= capacity ? spare.bytes : new byte[capacity];
    }

    /** Makes room ahead of {@code rba}, and returns its index. */
    int slideTo(long rba) {
        if (rba < base || rba > base + limit) {
            readSize = limit > 0 && rba > base + limit + READ_AFTER_JUMP ? READ_AFTER_JUMP : readSize;
            base = rba;
            limit = 0;
            ended = false;
            failure = null;
        } else if (rba - base >= SPAN) {
            int dropped = (int) (rba - base) - HISTORY;
            System.arraycopy(bytes, dropped, bytes, 0, limit - dropped);
            base += dropped;
            limit -= dropped;
        }
        return (int) (rba - base);
    }

    /** Makes the next read about that long. */
    void expect(long bytes) {
        readSize = (int) Math.min(SPAN, bytes);
    }

    /** Reads more behind the bytes that are here. False at the end of the file, on a failure, or when full. */
    boolean extend() {
        int room = Math.min(
                bytes.length - limit, limit < SPAN ? Math.min(readSize, SPAN - limit + FIRST_READ) : FIRST_READ);
        if (ended || room == 0) {
            return false;
        }
        readSize = Math.min(SPAN, readSize * 4);
        try {
            int count = source().read(base + limit, bytes, limit, room);
            limit += count;
            ended = count == 0;
        } catch (IOException unreadable) {
            failure = unreadable;
            ended = true;
        }
        return !ended;
    }

    private ByteSource source() throws IOException {
        if (source == null) {
            source = file.open();
        }
        return source;
    }

    /** Null where the file can only be read, which also shows why. */
    @Nullable
    View view(long rba, int length) {
        try {
            return source() instanceof View.Source viewable ? viewable.view(rba, length) : null;
        } catch (IOException unreadable) {
            return null;
        }
    }

    /** Reads until {@code index} bytes are here, or no more can be. */
    void extendTo(int index) {
        boolean more = true;
        while (more && limit < index) {
            more = extend();
        }
    }

    /** Whether {@code index} is where the readable bytes end. */
    boolean endsAt(int index) {
        extendTo(index + 1);
        return ended && index == limit;
    }

    /** Why reading stopped before the end of the file, if it did. */
    @Nullable
    IOException failure() {
        return failure;
    }

    @Override
    public void close() {
        try {
            if (source != null) {
                source.close();
                source = null;
            }
        } catch (IOException unclosed) {
            throw new TrailException("cannot close " + file, unclosed);
        }
    }
}
