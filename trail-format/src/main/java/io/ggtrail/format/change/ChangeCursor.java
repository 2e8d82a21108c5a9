package io.ggtrail.format.change;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.Interleaving;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Walks the changes of a trail: joins pairs, continuations and LOB fragments, and carries each transaction's CSN along.
 * Moving reads only headers and allocates nothing; columns are decoded when asked for. What it returns is valid until
 * the next move, and {@link Change#of} makes a copy that lasts. For one thread.
 */
public final class ChangeCursor implements ChangeView, AutoCloseable {
    private final RecordCursor records;
    private final TrailRecord record;
    private final TrailRecord firstHeld;
    private final TrailRecord secondHeld;
    private final Images images = new Images();
    private final GgsTokens tokens = new GgsTokens();
    private final GgsTokens beforeTokens = new GgsTokens();
    private final TransactionTracker transactions;
    private TrailListener listener;
    private long interruptions;
    private long enteredSeqno = -1;
    private long lastOwnSeqno = Long.MAX_VALUE;
    private long changesLeft = Long.MAX_VALUE;

    // The current change. Everything below `joined` is set only for a change of several records.
    private boolean starts;
    private boolean decoded;
    private boolean tokensCopied;
    private @Nullable Table table;
    private @Nullable Fault fault;
    private @Nullable Ddl ddl;
    private boolean joined;
    private TrailRecord main;
    private @Nullable TrailRecord beforeRecord;
    private @Nullable String joinFault;
    private @Nullable Lobs lobs;
    private long lastSeqno;
    private long lastRba;
    private long joinedBytes;

    /** Stands before the first change of the trail. */
    public ChangeCursor(Trail trail, TrailListener listener) {
        this(trail, Bookmark.startOf(trail, trail.firstFile()), listener);
    }

    /** Starts at a bookmark, which should be at the start of a transaction: see {@link Seek#transactionStart}. */
    public ChangeCursor(Trail trail, Bookmark start, TrailListener listener) {
        this(trail, start, new TransactionTracker(start.file().seqno()), listener);
    }

    private ChangeCursor(Trail trail, Bookmark start, TransactionTracker transactions, TrailListener listener) {
        this.listener = listener;
        this.records = new RecordCursor(trail, start, problem -> this.listener.problem(problem));
        this.transactions = transactions;
        this.record = records.record();
        this.main = record;
        this.firstHeld = record.copy();
        this.secondHeld = record.copy();
    }

    /**
     * The changes of the transactions that begin in one file, wherever they end. A cursor for each file gives every
     * change once, so files can be read in parallel.
     */
    public static ChangeCursor ofFile(Trail trail, TrailFile file, TrailListener listener) {
        ChangeCursor cursor =
                new ChangeCursor(trail, Bookmark.startOf(trail, file), TrailListener.SILENT).endingWith(file.seqno());
        if (file.seqno() > trail.firstFile().seqno()) {
            cursor.skipToFirstTransaction(file.seqno());
        }
        cursor.listener = listener;
        return cursor;
    }

    private void skipToFirstTransaction(long seqno) {
        boolean inFile;
        do {
            inFile = records.next() && record.seqno() == seqno;
        } while (inFile && !record.isSyncPoint());
        if (inFile) {
            records.unread();
        } else {
            changesLeft = 0;
        }
        interruptions = records.interruptions();
    }

    /** Stops at the first transaction that begins after that file. */
    public ChangeCursor endingWith(long seqno) {
        lastOwnSeqno = seqno;
        return this;
    }

    /** Never ends: at the end of the trail it calls {@code pause}, and looks again. */
    public ChangeCursor following(Runnable pause) {
        records.following(pause);
        return this;
    }

    /** Passes about {@code bytes} of trail, and returns a cursor over what was passed, for another thread to read. */
    public ChangeCursor split(long bytes, TrailListener splitListener) {
        noteInterruptions();
        ChangeCursor split = new ChangeCursor(records.trail(), records.bookmark(), transactions.copy(), splitListener)
                .endingWith(lastOwnSeqno);
        if (isExhausted()) {
            split.changesLeft = 0;
            return split;
        }
        TrailListener own = listener;
        listener = TrailListener.SILENT;
        long count = 0;
        boolean more = true;
        for (long passed = 0; more && passed < bytes; count++) {
            more = next();
            passed += size();
        }
        listener = own;
        // At the end, the split must run into it too, to report what lies behind the last change.
        split.changesLeft = more ? count : Long.MAX_VALUE;
        return split;
    }

    /** Whether {@link #next} is known to return false. */
    public boolean isExhausted() {
        return changesLeft == 0;
    }

    /** Moves to the next change. */
    public boolean next() {
        while (changesLeft > 0 && records.next()) {
            noteInterruptions();
            if (!record.type().isChange()) {
                passOtherRecord();
            } else if (record.seqno() > lastOwnSeqno && record.startsTransaction()) {
                transactions.requireClosed(record, listener);
                break;
            } else if (assemble()) {
                changesLeft--;
                return true;
            }
        }
        changesLeft = 0;
        return false;
    }

    private void noteInterruptions() {
        if (isInterrupted()) {
            interruptions = records.interruptions();
            transactions.interrupt("the first record of its transaction may be lost in damage or a missing file");
        }
    }

    private boolean isInterrupted() {
        return interruptions != records.interruptions();
    }

    private void passOtherRecord() {
        if (record.takesPartInTransaction(transactions.isOpen())) {
            transactions.accept(record, listener);
        } else if (record.type().isRestartMarker()) {
            transactions.interrupt(null);
        }
        if (record.type().isInterleavingMarker()) {
            transactions.mark(record);
            Problem late = records.interleaving().seenTooLate(record);
            if (late != null) {
                listener.problem(late);
            }
        }
        listener.otherRecord(record);
    }

    private boolean assemble() {
        transactions.accept(record, listener);
        starts = record.startsTransaction();
        decoded = false;
        tokensCopied = false;
        table = null;
        if (joined) {
            joined = false;
            main = record;
            beforeRecord = null;
            joinFault = null;
            lobs = null;
        }
        return (!record.isContinued() && !isBeforeRecord(record) && !mayPrecedeLob()) || join();
    }

    private static boolean isBeforeRecord(TrailRecord candidate) {
        return candidate.type().isSingleImageUpdate() && candidate.isBeforeImage();
    }

    private boolean mayPrecedeLob() {
        RecordType next = records.peekType();

        return (next == null || next == RecordType.LOB_FRAGMENT || next == RecordType.METADATA)
                && transactions.isOpen();
    }

    /** False for half a change at the end of a trail that is still being written. */
    private boolean join() {
        joined = true;
        joinedBytes = 0;
        main = hold(firstHeld);
        if (isBeforeRecord(main) && peekInTransaction()) {
            if (isAfterRecordOf(main)) {
                transactions.accept(record, listener);
                beforeRecord = main;
                main = hold(secondHeld);
            } else {
                records.unread();
            }
        }
        if (Operation.of(main).hasRow()) {
            attachLobs();
        }
        if ((joinFault != null || (isBeforeRecord(main) && transactions.isOpen()))
                && records.hasEnded()
                && !isInterrupted()) {
            listener.problem(new Problem(
                    Problem.Kind.TORN_TAIL,
                    firstPosition(),
                    lastPosition(),
                    main.file() + " at RBA " + main.rba()
                            + ": the trail ends inside this change, which is normal while it is being written"));
            return false;
        }
        return true;
    }

    /** Copies the current record, and joins its continuations to the copy. */
    private TrailRecord hold(TrailRecord held) {
        held.copyFrom(record);
        take();
        for (boolean continued = held.isContinued(); continued; continued = record.isContinued()) {
            if (!peek()) {
                joinFault = "it is continued, and the rest of it is not there";
                break;
            }
            if (record.ioType() != held.ioType()
                    || record.isBeforeImage() != held.isBeforeImage()
                    || !sameTable(held)
                    || (record.startsTransaction() && (record.seqno() != held.seqno() || !held.startsTransaction()))) {
                records.unread();
                joinFault = "it is marked as continued, and the next record does not continue it";
                break;
            }
            transactions.acceptContinuation(record);
            take();
            if (!held.join(record)) {
                joinFault = "its continued records join to more than " + (TrailRecord.MAX_JOINED_BYTES >> 20)
                        + " MB, which is the limit";
            }
        }
        return held;
    }

    private boolean isAfterRecordOf(TrailRecord before) {
        RecordType type = record.type();
        return (type.isSingleImageUpdate() || type == RecordType.KEY_UPDATE || type == RecordType.KEY_UPDATE_32)
                && record.isAfterImage()
                && !record.startsTransaction()
                && record.table().hasSameShape(before.table());
    }

    /** A continuation's data doesn't tile alone, so behind damage only its index can be compared. */
    private boolean sameTable(TrailRecord held) {
        return record.table().name().equals(held.table().name())
                || (record.seqno() == held.seqno()
                        && record.tableIndex() >= 0
                        && record.tableIndex() == held.tableIndex());
    }

    private void attachLobs() {
        List<Position> positions = null;
        long count = 0;
        long bytes = 0;
        while (peekInTransaction()) {
            if (record.type() != RecordType.LOB_FRAGMENT || record.startsTransaction()) {
                records.unread();
                break;
            }
            transactions.accept(record, listener);
            take();
            positions = positions == null ? new ArrayList<>() : positions;
            if (count++ < Lobs.MAX_POSITIONS) {
                positions.add(record.position());
            }
            bytes += record.dataLength();
        }
        lobs = positions == null ? null : new Lobs(count, bytes, List.copyOf(positions));
    }

    private boolean peekInTransaction() {
        return transactions.isOpen() && peek();
    }

    /** Moves to the next record that is not a definition, unless records were lost on the way. */
    private boolean peek() {
        while (!isInterrupted() && records.next()) {
            if (isInterrupted()) {
                records.unread();
            } else if (record.type() == RecordType.METADATA && !record.takesPartInTransaction(true)) {
                listener.otherRecord(record);
            } else {
                return true;
            }
        }
        return false;
    }

    private void take() {
        lastSeqno = record.seqno();
        lastRba = record.rba();
        joinedBytes += record.length();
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
        String reason = joinFault != null ? joinFault : images.aim(main, beforeRecord);
        if (reason == null) {
            reason = images.index(defined.isDefined() ? defined.columns().size() : Table.MAX_COLUMNS);
        }
        if (reason == null
                && operation() == Operation.DDL
                && requireNonNull(ddl).statement() == null) {
            reason = "its text holds no statement; the trail may be encrypted";
        }
        fault = reason == null ? null : Fault.of(reason, main);
        if (fault != null) {
            images.before = null;
            images.after = null;
        } else if (!defined.isDefined() && operation().hasRow()) {
            table = defined.withUnnamedColumns(images.columnCount());
        }
    }

    /** The table as it is defined, at the cost of a header: unlike {@link #table}, it never decodes. */
    public Table definition() {
        if (table == null) {
            table = main.type() == RecordType.DDL ? ddlObject() : main.table();
        }
        return table;
    }

    private Table ddlObject() {
        ddl = Ddl.of(main);
        return ddl.object().isEmpty() ? main.table() : records.trail().tables().ddlObject(ddl.object());
    }

    /**
     * Aims {@link #uncheckedBefore} and {@link #uncheckedAfter} without walking the columns, for {@link Image#find}.
     * False if the images cannot be found.
     */
    public boolean aimAtImages() {
        return decoded ? fault == null : joinFault == null && images.aim(main, beforeRecord) == null;
    }

    public @Nullable Image uncheckedBefore() {
        return images.before;
    }

    public @Nullable Image uncheckedAfter() {
        return images.after;
    }

    /** After {@link #aimAtImages}: {@code seed} with the {@link Fingerprint} of each column's new or old value folded in. */
    public long keyFingerprint(long seed, List<Column> columns, boolean old) {
        Image first = old ? images.before : images.after;
        Image second = old ? images.after : images.before;
        long hash = seed;
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            Image source = first != null && first.find(column) >= 0 ? first : second;
            int handle = source == null ? -1 : source.find(column);
            hash = Fingerprint.combine(
                    hash, source == null || handle < 0 ? Fingerprint.UNDECODABLE : source.fingerprint(column, handle));
        }
        return hash;
    }

    /** Whether the data of its records holds these bytes anywhere. */
    public boolean dataContains(byte[] wanted) {
        return main.dataContains(wanted) || (beforeRecord != null && beforeRecord.dataContains(wanted));
    }

    /** Why a value's length doesn't fit its type, or null. This checks structure only, and decodes no text. */
    public @Nullable String layoutFault() {
        Image before = before();
        Image after = after();
        String fault = before == null ? null : before.layoutFault(table());
        return fault != null || after == null ? fault : after.layoutFault(table());
    }

    /** A number that changes when the transaction does; unlike {@link #transaction}, it allocates nothing. */
    public long transactionId() {
        return transactions.id();
    }

    /** The bytes that its records take in the trail. */
    public long size() {
        return joined ? joinedBytes : record.length();
    }

    /** Whether it has one record only. */
    public boolean isSingleRecord() {
        return !joined || joinedBytes == main.length();
    }

    @Override
    public long seqno() {
        return main.seqno();
    }

    @Override
    public long rba() {
        return main.rba();
    }

    @Override
    public @Nullable Position beforePosition() {
        return beforeRecord == null ? null : beforeRecord.position();
    }

    @Override
    public Position lastPosition() {
        return joined ? new Position(lastSeqno, lastRba) : position();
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
        return Operation.of(main);
    }

    @Override
    public int ioType() {
        return main.ioType();
    }

    @Override
    public long time() {
        return main.time();
    }

    @Override
    public long auditPos() {
        return main.auditPos();
    }

    @Override
    public long auditRba() {
        return main.auditRba();
    }

    @Override
    public Transaction transaction() {
        if (!starts && interleaving().mixesAt(seqno(), rba())) {
            return new Transaction(
                    firstPosition(), false, null, null, "transactions interleave here, and it does not name its own");
        }
        return transactions.current();
    }

    @Override
    public TransactionState state() {
        // First, since looking ahead may come upon the trail's first marker.
        TransactionState byTransInd =
                isInterrupted() && transactions.isOpen() ? TransactionState.UNKNOWN : transactions.state(records);
        TransactionState byMarkers = interleaving().stateAt(seqno(), rba());
        return byMarkers != null ? byMarkers : byTransInd;
    }

    private Interleaving interleaving() {
        if (seqno() != enteredSeqno) {
            enteredSeqno = seqno();
            records.interleaving().enter(enteredSeqno);
        }
        return records.interleaving();
    }

    @Override
    public boolean startsTransaction() {
        return starts;
    }

    @Override
    public boolean endsTransaction() {
        return !transactions.isOpen();
    }

    @Override
    public @Nullable String rowid() {
        String rowid = tokens().text(GgsTokens.ROWID);
        return rowid != null || beforeRecord == null
                ? rowid
                : beforeTokens.copyFrom(beforeRecord).text(GgsTokens.ROWID);
    }

    private GgsTokens tokens() {
        if (!tokensCopied) {
            tokensCopied = true;
            tokens.copyFrom(main);
        }
        return tokens;
    }

    @Override
    public Map<String, String> userTokens() {
        Map<String, String> own = main.userTokens();
        return own.isEmpty() && beforeRecord != null ? beforeRecord.userTokens() : own;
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

    @Override
    public @Nullable Lobs lobs() {
        return lobs;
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
        GgsTokens last = tokens().tile() && beforeRecord != null ? beforeTokens.copyFrom(beforeRecord) : tokens;
        return last.tile() ? null : new Fault("its GGS tokens do not tile", last.hex());
    }

    @Override
    public void close() {
        records.close();
    }
}
