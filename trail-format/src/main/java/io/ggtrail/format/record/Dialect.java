package io.ggtrail.format.record;

import io.ggtrail.format.Token;

/** The byte orders of one file, each settled by the first record that passes its checks in only one order. Thread-safe. */
final class Dialect {
    /** One part's order. */
    static final class Order {
        private static final int UNSETTLED = 0;
        private static final int BIG = 1;
        private static final int LITTLE = 2;

        private volatile int state = UNSETTLED;

        /** Settles the order if exactly one fits, and returns whether either does. */
        boolean settle(boolean bigFits, boolean littleFits) {
            if (bigFits != littleFits) {
                state = littleFits ? LITTLE : BIG;
            }
            return bigFits || littleFits;
        }

        boolean isSettled() {
            return state != UNSETTLED;
        }

        boolean isLittle() {
            return state == LITTLE;
        }

        boolean or(boolean fallback) {
            return isSettled() ? isLittle() : fallback;
        }
    }

    final Order frames = new Order();
    final Order fields = new Order();
    final Order tokens = new Order();
    final Order tableIndex = new Order();
    final Order metadata = new Order();
    final Order beforeLength = new Order();

    /** Settles what a record's tokens and data can. A slice's boundary may be older than its file's order, and a piece of continued data holds no length. */
    void learnFrom(TrailRecord record, boolean isPiece) {
        if (!tokens.isSettled() && record.type() != RecordType.METADATA) {
            int end = record.ggs + record.ggsLength;
            tokens.settle(
                    Token.tile(record.bytes, record.ggs, end, false), Token.tile(record.bytes, record.ggs, end, true));
        }
        if (!beforeLength.isSettled() && !isPiece && record.lengthPrefix() == Integer.BYTES) {
            beforeLength.settle(record.firstImageLength(false) >= 0, record.firstImageLength(true) >= 0);
        }
    }

    ByteOrders snapshot() {
        boolean usual = fields.isLittle();
        return new ByteOrders(
                frames.isLittle(),
                usual,
                tokens.or(usual),
                tableIndex.or(usual),
                metadata.or(usual),
                beforeLength.or(usual));
    }
}
