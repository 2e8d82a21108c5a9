package io.ggtrail.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.Position;
import io.ggtrail.format.scan.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The head of one file's index. The file is cut into blocks at the starts of transactions, and blocks into stretches.
 *
 * @param stamp of the file
 * @param source the file's path, or its archive's
 * @param flags {@link #SOUND} and the others
 * @param changes how many it has
 * @param span the ranges of all of them
 * @param firstCsn that of the first transaction that starts in it, or empty
 * @param lastCsn that of the last
 * @param resumeAt where the transactions with that last CSN start
 * @param recordsEnd where its last change ends
 * @param unusual pairs of RBAs between which everything must be read. The last ends at the largest long
 * @param shapes its table definitions, in the order of their first changes
 * @param blocks how many it has
 * @param postings how many pairs of a key and a block it has
 * @param stretches how many it has
 */
@SuppressWarnings("ArrayRecordComponent")
public record FileSummary(
        FileStamp stamp,
        String source,
        int flags,
        long changes,
        Span span,
        String firstCsn,
        String lastCsn,
        long resumeAt,
        long recordsEnd,
        long[] unusual,
        ByteBuffer shapes,
        int blocks,
        int postings,
        int stretches) {
    /** No reader meets a problem in it, but for a torn end. */
    public static final int SOUND = 1;

    /** It has nothing but definitions and readable rows, in transactions that are whole and ascend. */
    public static final int CALM = 2;

    public static final int STARTS_IN_TRANSACTION = 4;
    public static final int ENDS_IN_TRANSACTION = 8;
    public static final int TORN = 16;

    /** It has begin or abort records, which concern the rows of other files too. */
    public static final int MARKED = 32;

    /** Its start was taken over from an earlier entry, and not read again. */
    public static final int RESUMED = 64;

    /** The letters GGIX, and the version of the layout and of the hashes in it. */
    private static final long MAGIC = 0x4747_4958_0000_0001L;

    public boolean is(int flag) {
        return (flags & flag) != 0;
    }

    /** It starts with its own length, which is a multiple of four. */
    public byte[] encode() {
        byte[] described = new byte[shapes.remaining()];
        shapes.duplicate().get(described);
        byte[][] texts = {source.getBytes(UTF_8), firstCsn.getBytes(UTF_8), lastCsn.getBytes(UTF_8), described};
        ByteBuffer out = ByteBuffer.allocate(256
                        + Long.BYTES * unusual.length
                        + Arrays.stream(texts).mapToInt(text -> text.length).sum())
                .putInt(0);
        LongStream.of(
                        MAGIC,
                        stamp.identity(),
                        stamp.size(),
                        stamp.changed(),
                        stamp.edges(),
                        flags,
                        changes,
                        span.lowestCsn(),
                        span.highestCsn(),
                        span.earliest(),
                        span.latest(),
                        resumeAt,
                        recordsEnd,
                        blocks,
                        postings,
                        stretches,
                        unusual.length)
                .forEach(out::putLong);
        Arrays.stream(unusual).forEach(out::putLong);
        Arrays.stream(texts).forEach(text -> out.putInt(text.length).put(text));
        int length = (out.position() + 3) & ~3;
        return Arrays.copyOf(out.putInt(0, length).array(), length);
    }

    static FileSummary decode(ByteBuffer in, long seqno) throws IOException {
        long[] numbers = new long[17];
        in.position(Integer.BYTES);
        if (in.remaining() < Long.BYTES * numbers.length || in.getLong(in.position()) != MAGIC) {
            throw new PagedFile.Corrupt();
        }
        LongBuffer longs = in.asLongBuffer().get(numbers);
        long[] unusual = new long[(int) numbers[16]];
        in.position(in.position() + Long.BYTES * longs.get(unusual).position());
        return new FileSummary(
                new FileStamp(numbers[1], numbers[2], numbers[3], numbers[4]),
                text(in),
                (int) numbers[5],
                numbers[6],
                new Span(
                        new Position(seqno, 0),
                        new Position(seqno + 1, 0),
                        numbers[7],
                        numbers[8],
                        numbers[9],
                        numbers[10]),
                text(in),
                text(in),
                numbers[11],
                numbers[12],
                unusual,
                ByteBuffer.wrap(bytes(in)),
                (int) numbers[13],
                (int) numbers[14],
                (int) numbers[15]);
    }

    private static String text(ByteBuffer in) {
        return new String(bytes(in), UTF_8);
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }
}
