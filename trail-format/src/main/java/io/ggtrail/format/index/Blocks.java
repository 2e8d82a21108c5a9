package io.ggtrail.format.index;

import io.ggtrail.format.internal.FileSummary;
import io.ggtrail.format.internal.IndexBody;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The blocks, stretches and postings of one file while they are collected, and their layout in an {@link IndexBody}. */
final class Blocks {
    /** A block of ordinary transactions is closed at this size. Decoding that much costs about as much as getting there. */
    private static final int BLOCK_BYTES = 2 << 10;

    private static final int STRETCH_BYTES = 256 << 10;

    /** Eight bits for each. */
    private static final int XIDS_IN_AN_INT = 4;

    @SuppressWarnings("ArrayRecordComponent")
    private record Stretch(int firstBlock, Ranges ranges, int[] xidBits) {}

    /** Everything that was read since the last {@link #close}. */
    final Ranges group = new Ranges();

    /** Each a key's hash, and then its block. */
    private long[] postings;

    private int postingCount;
    private int placedPostings;
    private int[] starts = new int[64];
    private int count = 1;
    private final List<Long> unusual = new ArrayList<>(List.of(0L));
    private final List<Stretch> stretches = new ArrayList<>();
    private final Ranges lastGroup = new Ranges();
    private Ranges stretch = new Ranges();
    private int stretchStart;
    private int[] xids = new int[64];
    private int xidCount;
    private int placedXids;
    private boolean xidsLost;

    Blocks(long fileBytes) {
        // Changes are seldom shorter than this on average.
        postings = new long[(int) Math.min(fileBytes / 256, 1 << 22) + 1024];
    }

    /** Goes on from an earlier index, whose last block is unusual. */
    Blocks(FileSummary summary, IndexBody body) throws IOException {
        long[] stored = body.postings();
        postings = Arrays.copyOf(stored, stored.length + 1024);
        placedPostings = postingCount = stored.length;
        count = summary.blocks();
        starts = new int[count + 1];
        for (int block = 0; block < count; block++) {
            starts[block] = (int) body.rbaOf(block);
        }
        unusual.clear();
        Arrays.stream(summary.unusual(), 0, summary.unusual().length - 1).forEach(unusual::add);
        for (IndexBody.Stretch old : body.stretches()) {
            stretches.add(new Stretch(old.firstBlock(), Ranges.of(old.span(), old.tables()), body.xidBits(old)));
        }
        // The last stretch is taken up again. Its XIDs are gone, so it must answer for any.
        Stretch last = stretches.remove(stretches.size() - 1);
        stretch = last.ranges;
        stretchStart = last.firstBlock;
        xidsLost = true;
    }

    void post(long print) {
        if (postingCount == postings.length) {
            postings = Arrays.copyOf(postings, postingCount + postingCount / 2);
        }
        postings[postingCount++] = (long) IndexBody.hash(print) << Integer.SIZE;
    }

    void addXid(int hash) {
        if (xidCount == xids.length) {
            xids = Arrays.copyOf(xids, 2 * xidCount);
        }
        xids[xidCount++] = hash;
    }

    /** Puts the group, which starts there, into a block. */
    void close(long start, boolean ordinary) {
        boolean inUnusual = unusual.size() % 2 == 1;
        if (ordinary == inUnusual) {
            unusual.add(start);
        }
        if (ordinary == inUnusual || (ordinary && start - startOf(count - 1) >= BLOCK_BYTES)) {
            if (start - startOf(stretchStart) >= STRETCH_BYTES) {
                stretch.addRanges(group);
                endStretch();
            }
            starts = count < starts.length ? starts : Arrays.copyOf(starts, 2 * count);
            starts[count++] = (int) start;
        }
        for (; placedPostings < postingCount; placedPostings++) {
            postings[placedPostings] |= count - 1;
        }
        placedXids = xidCount;
        stretch.addAll(group);
        lastGroup.clear();
        lastGroup.addRanges(group);
        group.clear();
    }

    private void endStretch() {
        int[] bits = new int[xidsLost ? 1 : placedXids / XIDS_IN_AN_INT + 1];
        bits[0] = xidsLost ? -1 : 0;
        for (int at = 0; at < placedXids; at++) {
            bits[IndexBody.xidSlot(xids[at], bits.length)] |= IndexBody.xidBits(xids[at]);
        }
        stretches.add(new Stretch(stretchStart, stretch, bits));
        System.arraycopy(xids, placedXids, xids, 0, xidCount - placedXids);
        xidCount -= placedXids;
        xidsLost = false;
        stretchStart = count;
        stretch = new Ranges();
        stretch.addRanges(lastGroup);
    }

    /** After the last group, which is unusual. */
    void finish() {
        endStretch();
        unusual.add(Long.MAX_VALUE);
    }

    long[] unusual() {
        return unusual.stream().mapToLong(Long::longValue).toArray();
    }

    Ranges all() {
        Ranges all = new Ranges();
        stretches.forEach(each -> all.addAll(each.ranges));
        return all;
    }

    int count() {
        return count;
    }

    int postings() {
        return postingCount;
    }

    int stretches() {
        return stretches.size();
    }

    ByteBuffer encode(byte[] summary) {
        int bits = IndexBody.bitsFor(count, postingCount);
        int[] buckets = bucketEnds(bits);
        int[] sorted = fill(buckets, bits);
        int xidInts = stretches.stream().mapToInt(each -> each.xidBits.length).sum();
        ByteBuffer out = ByteBuffer.allocate(summary.length
                        + Integer.BYTES * (count + buckets.length + postingCount + 2 + xidInts)
                        + IndexBody.STRETCH_BYTES * stretches.size())
                .put(summary);
        put(Arrays.copyOf(starts, count), out);
        put(buckets, out);
        put(sorted, out);
        int xidsFrom = 0;
        for (Stretch each : stretches) {
            each.ranges.writeTo(out.putInt(each.firstBlock).putInt(xidsFrom).putInt(starts[each.firstBlock]));
            xidsFrom += each.xidBits.length;
        }
        out.putInt(count).putInt(xidsFrom);
        stretches.forEach(each -> put(each.xidBits, out));
        return out.flip();
    }

    private int[] bucketEnds(int bits) {
        int[] buckets = new int[(1 << bits) + 1];
        for (int at = 0; at < postingCount; at++) {
            buckets[(int) (postings[at] >>> (Long.SIZE - bits))]++;
        }
        for (int bucket = 1; bucket < buckets.length; bucket++) {
            buckets[bucket] += buckets[bucket - 1];
        }
        return buckets;
    }

    /** Fills each bucket from its end, which leaves its start in the list. */
    private int[] fill(int[] buckets, int bits) {
        int[] sorted = new int[postingCount];
        for (int at = 0; at < postingCount; at++) {
            sorted[--buckets[(int) (postings[at] >>> (Long.SIZE - bits))]] =
                    (int) (postings[at] >>> Integer.SIZE) << bits | (int) postings[at];
        }
        return sorted;
    }

    private long startOf(int block) {
        return Integer.toUnsignedLong(starts[block]);
    }

    private static void put(int[] ints, ByteBuffer out) {
        out.asIntBuffer().put(ints);
        out.position(out.position() + Integer.BYTES * ints.length);
    }
}
