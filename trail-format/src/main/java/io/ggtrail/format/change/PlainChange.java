package io.ggtrail.format.change;

import io.ggtrail.format.Csn;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A change as its frames show it, before the decoder has seen it: a row of a defined table, in its place in a
 * transaction, with no continuation or LOB fragment. It gives no value, only enough to count the change or rule it
 * out. It is valid only during the call that it is given to.
 */
public final class PlainChange implements Outline {
    /** The {@link #columnPattern} of every change whose before image has all its columns. */
    public static final long WHOLE_BEFORE_IMAGE = 1;

    /** The sieve for a table whose changes are all passed unseen. */
    public static final Predicate<PlainChange> ANY = change -> true;

    /** A sieve that passes whatever doesn't start a transaction, and so need not be asked about that. */
    public interface TransactionSieve extends Predicate<PlainChange> {}

    /** The sieve that {@code watcher} makes of another, when it has business only at the starts of transactions. */
    public static @Nullable Predicate<PlainChange> alsoAtStarts(
            @Nullable Predicate<PlainChange> sieve, BiPredicate<PlainChange, Predicate<PlainChange>> watcher) {
        if (sieve == null) {
            return null;
        }
        TransactionSieve atStarts = change -> watcher.test(change, sieve);
        return ANY.equals(sieve) || sieve instanceof TransactionSieve
                ? atStarts
                : change -> watcher.test(change, sieve);
    }

    private final Survey survey;
    private final PlainImages images;
    private final PlainTokens tokens;
    private final long seqno;
    private final @Nullable TransactionTracker earlier;

    private Table table = Table.undefined("", "no change yet");
    private int entry;
    private int kind;

    /** The entry that starts its transaction, or -1 if the tracker has that. */
    private int start;

    PlainChange(Survey survey, long seqno, @Nullable TransactionTracker earlier) {
        this.survey = survey;
        this.images = new PlainImages(survey);
        this.tokens = new PlainTokens(survey);
        this.seqno = seqno;
        this.earlier = earlier;
    }

    PlainChange aim(int newEntry, int newKind, int newStart, Table definition) {
        kind = newKind;
        entry = newEntry;
        start = newStart;
        table = definition;
        return this;
    }

    @Override
    public long seqno() {
        return seqno;
    }

    @Override
    public long rba() {
        return survey.base + survey.main(entry);
    }

    /** Where its first record is. */
    public long firstRba() {
        return survey.base + survey.first(entry);
    }

    @Override
    public Table definition() {
        return table;
    }

    public int ioType() {
        return Survey.ioType(kind);
    }

    @Override
    public Operation operation() {
        return Operation.of(ioType());
    }

    @Override
    public long time() {
        long time = survey.bytes.getLong(survey.main(entry) + 16);
        return survey.orders.fields() ? Long.reverseBytes(time) : time;
    }

    @Override
    public long size() {
        return (long) survey.end(entry) - survey.first(entry);
    }

    @Override
    public boolean startsTransaction() {
        return Survey.starts(kind);
    }

    public boolean endsTransaction() {
        return Survey.ends(kind);
    }

    /** The size of its data; for an update written as two records, of the after record's. */
    public int dataLength() {
        return survey.mainDataEnd(entry) - survey.main(entry) - Survey.DATA;
    }

    /** The BeforeAfter field of that record. */
    public char side() {
        return (char) (survey.bytes.getLong(survey.main(entry) + 4) & 0xff);
    }

    @Override
    public long transactionId() {
        return start >= 0
                ? TransactionTracker.id(seqno, survey.base + survey.first(start))
                : earlier == null ? -1 : earlier.id();
    }

    /** Its transaction's {@link Csn#number}, or -1. */
    public long csnNumber() {
        return start >= 0
                ? tokens.csn(start)
                : earlier == null ? -1 : Csn.number(earlier.current().csn());
    }

    /** The hash code of its transaction's XID, or 0 if that takes decoding. */
    public int xidHash() {
        return start >= 0
                ? tokens.textHash(survey.first(start), GgsTokens.XID)
                : earlier == null ? 0 : Objects.hashCode(earlier.current().xid());
    }

    /** The hash code of its ROWID, or 0 if that takes decoding. */
    public int rowidHash() {
        return tokens.textHash(survey.main(entry), GgsTokens.ROWID);
    }

    /**
     * Whether it starts a transaction that is not whole, or whose CSN is not between those of the transactions on either
     * side of it in this file; or one for which the frames at hand don't tell.
     */
    public boolean startsRemarkableTransaction() {
        return startsTransaction() && !tokens.isBetweenNeighbours(entry);
    }

    /** Whether it is an update without a before image that has NULL in one of those columns. */
    public boolean isBareUpdateWithNullIn(Column[] columns) {
        // Operations come at random, and this is nearly always false, so it takes one branch and not two.
        boolean bare =
                Boolean.logicalAnd(operation() == Operation.UPDATE, !images.hasTwoImages(entry)) && !hasBeforeImage();
        for (int index = 0; bare && index < columns.length; index++) {
            if (fingerprint(columns[index], false) == Fingerprint.OF_NULL) {
                return true;
            }
        }
        return false;
    }

    /** Whether it starts a transaction whose every change is plain, up to its end. */
    public boolean startsWholeTransaction() {
        return startsTransaction() && Survey.ends(survey.kind(survey.behindTransaction(entry) - 1));
    }

    public boolean hasBeforeImage() {
        return images.hasBefore(entry);
    }

    /** A number that changes share if they leave out the same columns; 0 if the images may not tile into columns. */
    public long columnPattern() {
        return images.pattern(entry, table);
    }

    /** Whether its before image has every column, its images tile, and it plainly keeps its key, as most changes do. */
    public boolean isWholeAndKeepsKey() {
        return images.isWholeAndKeepsKey(entry, table);
    }

    /** Whether it certainly passes every check of its tokens, its columns and their lengths. */
    public boolean isSound() {
        int first = survey.first(entry);
        int main = survey.main(entry);
        return images.areSound(entry, table) && tokens.tile(main) && (first == main || tokens.tile(first));
    }

    @Override
    public long fingerprint(Column column, boolean old) {
        return images.fingerprint(entry, table, column, old);
    }

    @Override
    public long keptFingerprint(Column column) {
        return images.keptFingerprint(entry, table, column);
    }

    @Override
    public long imageSum() {
        return images.sum(entry, table);
    }

    @Override
    public boolean mayAlter(Column column) {
        return images.mayAlter(entry, column);
    }
}
