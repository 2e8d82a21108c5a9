package io.ggtrail.format.scan;

import io.ggtrail.format.Csn;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.internal.LongMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a selection that a change's header and tokens decide. Set it up first; then threads may share it. */
final class HeaderTests {
    final Set<Operation> operations = EnumSet.noneOf(Operation.class);
    final Names xids = new Names();
    final Names rowids = new Names();
    long since = Long.MIN_VALUE;
    long until = Long.MAX_VALUE;

    private @Nullable String afterCsn;
    private @Nullable String toCsn;

    // The same bounds as numbers; -1 for one that is not a number.
    private long afterNumber;
    private long toNumber = Long.MAX_VALUE;

    /** Texts of which a change must have one, if there are any. */
    static final class Names {
        private final Set<String> texts = new HashSet<>();
        private final LongMap hashes = new LongMap();

        void add(String text) {
            texts.add(text);
            hashes.put(text.hashCode(), 0);
        }

        private Verdict test(@Nullable String actual) {
            return actual == null ? Verdict.UNKNOWN : Verdict.of(texts.contains(actual));
        }

        private Verdict screen(int hash) {
            return hash == 0 || hashes.contains(hash) ? Verdict.UNKNOWN : Verdict.NO;
        }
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
        if (!fitsOperationAndTime(change)) {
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
        if (!xids.texts.isEmpty()) {
            verdict = verdict.and(xids.test(change.xid()));
        }
        return rowids.texts.isEmpty() || verdict == Verdict.NO
                ? verdict
                : verdict.and(change.operation().hasRow() ? rowids.test(change.rowid()) : Verdict.NO);
    }

    Verdict screen(PlainChange change) {
        if (!fitsOperationAndTime(change)) {
            return Verdict.NO;
        }
        Verdict verdict = Verdict.YES;
        if (afterCsn != null || toCsn != null) {
            long csn = change.csnNumber();
            verdict = (csn | afterNumber | toNumber) < 0
                    ? Verdict.UNKNOWN
                    : Verdict.of(csn > afterNumber && csn <= toNumber);
        }
        verdict = xids.texts.isEmpty() ? verdict : verdict.and(xids.screen(change.xidHash()));
        return rowids.texts.isEmpty() ? verdict : verdict.and(rowids.screen(change.rowidHash()));
    }

    private boolean fitsOperationAndTime(Outline change) {
        return (operations.isEmpty() || operations.contains(change.operation()))
                && change.time() >= since
                && change.time() <= until;
    }
}
