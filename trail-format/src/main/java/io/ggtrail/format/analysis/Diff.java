package io.ggtrail.format.analysis;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Sorter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares two trails transaction by transaction, over the CSNs that both cover. It reads each once, and again where
 * they differ. Many differences wait in a temporary file until it is closed.
 */
public final class Diff implements AutoCloseable {
    private final DiffSide a;
    private final DiffSide b;
    private final CsnSpan span;
    private final Sorter<Difference> differences = new Sorter<>(
            Comparator.<Difference, Boolean>comparing(each -> !each.kind().isOfA())
                    .thenComparingLong(Difference::number),
            new DifferenceCodec());
    private long unjudged;
    private @Nullable Difference firstUnjudged;

    /** {@code copy} is the trail that was made from {@code original}. */
    public Diff(TrailScan original, TrailScan copy) {
        a = new DiffSide(original);
        b = new DiffSide(copy);
        String low = Csn.compare(a.firstCsn, b.firstCsn) > 0 ? a.firstCsn : b.firstCsn;
        CsnSums sums = new CsnSums();
        read(b, sums, new CsnSpan(low, null), -1);
        a.comparedTables = b.tables;
        read(a, sums, new CsnSpan(low, requireNonNullElse(b.highestCsn, b.firstCsn)), 1);
        span = commonSpan(low);
        BitSet slots = sums.unbalanced();
        if (!slots.isEmpty()) {
            try (Sorter<SentTransaction> byCsn =
                    new Sorter<>(comparing(SentTransaction::csn, Csn::compare), SentTransaction.CODEC)) {
                CsnSpan inB = new CsnSpan(low, null);
                SentTransaction.forEach(a, false, span, slots, byCsn::add);
                SentTransaction.forEach(b, true, inB, slots, byCsn::add);
                List<SentTransaction> sameCsn = new ArrayList<>();
                byCsn.forEach(sent -> {
                    if (!sameCsn.isEmpty() && Csn.compare(sameCsn.get(0).csn(), sent.csn()) != 0) {
                        match(sameCsn);
                    }
                    sameCsn.add(sent);
                });
                match(sameCsn);
            }
        }
    }

    private static void read(DiffSide side, CsnSums sums, CsnSpan within, int sign) {
        side.scan.alsoReportingTo(side::note).run(() -> sums.batch(side, within, sign));
        side.finish();
    }

    private CsnSpan commonSpan(String low) {
        String endOfA = requireNonNullElse(a.highestCsn, a.firstCsn);
        String endOfB = requireNonNullElse(b.highestCsn, b.firstCsn);
        String high = Csn.compare(endOfA, endOfB) < 0 ? endOfA : endOfB;
        if (Csn.compare(low, high) > 0) {
            throw new TrailException(
                    TrailException.Kind.NOT_THERE,
                    null,
                    "the trails have no span in common: one goes from CSN " + a.firstCsn + " to " + endOfA
                            + ", and the other from " + b.firstCsn + " to " + endOfB);
        }
        return new CsnSpan(low, high);
    }

    /** Takes all the transactions with one CSN, each trail's in its order. */
    private void match(List<SentTransaction> sameCsn) {
        Map<Optional<String>, List<SentTransaction>> byXid = new LinkedHashMap<>();
        sameCsn.forEach(sent -> byXid.computeIfAbsent(Optional.ofNullable(sent.xid()), absent -> new ArrayList<>(2))
                .add(sent));
        List<SentTransaction> shared = byXid.values().stream()
                .filter(copies ->
                        !copies.get(0).inB() && copies.get(copies.size() - 1).inB())
                .flatMap(List::stream)
                .toList();
        for (List<SentTransaction> copies : byXid.values()) {
            List<SentTransaction> inA =
                    copies.stream().filter(sent -> !sent.inB()).toList();
            List<SentTransaction> inB = copies.subList(inA.size(), copies.size());
            if (inA.isEmpty() || inB.isEmpty()) {
                matchAlone(copies, shared);
            } else {
                matchCopies(inA, inB);
            }
        }
        sameCsn.clear();
    }

    private void matchAlone(List<SentTransaction> copies, List<SentTransaction> shared) {
        SentTransaction first = copies.get(0);
        DiffSide own = first.inB() ? b : a;
        int place = placeInSpan(first, first.inB() ? a : b, shared);
        Set<Long> digests = new HashSet<>();
        for (SentTransaction sent : copies) {
            if (place != 0) {
                own.within -= sent.whole() ? 1 : 0;
                own.before += sent.whole() && place < 0 ? 1 : 0;
                own.beyond += sent.whole() && place > 0 ? 1 : 0;
            } else if (!sent.inB() && (sent.xid() == null ? digests.add(sent.digest()) : sent.equals(best(copies)))) {
                add(Difference.Kind.MISSING, sent, sent, null, true);
            } else if (sent.inB()) {
                boolean again = !digests.add(sent.xid() == null ? sent.digest() : 0);
                add(again ? Difference.Kind.REPEATED : Difference.Kind.EXTRA, sent, null, sent, !isInHoleOfA(sent));
            }
        }
    }

    private static SentTransaction best(List<SentTransaction> copies) {
        return copies.stream().filter(SentTransaction::whole).findFirst().orElse(copies.get(0));
    }

