package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.table.Table;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A transaction as one of two trails has it.
 *
 * @param inB which trail
 * @param number see {@link Difference#number}
 * @param digest of its decoded values
 * @param whole whether its end is in the trail
 * @param readable whether every value could be decoded
 */
record SentTransaction(
        boolean inB,
        long number,
        String csn,
        @Nullable String xid,
        long time,
        Position start,
        Position last,
        long changes,
        long digest,
        boolean whole,
        boolean readable) {
    static final Codec<SentTransaction> CODEC = new Codec<>() {
        @Override
        public long weight(SentTransaction sent) {
            return 250;
        }

        @Override
        public void write(SentTransaction sent, DataOutput out) throws IOException {
            out.writeBoolean(sent.inB);
            out.writeLong(sent.number);
            Codec.writeText(sent.csn, out);
            Codec.writeText(sent.xid, out);
            out.writeLong(sent.time);
            Codec.writePosition(sent.start, out);
            Codec.writePosition(sent.last, out);
            out.writeLong(sent.changes);
            out.writeLong(sent.digest);
            out.writeBoolean(sent.whole);
            out.writeBoolean(sent.readable);
        }

        @Override
        public SentTransaction read(DataInput in) throws IOException {
            return new SentTransaction(
                    in.readBoolean(),
                    in.readLong(),
                    requireNonNull(Codec.readText(in)),
                    Codec.readText(in),
                    in.readLong(),
                    requireNonNull(Codec.readPosition(in)),
                    requireNonNull(Codec.readPosition(in)),
                    in.readLong(),
                    in.readLong(),
                    in.readBoolean(),
                    in.readBoolean());
        }
    };

    /** Gives the transactions in those slots of {@link CsnSums}, but for any that never committed or is still being written. */
    static void forEach(DiffSide side, boolean inB, CsnSpan span, BitSet slots, Consumer<SentTransaction> taker) {
        Joiner joiner = new Joiner(taker);
        side.scan.silently().run(() -> new Stretch(side, inB, span, slots, joiner));
        joiner.flush();
    }

    /** This part of a transaction with the part behind it. */
    private SentTransaction plus(SentTransaction rest) {
        return new SentTransaction(
                inB,
                number,
                csn,
                xid,
                time,
                start,
                rest.last,
                changes + rest.changes,
                digest + rest.digest,
                whole,
                readable && rest.readable);
    }

    private SentTransaction numbered(long place) {
        return new SentTransaction(inB, place, csn, xid, time, start, last, changes, digest, whole, readable);
    }

    /** Puts together the parts of a transaction that spans stretches, and numbers the transactions. */
    private static final class Joiner {
        private final Consumer<SentTransaction> taker;
        private @Nullable SentTransaction open;
        private long number;

        Joiner(Consumer<SentTransaction> taker) {
            this.taker = taker;
        }

        /** Null stands for any number of transactions that are passed over. */
        void accept(@Nullable SentTransaction part) {
            if (part != null && open != null && open.start.equals(part.start)) {
                open = open.plus(part);
            } else {
                flush();
                number++;
                open = part == null ? null : part.numbered(number);
            }
        }

        void flush() {
            if (open != null) {
                taker.accept(open);
                open = null;
            }
        }
    }

    private static final class Stretch implements Batch {
        private final DiffSide side;
        private final boolean inB;
        private final CsnSpan span;
        private final BitSet slots;
        private final Joiner joiner;
        private final List<@Nullable SentTransaction> parts = new ArrayList<>();
        private final ValueDigest digest = new ValueDigest();
        private boolean passedAny;

        Stretch(DiffSide side, boolean inB, CsnSpan span, BitSet slots, Joiner joiner) {
            this.side = side;
            this.inB = inB;
            this.span = span;
            this.slots = slots;
            this.joiner = joiner;
        }

        @Override
        public Predicate<PlainChange> sieve(Table table) {
            return side.compares(table.name()) ? this::skim : PlainChange.ANY;
        }

        private boolean skim(PlainChange change) {
            long csn = change.csnNumber();
            boolean passes = csn >= 0 && !CsnSums.holds(slots, csn);
            passedAny |= passes;
            return passes;
        }

        @Override
        public void add(ChangeCursor change) {
            String csn = change.csn();
            if (csn == null
                    || !side.compares(change)
                    || change.state() == TransactionState.ABANDONED
                    || change.state() == TransactionState.OPEN) {
                return;
            } else if (!CsnSums.holds(slots, Csn.hash(csn)) || span.compare(csn) != 0) {
                passedAny = true;
                return;
            }
            notePassed();
            boolean readable = digest.of(change);
            parts.add(new SentTransaction(
                    inB,
                    0,
                    csn,
                    change.xid(),
                    change.time(),
                    change.transaction().start(),
                    change.position(),
                    1,
                    digest.value(),
                    change.state() == TransactionState.COMMITTED,
                    readable));
        }

        private void notePassed() {
            if (passedAny) {
                parts.add(null);
                passedAny = false;
            }
        }

        @Override
        public long weight() {
            return 150L * parts.size();
        }

        @Override
        public boolean deliver() {
            notePassed();
            parts.forEach(joiner::accept);
            return true;
        }
    }
}
