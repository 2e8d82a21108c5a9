package io.ggtrail.format.analysis;

import io.ggtrail.format.Csn;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.Hashes;
import io.ggtrail.format.internal.PerTable;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rules nearly all transactions of two trails out of a comparison, in fixed memory. One trail adds a checksum of each
 * change to the slot of its CSN and the other takes it away, so only slots that are not back at zero need a closer look.
 */
final class CsnSums {
    private static final int SLOTS = 1 << 20;

    /** All that gives a table's bytes their meaning. */
    private static final PerTable<Long> MEANING = new PerTable<>(table -> {
        long hash = Hashes.add(0, table.name());
        for (Column column : table.columns()) {
            hash = Hashes.add(
                    Hashes.add(
                            hash,
                            column.name() + column.kind() + column.encoding().charset()),
                    column.definition().scale());
        }
        return hash;
    });

    private final long[] sums = new long[SLOTS];
    private final BitSet doubtful = new BitSet();

    private static int slot(long csnHash) {
        return (int) csnHash & (SLOTS - 1);
    }

    /** Call it once both trails are in. */
    BitSet unbalanced() {
        for (int slot = 0; slot < SLOTS; slot++) {
            if (sums[slot] != 0) {
                doubtful.set(slot);
            }
        }
        return doubtful;
    }

    static boolean holds(BitSet slots, long csnHash) {
        return slots.get(slot(csnHash));
    }

    /** Adds one trail's changes within the span, with that sign. */
    Batch batch(DiffSide side, CsnSpan span, int sign) {
        return new Stretch(side, span, sign);
    }

    private final class Stretch implements Batch {
        private final DiffSide side;
        private final CsnSpan span;
        private final int sign;
        private final DiffSide.Part seen = new DiffSide.Part();
        private final List<Integer> ownDoubtful = new ArrayList<>();

        /** For each transaction, its slot and its sum. */
        private long[] pairs = new long[64];

        private int end;
        private long transaction = -1;
        private long name;
        private boolean inSpan;

        Stretch(DiffSide side, CsnSpan span, int sign) {
            this.side = side;
            this.span = span;
            this.sign = sign;
        }

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table table) {
            if (!seen.knows(table)) {
                return null;
            }
            long meaning = MEANING.get(table);
            boolean compared = side.compares(table.name());
            return change -> (change.transactionId() == transaction || begin(change))
                    && (compared ? take(change, meaning) : !inSpan || seen.leavesOut(table));
        }

        private boolean begin(PlainChange change) {
            if (!change.startsTransaction()
                    || change.startsRemarkableTransaction()
                    || change.xidHash() == 0
                    || !span.isNumeric()) {
                return false;
            }
            long csn = change.csnNumber();
            begin(change.transactionId(), csn, change.xidHash(), span.compare(csn) == 0);
            seen.count(span.compare(csn));
            return true;
        }

        private void begin(long id, long csnHash, int xidHash, boolean within) {
            transaction = id;
            inSpan = within;
            name = Hashes.add(csnHash, xidHash);
            pairs = end < pairs.length ? pairs : Arrays.copyOf(pairs, 2 * end);
            pairs[end] = slot(csnHash);
            end += 2;
        }

        @SuppressWarnings("EnumOrdinal") // The sum never outlives the process.
        private boolean take(Outline change, long meaning) {
            if (inSpan) {
                pairs[end - 1] +=
                        Hashes.add(Hashes.add(name + meaning, change.operation().ordinal()), change.imageSum());
            }
            return true;
        }

        @Override
        public void add(ChangeCursor change) {
            String csn = change.csn();
            seen.meet(change);
            if (change.transactionId() != transaction) {
                begin(
                        change.transactionId(),
                        csn == null ? 0 : Csn.hash(csn),
                        Objects.hashCode(change.xid()),
                        csn != null && span.compare(csn) == 0);
                if (csn != null && change.startsTransaction() && change.state() == TransactionState.COMMITTED) {
                    seen.count(span.compare(csn));
                }
                if (csn != null && (change.state() != TransactionState.COMMITTED || change.xid() == null)) {
                    ownDoubtful.add((int) pairs[end - 2]);
                }
            }
            if (side.compares(change)) {
                Lobs lobs = change.lobs();
                Fault fault = change.fault();
                long beside = lobs != null
                        ? lobs.bytes()
                        : fault != null ? fault.hex().hashCode() : Objects.hashCode(change.ddl());
                take(change, MEANING.get(change.definition()) + beside);
            } else if (inSpan) {
                seen.leavesOut(change.definition());
            }
        }

        @Override
        public long weight() {
            return 8L * pairs.length;
        }

        @Override
        public boolean deliver() {
            for (int at = 0; at < end; at += 2) {
                sums[(int) pairs[at]] += sign * pairs[at + 1];
            }
            ownDoubtful.forEach(doubtful::set);
            side.addAll(seen);
            return true;
        }
    }
}
