package io.ggtrail.format.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a compressed file has passed its checksum. That comes last, so whatever was read before the end is unproven.
 * Any number of threads may share it.
 */
final class Checksum {
    private final StreamSource.Opener plain;
    private volatile boolean reliedOn;
    private volatile boolean passed;

    Checksum(StreamSource.Opener plain) {
        this.plain = plain;
    }

    /** Notes that bytes are taken from {@code source}, and whether it gets to its end. */
    ByteSource watch(ByteSource source) {
        reliedOn = true;
        return new ByteSource() {
            private boolean failed;

            @Override
            public int read(long offset, byte[] into, int at, int length) throws IOException {
                try {
                    int count = source.read(offset, into, at, length);
                    if (count == 0 && !failed) {
                        passed = true;
                    }
                    return count;
                } catch (IOException failure) {
                    // A decompressor may report a clean end after it has failed.
                    failed = true;
                    throw failure;
                }
            }

            @Override
            public void close() throws IOException {
                source.close();
            }
        };
    }

    void trust() {
        passed = true;
    }

    /** Why the bytes that were taken can't be trusted, or null. Reads the file to its end if no reader has. */
    @Nullable
    IOException failure() {
        if (reliedOn && !passed) {
            try (InputStream in = plain.open()) {
                in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException failure) {
                return failure;
            }
            passed = true;
        }
        return null;
    }
}
