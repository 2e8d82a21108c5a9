package io.ggtrail.format.record;

/**
 * Which parts of a file are little-endian. A reader settles each from the file's own structure.
 *
 * @param frames the lengths of frames and of the tokens directly inside them
 * @param fields header fields, column indexes and lengths
 * @param tokens lengths inside the GGS tokens
 * @param tableIndex the index in a header's tail
 * @param metadata the body of a metadata record
 * @param beforeLength the length of the before image in a unified update
 */
public record ByteOrders(
        boolean frames, boolean fields, boolean tokens, boolean tableIndex, boolean metadata, boolean beforeLength) {
    public static final ByteOrders BIG = new ByteOrders(false, false, false, false, false, false);
    public static final ByteOrders LITTLE = new ByteOrders(true, true, true, true, true, true);
}
