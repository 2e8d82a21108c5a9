package io.ggtrail.cli.replica;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Spool;
import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in a temporary file, found by a hash of their keys. Each takes eight bytes of memory. */
final class ExportRows implements AutoCloseable {
    private static final int OFFSET_BITS = 36;
    private static final long OFFSETS = (1L << OFFSET_BITS) - 1;

    private final Spool spool = new Spool();

    /** A hash above an offset in the spool, sorted once all rows are there. */
    private long[] entries = new long[1024];

    private int count;

    void add(List<@Nullable String> key, @Nullable String[] row) {
        long offset = spool.endBlock();
        if (offset > OFFSETS) {
            throw new TrailException("the export holds more than 64 GB, which is the limit; compare with --target");
        }
        spool.append(out -> {
            for (String cell : row) {
                Codec.writeText(cell, out);
            }
        });
        if (count == entries.length) {
            entries = Arrays.copyOf(entries, count + count / 2);
        }
        entries[count++] = hash(key) | offset;
    }

    void finish() {
        spool.endBlock();
        Arrays.sort(entries, 0, count);
    }

    private static long hash(List<@Nullable String> key) {
        long hash = 0;
        for (String value : key) {
            for (int at = 0; value != null && at < value.length(); at++) {
                hash = (hash + value.charAt(at)) * 0x9E3779B97F4A7C15L;
            }
            hash = Long.rotateLeft(hash, 31) * 0x9E3779B97F4A7C15L;
        }
        return hash & ~OFFSETS;
    }

    /** The rows with that key, and rarely others. */
    List<@Nullable String[]> candidates(List<@Nullable String> key, int width) {
        long hash = hash(key);
        int found = Arrays.binarySearch(entries, 0, count, hash);
        List<@Nullable String[]> rows = new ArrayList<>(1);
        for (int index = found < 0 ? -found - 1 : found;
                index < count && (entries[index] & ~OFFSETS) == hash;
                index++) {
            DataInput in = spool.read(entries[index] & OFFSETS).in();
            @Nullable String[] row = new String[width];
            try {
                for (int column = 0; column < width; column++) {
                    row[column] = Codec.readText(in);
                }
            } catch (IOException failure) {
                throw Spool.failed(failure);
            }
            rows.add(row);
        }
        return rows;
    }

    int count() {
        return count;
    }

    @Override
    public void close() {
        spool.close();
    }
}
