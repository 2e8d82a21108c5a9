package io.ggtrail.format.scan;

import io.ggtrail.format.Csn;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.LongMap;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a selection that a change's header and tokens decide. Set it up first; then threads may share it. */
final class HeaderTests {
    final Set<Operation> operations = EnumSet.noneOf(Operation.class);
    final Names xids = new Names();
    final Names rowids = new Names();

    @Nullable
    LongMap transactions;

    long since = Long.MIN_VALUE;
    long until = Long.MAX_VALUE;

    private @Nullable String afterCsn;
    private @Nullable String toCsn;

    // The same bounds as numbers; -1 for one that is not a number.
    private long afterNumber;
    private long toNumber = Long.MAX_VALUE;

    private final List<String> csns = new ArrayList<>();

    /** The same as numbers, among which -1 stands for any that is none. */
    private final LongMap csnNumbers = new LongMap();

    /** Texts of which a change must have one, if there are any. */
    static final class Names {
        private final Set<String> texts = new HashSet<>();
        private final LongMap hashes = new LongMap();

        void add(String text) {
            texts.add(text);
            hashes.put(text.hashCode(), 0);
        }

        int[] hashCodes() {
            int[] codes = new int[texts.size()];
            int count = 0;
            for (String text : texts) {
                codes[count++] = text.hashCode();
            }
            return codes;
        }

        private Verdict test(@Nullable String actual) {
            return actual == null ? Verdict.UNKNOWN : Verdict.of(texts.contains(actual));
        }

        private Verdict screen(int hash) {
            return hash == 0 || hashes.contains(hash) ? Verdict.UNKNOWN : Verdict.NO;
        }
    }

    void csn(String csn) {
        csns.add(csn);
        csnNumbers.put(Csn.number(csn), 0);
    }

    void afterCsn(String csn) {
        afterCsn = csn;
        afterNumber = Csn.number(csn);
    }

    void toCsn(String csn) {
        toCsn = csn;
        toNumber = Csn.number(csn);
    }

    Verdict test(ChangeCursor change) {
        if (!fitsOutline(change)) {
            return Verdict.NO;
        }
        Verdict verdict = Verdict.YES;
        if (afterCsn != null || toCsn != null) {
            String csn = change.csn();
            verdict = csn == null
                    ? Verdict.UNKNOWN
                    : Verdict.of((afterCsn == null || Csn.compareTyped(csn, afterCsn) > 0)
                            && (toCsn == null || Csn.compareTyped(csn, toCsn) <= 0));
        }
        if (!csns.isEmpty()) {
            String csn = change.csn();
            verdict = verdict.and(
                    csn == null
                            ? Verdict.UNKNOWN
                            : Verdict.of(csns.stream().anyMatch(wanted -> Csn.compareTyped(csn, wanted) == 0)));
        }
        if (!xids.texts.isEmpty()) {
            verdict = verdict.and(xids.test(change.xid()));
        }
        return rowids.texts.isEmpty() || verdict == Verdict.NO
                ? verdict
                : verdict.and(change.operation().hasRow() ? rowids.test(change.rowid()) : Verdict.NO);
    }

    boolean takesRows() {
        return operations.isEmpty()
                || !EnumSet.of(Operation.TRUNCATE, Operation.DDL).containsAll(operations);
    }

    boolean allows(Span span) {
        boolean named = csns.isEmpty();
        for (int index = 0; !named && index < csns.size(); index++) {
            long csn = Csn.number(csns.get(index));
            named = span.mayHoldCsn(csn, csn);
        }
        return named && span.mayHoldTime(since, until) && span.mayHoldCsn(afterNumber, toNumber);
    }

    Verdict screen(PlainChange change) {
        if (!fitsOutline(change)) {
            return Verdict.NO;
        }
        Verdict verdict = Verdict.YES;
        if (afterCsn != null || toCsn != null) {
            long csn = change.csnNumber();
            verdict = (csn | afterNumber | toNumber) < 0
                    ? Verdict.UNKNOWN
                    : Verdict.of(csn > afterNumber && csn <= toNumber);
        }
        if (!csns.isEmpty()) {
            long csn = change.csnNumber();
            verdict = verdict.and(
                    csn < 0 || csnNumbers.contains(-1) ? Verdict.UNKNOWN : Verdict.of(csnNumbers.contains(csn)));
        }
        verdict = xids.texts.isEmpty() ? verdict : verdict.and(xids.screen(change.xidHash()));
        return rowids.texts.isEmpty() ? verdict : verdict.and(rowids.screen(change.rowidHash()));
    }

    private boolean fitsOutline(Outline change) {
        return (operations.isEmpty() || operations.contains(change.operation()))
                && change.time() >= since
                && change.time() <= until
                && (transactions == null || transactions.contains(change.transactionId()));
    }
}