    /** At the other trail's first or last CSN, the transactions that both have show where that one starts or ends. */
    private int placeInSpan(SentTransaction sent, DiffSide other, List<SentTransaction> shared) {

        if (span.compare(sent.csn()) != 0) {
            return span.compare(sent.csn());
        } else if (Csn.compare(sent.csn(), other.firstCsn) == 0
                && shared.stream().noneMatch(each -> each.inB() == sent.inB() && each.number() < sent.number())) {
            return -1;
        }
        boolean atEnd = Csn.compare(sent.csn(), requireNonNullElse(other.highestCsn, other.firstCsn)) == 0;
        return atEnd && shared.stream().noneMatch(each -> each.inB() == sent.inB() && each.number() > sent.number())
                ? 1
                : 0;
    }

    private void matchCopies(List<SentTransaction> inA, List<SentTransaction> inB) {
        List<SentTransaction> unmatched = new ArrayList<>(inA);
        List<SentTransaction> unlike = new ArrayList<>();
        Map<Long, SentTransaction> matched = new HashMap<>();
        for (SentTransaction sent : inB) {
            SentTransaction same = unmatched.stream()
                    .filter(each -> each.digest() == sent.digest() && (sent.whole() || !each.whole()))
                    .findFirst()
                    .orElse(null);
            if (same != null) {
                unmatched.remove(same);
                matched.putIfAbsent(sent.digest(), same);
            } else if (matched.containsKey(sent.digest()) && sent.whole()) {
                add(Difference.Kind.REPEATED, sent, matched.get(sent.digest()), sent, !isInHoleOfA(sent));
            } else {
                unlike.add(sent);
            }
        }
        unmatched.removeIf(each -> matched.containsKey(each.digest()));
        // Half a transaction does no harm where the whole is there too.
        unlike.removeIf(each -> !each.whole() && inB.stream().anyMatch(SentTransaction::whole));
        matchUnlike(best(inA), unmatched, unlike);
    }

    /** Without XIDs, several transactions with one CSN are told apart only by their changes. */
    private void matchUnlike(SentTransaction model, List<SentTransaction> inA, List<SentTransaction> inB) {
        boolean named = model.xid() != null;
        for (int index = 0; index < Math.max(named ? 0 : inA.size(), inB.size()); index++) {
            SentTransaction original = named ? model : index < inA.size() ? inA.get(index) : null;
            SentTransaction copy = index < inB.size() ? inB.get(index) : null;
            if (original == null) {
                add(Difference.Kind.EXTRA, requireNonNull(copy), null, copy, true);
            } else if (copy == null) {
                add(Difference.Kind.MISSING, original, original, null, true);
            } else if (named && index > 0 && copy.digest() == inB.get(index - 1).digest()) {
                add(Difference.Kind.REPEATED, copy, original, copy, true);
            } else {
                add(
                        Difference.Kind.ALTERED,
                        original,
                        original,
                        copy,
                        original.whole() && original.readable() && copy.readable());
            }
        }
    }

    private boolean isInHoleOfA(SentTransaction sent) {
        return a.holes.stream().anyMatch(hole -> hole.compare(sent.csn()) == 0);
    }

    private void add(
            Difference.Kind kind,
            SentTransaction sent,
            @Nullable SentTransaction inA,
            @Nullable SentTransaction inB,
            boolean certain) {
        Difference difference = new Difference(
                kind,
                sent.csn(),
                sent.xid(),
                sent.time(),
                sent.changes(),
                inA == null ? null : inA.start(),
                inB == null ? null : inB.start(),
                sent.last(),
                sent.number());
        if (certain) {
            differences.add(difference);
        } else if (unjudged++ == 0) {
            firstUnjudged = difference;
        }
    }

    /** Those that A places, in its order; then those that B does. */
    public void forEach(Consumer<Difference> action) {
        differences.forEach(action);
    }

    public DiffSide original() {
        return a;
    }

    public DiffSide copy() {
        return b;
    }

    /** The first CSN that both cover. */
    public String fromCsn() {
        return span.low;
    }

    /** The last. */
    public String toCsn() {
        return requireNonNull(span.high);
    }

    /** How many transactions seem to differ only because A has lost them, or because their values cannot be decoded. */
    public long unjudged() {
        return unjudged;
    }

    public @Nullable Difference firstUnjudged() {
        return firstUnjudged;
    }

    @Override
    public void close() {
        differences.close();
    }

    @SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
    private static final class DifferenceCodec implements Codec<Difference> {
        @Override
        public long weight(Difference difference) {
            return 300;
        }

        @Override
        public void write(Difference difference, DataOutput out) throws IOException {
            out.write(difference.kind().ordinal());
            Codec.writeText(difference.csn(), out);
            Codec.writeText(difference.xid(), out);
            out.writeLong(difference.time());
            out.writeLong(difference.changes());
            Codec.writePosition(difference.a(), out);
            Codec.writePosition(difference.b(), out);
            Codec.writePosition(difference.last(), out);
            out.writeLong(difference.number());
        }

        @Override
        public Difference read(DataInput in) throws IOException {
            return new Difference(
                    Difference.Kind.values()[in.readByte()],
                    requireNonNull(Codec.readText(in)),
                    Codec.readText(in),
                    in.readLong(),
                    in.readLong(),
                    Codec.readPosition(in),
                    Codec.readPosition(in),
                    requireNonNull(Codec.readPosition(in)),
                    in.readLong());
        }
    }
}
