package io.ggtrail.format.internal;

import io.ggtrail.format.TrailException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A stretch of a file that is read where it lies. It serves only to rule records out: values come from ordinary reads. */
public interface View extends AutoCloseable {
    /** Bytes that can be viewed. */
    interface Source {
        /** About {@code length} bytes from {@code offset}, or fewer; null if an ordinary read must show what is there. */
        @Nullable
        View view(long offset, int length);
    }

    /** Big-endian, from index 0 to its limit. Use only the getters of single values: a bulk copy can crash the JVM. */
    ByteBuffer bytes();

    /** False once its memory holds other bytes. */
    boolean isCurrent();

    /** Throws a {@link TrailException} if the file lost these bytes while they were viewed. */
    @Override
    void close();
}
