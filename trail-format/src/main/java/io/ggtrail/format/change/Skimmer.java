package io.ggtrail.format.change;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.View;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.table.Table;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves a record cursor past plain changes without decoding them, for as long as a sieve has no use for them. For one
 * thread. Close it before the cursor.
 */
public final class Skimmer implements AutoCloseable {
    /** Surveys double in length for as long as they pay. */
    private static final int FIRST_SURVEY_BYTES = 2 << 20;

    private static final int MOST_SURVEY_BYTES = 16 << 20;

    /** A survey that spares the decoder less than a quarter of its bytes is wasted, so the next is this many later. */
    private static final int SURVEYS_RESTED = 8;

    /** How many changes are sorted out before their sieves are asked: few enough for their bytes to stay in the cache. */
    private static final int ROUND = 64;

    // How often a sieve is asked.
    private static final byte NEVER = 0;
    private static final byte AT_STARTS = 1;
    private static final byte ALWAYS = 2;

    private final RecordCursor records;
    private final @Nullable TransactionTracker transactions;

    private @Nullable Survey survey;
    private @Nullable Survey spare;
    private @Nullable PlainChange change;
    private @Nullable TrailFile file;
    /** By index. They hold until a frame that is not plain, which may be a definition or damage. */
    private @Nullable Table[] tables = new Table[16];

    private @Nullable Predicate<PlainChange>[] sieves = newSieves(16);

    /** By index: how often the sieve must be asked, or -1 where there is none yet, as in the last place. */
    private byte[] asks = new byte[16];

    private @Nullable Function<Table, @Nullable Predicate<PlainChange>> source;

    // The entries of a round whose sieves must be asked, and the entries that start their transactions.
    private final int[] asked = new int[ROUND + 1];
    private final int[] askedStarts = new int[ROUND + 1];

    private int surveyBytes = FIRST_SURVEY_BYTES;
    private int roundSize;
    private long restUntil;
    private long bytesPassed;

    /** The first entry that is not behind the cursor. */
    private int entry;

    /** The entry that started the open transaction if the last call passed that, or else -1. */
    private int start;

    public Skimmer(RecordCursor records) {
        this(records, null);
    }

    Skimmer(RecordCursor records, @Nullable TransactionTracker transactions) {
        this.records = records;
        this.transactions = transactions;
    }

    /**
     * Passes changes that start before {@code endRba} while their tables' sieves return true, and returns how many. It
     * may stop at any change. A table's sieve is kept for as long as the same function is given.
     */
    public int skim(Function<Table, @Nullable Predicate<PlainChange>> sieveFor, long endRba) {
        return skim(sieveFor, endRba, Long.MAX_VALUE, false);
    }

    @SuppressWarnings("ReferenceEquality")
    int skim(
            Function<Table, @Nullable Predicate<PlainChange>> sieveFor,
            long endRba,
            long most,
            boolean oneTransaction) {
        Survey found = surveyAhead(endRba);
        if (found == null || !isAtPlainChange(found)) {
            return 0;
        }
        if (sieveFor != source) {
            source = sieveFor;
            forgetTables();
        }
        int first = entry;
        int end = first + (int) Math.min(most, found.length());
        if (oneTransaction) {
            end = Survey.starts(found.kind(first)) ? first : Math.min(end, found.behindTransaction(first));
        }
        start = -1;
        roundSize = 1;
        // This loop runs too seldom to be compiled, so it only calls what is.
        for (boolean more = entry < end; more; ) {
            more = passRound(found, end);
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
            forgetTables();
        }
        return found.reaches(entry)
                && found.first(entry) == offset
                && (transactions == null || transactions.isOpen() != Survey.starts(found.kind(entry)));
    }

    /** Passes the entry and perhaps more before {@code end}, and returns whether the next may be passed too. */
    private boolean passRound(Survey found, int end) {
        if (!hasSieve(found)) {
            return false;
        }
        int count = sortOut(found, Math.min(end, found.reachUpTo(entry + roundSize)));
        // Rounds grow, since a sieve that wants most changes stops at the first.
        roundSize = Math.min(4 * roundSize, ROUND);
        int kept = firstKept(found, count);
        entry = asked[kept];
        start = askedStarts[kept];
        return kept == count && entry < end && found.continuesAt(entry);
    }

    /**
     * Lists the entries whose sieves must be asked, and behind them the entry at which the round ends. Tables and
     * transactions come at random, so there is no branch on either.
     */
    private int sortOut(Survey found, int end) {
        byte[] known = asks;
        int count = 0;
        int begun = start;
        int at = entry;
        int kind = found.kind(at);
        int ask = known[Survey.tableIndex(kind)];
        do {
            begun += (at - begun) & -(kind & Survey.STARTS);
            asked[count] = at;
            askedStarts[count] = begun;
            count += (ask + (kind & Survey.STARTS)) >> 1;
            kind = found.kind(++at);
            ask = known[Math.min(Survey.tableIndex(kind), known.length - 1)];
        } while ((ask | (end - 1 - at) | ((kind & Survey.FOLLOWS) - 1)) >= 0);
        asked[count] = at;
        askedStarts[count] = begun;
        return count;
    }

    private int firstKept(Survey found, int count) {
        PlainChange plain = requireNonNull(change);
        for (int index = 0; index < count; index++) {
            int kind = found.kind(asked[index]);
            int table = Survey.tableIndex(kind);
            if (!requireNonNull(sieves[table])
                    .test(plain.aim(asked[index], kind, askedStarts[index], requireNonNull(tables[table])))) {
                return index;
            }
        }
        return count;
    }

    /** Whether the entry's table is certain and has a sieve. */
    private boolean hasSieve(Survey found) {
        int index = Survey.tableIndex(found.kind(entry));
        if (index >= asks.length - 1) {
            tables = new Table[2 * index];
            sieves = newSieves(2 * index);
            asks = new byte[2 * index];
            forgetTables();
        }
        if (asks[index] < 0) {
            Table table = records.certainTable(index, found.base + found.first(entry));
            Predicate<PlainChange> sieve = table == null || !table.isDefined()
                    ? null
                    : requireNonNull(source).apply(table);
            tables[index] = table;
            sieves[index] = sieve;
            asks[index] = sieve == null ? -1 : howOften(sieve);
        }
        return asks[index] >= 0;
    }

    private static byte howOften(Predicate<PlainChange> sieve) {
        return PlainChange.ANY.equals(sieve)
                ? NEVER
                : sieve instanceof PlainChange.TransactionSieve ? AT_STARTS : ALWAYS;
    }

    private void forgetTables() {
        Arrays.fill(asks, (byte) -1);
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Predicate<PlainChange>[] newSieves(int count) {
        return (Predicate<PlainChange>[]) new Predicate<?>[count];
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
            boolean paid = bytesPassed >= survey.length() / 4;
            restUntil = paid ? 0 : rba + (long) SURVEYS_RESTED * Math.min(survey.length(), FIRST_SURVEY_BYTES);
            surveyBytes = paid ? Math.min(2 * surveyBytes, MOST_SURVEY_BYTES) : FIRST_SURVEY_BYTES;
            close();
        }
        ByteOrders orders = rba < restUntil || rba >= endRba ? null : records.settledOrders();
        if (orders != null) {
            int length = (int) Math.min(surveyBytes, endRba - rba);
            View view = records.view(length + Survey.OVERHANG);
            restUntil = rba + (view == null ? surveyBytes : 0);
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
