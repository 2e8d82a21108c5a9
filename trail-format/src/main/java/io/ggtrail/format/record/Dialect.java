package io.ggtrail.format.record;

/**
 * The byte orders of one file, each settled by the first record that passes its checks in only one order. Threads that
 * share a file race only to write the same answer.
 */
final class Dialect {
    /** One part's order. Until it is settled, the value is only the first to try. */
    static final class Order {
        boolean little;
        boolean settled;

        /** Settles the order if exactly one fits, and returns whether either does. */
        boolean settle(boolean bigFits, boolean littleFits) {
            if (bigFits != littleFits) {
                little = littleFits;
                settled = true;
            }
            return bigFits || littleFits;
        }

        boolean or(boolean fallback) {
            return settled ? little : fallback;
        }
    }

    final Order frames = new Order();
    final Order fields = new Order();
    final Order tokens = new Order();
    final Order tableIndex = new Order();
    final Order metadata = new Order();
    final Order beforeLength = new Order();

    ByteOrders snapshot() {
        boolean usual = fields.little;
        return new ByteOrders(
                frames.little,
                usual,
                tokens.or(usual),
                tableIndex.or(usual),
                metadata.or(usual),
                beforeLength.or(usual));
    }
}
