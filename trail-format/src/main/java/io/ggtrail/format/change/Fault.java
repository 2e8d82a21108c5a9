package io.ggtrail.format.change;

import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.record.TrailRecord;

/**
 * Bytes that failed a structural check.
 *
 * @param reason which check
 * @param hex the bytes, up to {@link #MAX_BYTES} of them
 */
public record Fault(String reason, String hex) {
    public static final int MAX_BYTES = 1 << 16;

    static Fault of(String reason, TrailRecord record) {
        return new Fault(reason, Bytes.hex(record.data(), 0, Math.min(record.dataLength(), MAX_BYTES)));
    }
}
