package io.ggtrail.format.change;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.Interleaved;
import io.ggtrail.format.internal.Route;
import io.ggtrail.format.internal.Splitter;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Walks the changes of a trail: joins pairs, continuations and LOB fragments, and carries each transaction's CSN along.
 * Moving reads only headers and allocates nothing; columns are decoded when asked for. What it returns is valid until the
 * next move, and {@link Change#of} makes a copy that lasts. For one thread.
 */
public final class ChangeCursor implements ChangeView, Outline, AutoCloseable {
    private final ChangeWalk walk;
    private final RecordCursor records;
    private final TransactionTracker transactions;
    private final RecordJoiner joined;
    private final Images images = new Images();
    private final GgsTokens tokens = new GgsTokens();
    private final GgsTokens beforeTokens = new GgsTokens();
    private long enteredSeqno = -1;

    // What has been worked out of the current change.
    private boolean onChange;
    private boolean decoded;
    private boolean tokensCopied;
    private @Nullable Table table;
    private @Nullable Fault fault;
    private @Nullable Ddl ddl;

    /** Stands before the first change of the trail. */
    public ChangeCursor(Trail trail, TrailListener listener) {
        this(trail, Bookmark.startOf(trail, trail.firstFile()), listener);
    }

    /** Starts at a bookmark, which should be at the start of a transaction: see {@link Seek#transactionStart}. */
    public ChangeCursor(Trail trail, Bookmark start, TrailListener listener) {
        this(new ChangeWalk(trail, start, new TransactionTracker(start.file().seqno()), listener));
    }

    ChangeCursor(ChangeWalk walk) {
        this.walk = walk;
        this.records = walk.records;
        this.transactions = walk.transactions;
        this.joined = walk.change;
    }

    /**
     * The changes of the transactions that begin in one file, wherever they end. A cursor for each file gives every change
     * once, so files can be read in parallel.
     */
    public static ChangeCursor ofFile(Trail trail, TrailFile file, TrailListener listener) {
        ChangeCursor cursor = new ChangeCursor(trail, Bookmark.startOf(trail, file), listener).endingWith(file.seqno());
        if (file.seqno() > trail.firstFile().seqno()) {
            cursor.walk.skipToFirstTransaction();
        }
        return cursor;
    }

    /** Stops at the first transaction that begins after that file. */
    public ChangeCursor endingWith(long seqno) {
        walk.lastOwnSeqno = seqno;
        return this;
    }

    /** For the library's own use: {@link #skim} may pass what lies off that route through its last own file. */
    @SuppressWarnings("exports")
    public ChangeCursor along(@Nullable Route route) {
        walk.route = route;
        return this;
    }

    /** Never ends: at the end of the trail it calls {@code pause}, and looks again. */
    public ChangeCursor following(Runnable pause) {
        records.following(pause);
        return this;
    }

    /** For the library's own use: a way to share the rest of the file among threads, or null if there is none yet. */
    @SuppressWarnings("exports")
    public @Nullable Splitter splitter(Position last) {
        return walk.route != null && walk.records.nextRba() < walk.route.startOfLastRange()
                ? null
                : FileSplitter.of(walk, last);
    }

    /** Moves to the next change. */
    public boolean next() {
        decoded = false;
        tokensCopied = false;
        table = null;
        onChange = walk.next();
        return onChange;
    }

    /**
     * Passes plain changes up to {@code last} without decoding them, for as long as each table's sieve returns true, and returns
     * their size. It may stop at any change, so call it before each {@link #next}.
     */
    public long skim(Function<Table, @Nullable Predicate<PlainChange>> sieveFor, Position last) {
        onChange = false;
        return walk.skim(sieveFor, last);
    }

    /** Moves on until the current change does not end before that position, and returns whether it has a record there. */
    public boolean advanceTo(Position position) {
        boolean more = true;
        while (more && (!onChange || lastPosition().isBefore(position))) {
            walk.skimTowards(position);
            more = next();
        }
        return more && !firstPosition().isAfter(position);
    }

    /** Small enough to be inlined into every getter. */
    private void decode() {
        if (!decoded) {
            indexImages();
        }
    }

    private void indexImages() {
        decoded = true;
        Table defined = definition();
        String reason = joined.joinFault != null ? joined.joinFault : images.aim(joined.main, joined.beforeRecord);
        if (reason == null) {
            reason = images.index(defined.isDefined() ? defined.columns().size() : Table.MAX_COLUMNS);
        }
        if (reason == null
                && operation() == Operation.DDL
                && requireNonNull(ddl).statement() == null) {
            reason = "its text holds no statement; the trail may be encrypted";
        }
        fault = reason == null ? null : Fault.of(reason, joined.main);
        if (fault != null) {
            images.before = null;
            images.after = null;
        } else if (!defined.isDefined() && operation().hasRow()) {
            table = defined.withUnnamedColumns(images.columnCount());
        }
    }

    /** Unlike {@link #table}, it never decodes. */
    @Override
    public Table definition() {
        if (table == null) {
            table = joined.main.type() == RecordType.DDL ? ddlObject() : joined.main.table();
        }
        return table;
    }

    private Table ddlObject() {
        ddl = Ddl.of(joined.main);
        return ddl.object().isEmpty()
                ? joined.main.table()
                : records.trail().tables().ddlObject(ddl.object());
    }

    /** The images, whether or not their columns tile; null if they cannot be found. */
    private @Nullable Images uncheckedImages() {
        if (decoded && fault == null) {
            return images;
        }
        Images aimed = decoded ? new Images() : images;
        return joined.joinFault == null && aimed.aim(joined.main, joined.beforeRecord) == null ? aimed : null;
    }

    @Override
    public long fingerprint(Column column, boolean old) {
        Images aimed = uncheckedImages();
        return aimed == null
                ? Fingerprint.UNDECODABLE
                : Images.fingerprint(this, aimed.before, aimed.after, column, old);
    }

    @Override
    public boolean mayAlter(Column column) {
        Images aimed = uncheckedImages();
        return aimed == null || aimed.mayAlter(column);
    }

    @Override
    public long imageSum() {
        ImageSum sum = new ImageSum();
        sum.add(before(), table());
        sum.add(after(), table());
        return sum.value();
    }

    /** Whether the data of its records holds these bytes anywhere. */
    public boolean dataContains(byte[] wanted) {
        return joined.main.dataContains(wanted)
                || (joined.beforeRecord != null && joined.beforeRecord.dataContains(wanted));
    }

    /** Why a value's length doesn't fit its type, or null. This checks structure only, and decodes no text. */
    public @Nullable String layoutFault() {
        Image before = before();
        Image after = after();
        String fault = before == null ? null : before.layoutFault(table());
        return fault != null || after == null ? fault : after.layoutFault(table());
    }

    @Override
    public long transactionId() {
        return transactions.id();
    }

    @Override
    public long size() {
        return joined.size();
    }

    @Override
    public long seqno() {
        return joined.main.seqno();
    }

    @Override
    public long rba() {
        return joined.main.rba();
    }

    @Override
    public @Nullable Position beforePosition() {
        return joined.beforeRecord == null ? null : joined.beforeRecord.position();
    }

    @Override
    public Position lastPosition() {
        return joined.lastPosition();
    }

    @Override
    public Table table() {
        if (!definition().isDefined()) {
            decode();
        }
        return definition();
    }

    @Override
    public Operation operation() {
        return Operation.of(joined.main);
    }

    @Override
    public int ioType() {
        return joined.main.ioType();
    }

    @Override
    public long time() {
        return joined.main.time();
    }

    @Override
    public long auditPos() {
        return joined.main.auditPos();
    }

    @Override
    public long auditRba() {
        return joined.main.auditRba();
    }

    @Override
    public Transaction transaction() {
        if (!walk.starts && interleaving().mixesAt(seqno(), rba())) {
            return new Transaction(
                    firstPosition(), false, null, null, "transactions interleave here, and it does not name its own");
        }
        return transactions.current();
    }

    @Override
    public TransactionState state() {
        // First, since looking ahead may come upon the trail's first marker.
        TransactionState byTransInd = transactions.isBehind(records) && transactions.isOpen()
                ? TransactionState.UNKNOWN
                : transactions.state(records);
        TransactionState byMarkers = interleaving().stateAt(seqno(), rba());
        return byMarkers != null ? byMarkers : byTransInd;
    }

    private Interleaved interleaving() {
        if (seqno() != enteredSeqno) {
            enteredSeqno = seqno();
            records.interleaving().enter(enteredSeqno);
        }
        return records.interleaving();
    }

    @Override
    public boolean startsTransaction() {
        return walk.starts;
    }

    @Override
    public boolean endsTransaction() {
        return !transactions.isOpen();
    }

    @Override
    public @Nullable String rowid() {
        String rowid = tokens().text(GgsTokens.ROWID);
        return rowid != null || joined.beforeRecord == null
                ? rowid
                : beforeTokens.copyFrom(joined.beforeRecord).text(GgsTokens.ROWID);
    }

    private GgsTokens tokens() {
        if (!tokensCopied) {
            tokensCopied = true;
            tokens.copyFrom(joined.main);
        }
        return tokens;
    }

    @Override
    public Map<String, String> userTokens() {
        Map<String, String> own = joined.main.userTokens();
        return own.isEmpty() && joined.beforeRecord != null ? joined.beforeRecord.userTokens() : own;
    }

    @Override
    public @Nullable Image before() {
        decode();
        return images.before;
    }

    @Override
    public @Nullable Image after() {
        decode();
        return images.after;
    }

    /** Exports ask this of every column, so it goes straight to the images. */
    @Override
    public @Nullable Image sourceOf(Column column) {
        decode();
        Image source = Images.sourceOf(images.before, images.after, column);
        return joined.lobs != null && mayBeLob(column) ? null : source;
    }

    @Override
    public @Nullable Lobs lobs() {
        return joined.lobs;
    }

    @Override
    public @Nullable String ddl() {
        definition();
        return operation() == Operation.DDL ? requireNonNull(ddl).statement() : null;
    }

    @Override
    public @Nullable Fault fault() {
        decode();
        return fault;
    }

    @Override
    public @Nullable Fault tokenFault() {
        GgsTokens last =
                tokens().tile() && joined.beforeRecord != null ? beforeTokens.copyFrom(joined.beforeRecord) : tokens;
        return last.tile() ? null : new Fault("the lengths of its GGS tokens do not add up", last.hex());
    }

    @Override
    public void close() {
        walk.close();
    }
}
