package io.ggtrail.format.change;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.View;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.table.Table;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves a record cursor past plain changes without decoding them, for as long as a sieve has no use for them. For one
 * thread. Close it before the cursor.
 */
public final class Skimmer implements AutoCloseable {
    private static final int SURVEY_BYTES = 2 << 20;

    /** A survey that spares the decoder less than a quarter of its bytes is wasted, so the next is this many later. */
    private static final int SURVEYS_RESTED = 8;

    private final RecordCursor records;
    private final @Nullable TransactionTracker transactions;

    private @Nullable Survey survey;
    private @Nullable Survey spare;
    private @Nullable PlainChange change;
    private @Nullable TrailFile file;
    /** By index. They hold until a frame that is not plain, which may be a definition or damage. */
    private @Nullable Table[] tables = new Table[16];

    private long restUntil;
    private long bytesPassed;

    /** The first entry that is not behind the cursor. */
    private int entry;

    /** Of the changes that the last call passed: the entry that started the last transaction, or -1. */
    private int start;

    public Skimmer(RecordCursor records) {
        this(records, null);
    }

    Skimmer(RecordCursor records, @Nullable TransactionTracker transactions) {
        this.records = records;
        this.transactions = transactions;
    }

    /** Passes changes that start before {@code endRba} while the sieve returns true, and returns how many. It may stop at any change. */
    public int skim(Predicate<PlainChange> sieve, long endRba) {
        return skim(sieve, endRba, Long.MAX_VALUE);
    }

    int skim(Predicate<PlainChange> sieve, long endRba, long most) {
        Survey found = surveyAhead(endRba);
        if (found == null || !isAtPlainChange(found)) {
            return 0;
        }
        int first = entry;
        int end = first + (int) Math.min(most, found.length());
        start = -1;
        boolean more = passes(found, found.kind(entry), sieve);
        while (more && entry < end) {
            more = passSome(found, sieve, Math.min(end, entry + 16));
        }
        if (entry > first) {
            bytesPassed += found.end(entry - 1) - found.first(first);
            resume(found);
        }
        return entry - first;
    }

    private boolean isAtPlainChange(Survey found) {
        long offset = records.nextRba() - found.base;
        if (entry > 0 && found.first(entry - 1) >= offset) {
            entry = 0;
        }
        boolean unbroken = entry > 0;
        for (; found.reaches(entry); entry++) {
            unbroken &= Survey.follows(found.kind(entry));
            if (found.first(entry) >= offset) {
                break;
            }
        }
        if (!unbroken) {
            Arrays.fill(tables, null);
        }
        return found.reaches(entry)
                && found.first(entry) == offset
                && (transactions == null || transactions.isOpen() != Survey.starts(found.kind(entry)));
    }

    /** A call for every few changes, so that the compiler has it ready early and not only by replacing a running loop. */
    private boolean passSome(Survey found, Predicate<PlainChange> sieve, int end) {
        while (entry < end) {
            int kind = found.reaches(entry) ? found.kind(entry) : 0;
            if (!Survey.follows(kind) || !passes(found, kind, sieve)) {
                return false;
            }
        }
        return true;
    }

    private boolean passes(Survey found, int kind, Predicate<PlainChange> sieve) {
        int index = Survey.tableIndex(kind);
        Table table = index < tables.length && tables[index] != null
                ? tables[index]
                : lookUp(index, found.base + found.first(entry));
        int ownStart = Survey.starts(kind) ? entry : start;
        if (table == null || !sieve.test(requireNonNull(change).aim(entry, kind, ownStart, table))) {
            return false;
        }
        start = ownStart;
        entry++;
        return true;
    }

    private @Nullable Table lookUp(int index, long rba) {
        Table table = records.certainTable(index, rba);
        tables = index < tables.length ? tables : Arrays.copyOf(tables, 2 * index);
        tables[index] = table != null && table.isDefined() ? table : null;
        return tables[index];
    }

    /** The decoder goes on behind what was passed, having read the first record of a transaction that is still open. */
    private void resume(Survey found) {
        boolean open = !Survey.ends(found.kind(entry - 1));
        if (transactions != null && (start >= 0 || !open)) {
            transactions.close();
            if (open) {
                Bookmark here = records.bookmark();
                records.moveTo(found.base + found.first(start));
                if (records.next()) {
                    transactions.accept(records.record(), TrailListener.SILENT);
                }
                records.moveTo(here.at(found.base + found.end(entry - 1)));
                return;
            }
        }
        records.moveTo(found.base + found.end(entry - 1));
    }

    private @Nullable Survey surveyAhead(long endRba) {
        long rba = records.nextRba();
        if (!records.file().equals(file)) {
            close();
            file = records.file();
            restUntil = 0;
        } else if (survey != null && survey.covers(rba)) {
            return records.interleaving().isMarked() ? null : survey;
        } else if (survey != null) {
            restUntil = bytesPassed < survey.length() / 4 ? rba + (long) SURVEYS_RESTED * survey.length() : 0;
            close();
        }
        ByteOrders orders = rba < restUntil || rba >= endRba ? null : records.settledOrders();
        if (orders != null) {
            int length = (int) Math.min(SURVEY_BYTES, endRba - rba);
            View view = records.view(length + Survey.OVERHANG);
            restUntil = rba + (view == null ? SURVEY_BYTES : 0);
            if (view != null) {
                adopt(new Survey(view, rba, length, orders, spare));
            }
        }
        return survey;
    }

    /** Takes over a survey of the file that the cursor is in. */
    void adopt(Survey made) {
        close();
        survey = made;
        file = records.file();
        change = new PlainChange(made, file.seqno(), transactions);
        entry = 0;
        bytesPassed = 0;
    }

    /** Gives up its survey without closing it. */
    void release() {
        survey = null;
    }

    @Override
    public void close() {
        Survey done = survey;
        if (done != null) {
            survey = null;
            spare = done;
            done.close();
        }
    }
}
