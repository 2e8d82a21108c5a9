package io.ggtrail.format.internal;

import io.ggtrail.format.Position;
import io.ggtrail.format.scan.Span;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What follows a {@link FileSummary}, read a page at a time. All of it is ints: each block's RBA; where each bucket's
 * postings start; the postings; the stretches; and the bits of the stretches' XIDs.
 *
 * <p>A key's hash has 32 bits. The upper ones choose a bucket, and a posting holds the others and then a block's number.
 */
public final class IndexBody implements Closeable {
    /** A stretch is its first block, its first int of XID bits, its RBA, the bits of its tables, and four longs of its span. */
    public static final int STRETCH_BYTES = 3 * Integer.BYTES + 5 * Long.BYTES;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final FileSummary summary;
    private final PagedFile pages;
    private final int bits;
    private final long rbasAt;
    private final long bucketsAt;
    private final long postingsAt;
    private final long stretchesAt;
    private final long xidsAt;

    /**
     * Blocks of about 256 KB together.
     *
     * @param firstBlock its first
     * @param endBlock the one behind its last
     * @param xidsFrom where its XIDs' bits start, in ints
     * @param xidsTo where they end
     * @param tables the {@link #tableBit} of each table in it
     * @param span its ranges
     */
    public record Stretch(int firstBlock, int endBlock, int xidsFrom, int xidsTo, long tables, Span span) {}

    IndexBody(FileSummary summary, PagedFile pages) throws IOException {
        this.summary = summary;
        this.pages = pages;
        this.bits = bitsFor(summary.blocks(), summary.postings());
        this.rbasAt = pages.intAt(0);
        this.bucketsAt = rbasAt + (long) Integer.BYTES * summary.blocks();
        this.postingsAt = bucketsAt + Integer.BYTES * ((1L << bits) + 1);
        this.stretchesAt = postingsAt + (long) Integer.BYTES * summary.postings();
        this.xidsAt = stretchesAt + (long) STRETCH_BYTES * summary.stretches() + 2 * Integer.BYTES;
    }

    /** Enough to number the blocks, and for about thirty postings in a bucket at most. */
    public static int bitsFor(int blocks, int postings) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(blocks, postings / 32));
    }

    public static int hash(long print) {
        return (int) (((print ^ (print >>> 29)) * MIX) >>> Integer.SIZE);
    }

    /** Stands for the key of a change that may be any row's. */
    public static long anyKey(Table table) {
        return KeyPrints.inTable(table, Fingerprint.UNDECODABLE);
    }

    /** Stands beside the two keys of a key change. */
    public static long keyChange(Table table) {
        return KeyPrints.inTable(table, Long.MAX_VALUE);
    }

    public static long tableBit(Table table) {
        return 1L << (hash(table.name().hashCode()) & 63);
    }

    /** Which of that many ints holds an XID's bits. */
    public static int xidSlot(int xidHash, int ints) {
        return Integer.remainderUnsigned(hash(xidHash), ints);
    }

    public static int xidBits(int xidHash) {
        int hash = hash(~(long) xidHash);
        return 1 << hash | 1 << (hash >>> 5) | 1 << (hash >>> 10);
    }

    /** The largest long for the block behind the last. */
    public long rbaOf(int block) throws IOException {
        return block == summary.blocks()
                ? Long.MAX_VALUE
                : Integer.toUnsignedLong(pages.intAt(rbasAt + (long) Integer.BYTES * block));
    }

    /** The start of the last block that starts before that RBA. */
    long blockBefore(long rba) throws IOException {
        int low = 0;
        for (int high = summary.blocks() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (rbaOf(middle) < rba) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return rbaOf(low);
    }

    /** Marks the blocks that may have that key. */
    void find(long print, BitSet blocks) throws IOException {
        int hash = hash(print);
        long bucket = bucketsAt + (long) Integer.BYTES * (hash >>> (Integer.SIZE - bits));
        int first = pages.intAt(bucket);
        byte[] postings = pages.bytesAt(
                        postingsAt + (long) Integer.BYTES * first,
                        Integer.BYTES * (pages.intAt(bucket + Integer.BYTES) - first))
                .array();
        for (int at = 0; at < postings.length; at += Integer.BYTES) {
            int block = Bytes.i32(postings, at, false) ^ (hash << bits);
            if (block >>> bits == 0) {
                blocks.set(block);
            }
        }
    }

    /** Each as its hash and then its block, in one long. */
    public long[] postings() throws IOException {
        IntBuffer starts =
                pages.bytesAt(bucketsAt, (int) (postingsAt - bucketsAt)).asIntBuffer();
        IntBuffer stored =
                pages.bytesAt(postingsAt, (int) (stretchesAt - postingsAt)).asIntBuffer();
        long[] postings = new long[summary.postings()];
        for (int bucket = 0; bucket < 1 << bits; bucket++) {
            for (int at = starts.get(bucket); at < starts.get(bucket + 1); at++) {
                int hash = bucket << (Integer.SIZE - bits) | stored.get(at) >>> bits;
                postings[at] = (long) hash << Integer.SIZE | (stored.get(at) & ((1 << bits) - 1));
            }
        }
        return postings;
    }

    public List<Stretch> stretches() throws IOException {
        ByteBuffer in = pages.bytesAt(stretchesAt, (int) (xidsAt - stretchesAt));
        List<Stretch> stretches = new ArrayList<>(summary.stretches());
        long seqno = summary.span().from().seqno();
        for (int at = 0; stretches.size() < summary.stretches(); at += STRETCH_BYTES) {
            int next = at + STRETCH_BYTES;
            Position from = new Position(seqno, Integer.toUnsignedLong(in.getInt(at + 8)));
            Position to = stretches.size() == summary.stretches() - 1
                    ? summary.span().to()
                    : new Position(seqno, Integer.toUnsignedLong(in.getInt(next + 8)));
            stretches.add(new Stretch(
                    in.getInt(at),
                    in.getInt(next),
                    in.getInt(at + 4),
                    in.getInt(next + 4),
                    in.getLong(at + 12),
                    new Span(
                            from,
                            to,
                            in.getLong(at + 20),
                            in.getLong(at + 28),
                            in.getLong(at + 36),
                            in.getLong(at + 44))));
        }
        return stretches;
    }

    public int[] xidBits(Stretch stretch) throws IOException {
        int[] ints = new int[stretch.xidsTo - stretch.xidsFrom];
        pages.bytesAt(xidsAt + (long) Integer.BYTES * stretch.xidsFrom, Integer.BYTES * ints.length)
                .asIntBuffer()
                .get(ints);
        return ints;
    }

    boolean mayHoldXid(Stretch stretch, int xidHash) throws IOException {
        int slot = stretch.xidsFrom + xidSlot(xidHash, stretch.xidsTo - stretch.xidsFrom);
        return (~pages.intAt(xidsAt + (long) Integer.BYTES * slot) & xidBits(xidHash)) == 0;
    }

    /** Reads every page. */
    public void verify() throws IOException {
        pages.bytesAt(0, (int) xidsAt + Integer.BYTES * pages.intAt(xidsAt - Integer.BYTES));
    }

    @Override
    public void close() throws IOException {
        pages.close();
    }
}
