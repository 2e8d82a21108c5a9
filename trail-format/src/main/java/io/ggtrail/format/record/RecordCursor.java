package io.ggtrail.format.record;

import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.Interleaved;
import io.ggtrail.format.internal.TrailIndex;
import io.ggtrail.format.internal.View;
import io.ggtrail.format.table.Table;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Walks every sound record of a trail, from file to file. Damage and missing files are reported and passed. Allocates
 * nothing per record. For one thread.
 */
public final class RecordCursor implements AutoCloseable {
    private final TrailRecord record;
    private final TrailRecord probe;
    private final Consumer<Problem> problems;
    private Trail trail;
    private Interleaving interleaving;
    private TrailFile file;
    private FrameReader frames;
    private long lastSeqno = Long.MAX_VALUE;
    private @Nullable Runnable await;
    private @Nullable RecordCursor scout;
    private boolean learning = true;
    private boolean ended;
    private boolean afterContinued;
    private long interruptions;

    /** Stands before the first record of the trail. */
    public RecordCursor(Trail trail, Consumer<Problem> problems) {
        this(trail, Bookmark.startOf(trail, trail.firstFile()), problems);
    }

    public RecordCursor(Trail trail, Bookmark start, Consumer<Problem> problems) {
        this.trail = trail;
        this.interleaving = Interleaving.of(trail);
        this.problems = problem -> {
            interruptions += problem.hidesChanges() ? 1 : 0;
            problems.accept(problem);
        };
        this.record = new TrailRecord(start.catalog);
        this.probe = new TrailRecord(start.catalog);
        this.file = start.file();
        this.frames = new FrameReader(start.catalog, start.rba, null, this.problems);
    }

    /** Ends with the file that the cursor is in. */
    public RecordCursor withinFile() {
        lastSeqno = file.seqno();
        return this;
    }

    /** Never ends: at the end of the trail it calls {@code pause}, and looks again. */
    public RecordCursor following(Runnable pause) {
        await = pause;
        return this;
    }

    /** Moves to the next sound record. */
    public boolean next() {
        while (!frames.next(record)) {
            if (ended || !leaveFile()) {
                ended = true;
                return false;
            }
        }
        frames.catalog.dialect.learnFrom(record, afterContinued || record.isContinued());
        afterContinued = record.isContinued();
        if (!record.type().isChange()) {
            learn();
        }
        if (learning) {
            frames.catalog.lookup.learnFrom(record);
        }
        return true;
    }

    private void learn() {
        if (record.type() == RecordType.METADATA && learning) {
            frames.catalog.definitions.learn(record);
        } else if (record.type().isInterleavingMarker()) {
            interleaving.markerSeen();
        }
    }

    /** What is known of begin and abort records in the trail as this cursor has it. */
    @SuppressWarnings("exports")
    public Interleaved interleaving() {
        return interleaving;
    }

    /** The current record: always the same object. */
    public TrailRecord record() {
        return record;
    }

    /** Makes {@link #next} give the current record again. */
    public void unread() {
        frames.moveTo(record.rba);
    }

    /** The type of the next record, before its frame is checked; null at the end of a file. */
    public @Nullable RecordType peekType() {
        return frames.peekType();
    }

    /** Whether {@link #next} has found the end. */
    public boolean hasEnded() {
        return ended;
    }

    /** How many times so far records may have been lost, to damage or to a missing file. */
    public long interruptions() {
        return interruptions;
    }

    /** The place before the next record. */
    public Bookmark bookmark() {
        return new Bookmark(frames.catalog, frames.rba());
    }

    /** The RBA of {@link #bookmark}. */
    public long nextRba() {
        return frames.rba();
    }

    /** The file that the next record is expected in. */
    public TrailFile file() {
        return file;
    }

    /** Goes to another record boundary in this file. Every metadata record before it must have been read. */
    public void moveTo(long rba) {
        frames.moveTo(rba);
    }

    /** Says about how much will be read before the cursor is moved again. */
    public void expect(long bytes) {
        frames.expect(bytes);
    }

    /**
     * Where the trail has an index, goes to the furthest transaction before that RBA that has only ordinary ones on the way.
     * Returns whether the index covers the place, in which case reading record by record is the quickest way on.
     */
    public boolean takeShortCutTowards(long rba) {
        TrailIndex index = TrailIndex.of(trail);
        long next = settledOrders() == null ? nextRba() : index.shortCut(file, nextRba(), rba);
        boolean moved = next > nextRba();
        moveTo(next);
        return moved || index.isNearShortCut(file, next);
    }

    /** The file's byte orders, if rows can be judged by their own frames from here on; else null. */
    public @Nullable ByteOrders settledOrders() {
        Dialect dialect = frames.catalog.dialect;
        return ended || !dialect.fields.isSettled() || !dialect.tableIndex.isSettled() || interleaving.isMarked()
                ? null
                : dialect.snapshot();
    }

    /** The table that a row at that RBA of this file means by an index, if that is beyond doubt. */
    public @Nullable Table certainTable(int index, long rba) {
        return frames.catalog.lookup.certainTable(index, rba);
    }

    /** For the library's own use: about that many bytes ahead, where they lie. */
    @SuppressWarnings("exports")
    public @Nullable View view(int length) {
        return frames.view(length);
    }

    /** Goes to a bookmark, keeping the open file if it is the same one. */
    @SuppressWarnings("ReferenceEquality")
    public void moveTo(Bookmark bookmark) {
        ended = false;
        if (bookmark.catalog == frames.catalog) {
            frames.moveTo(bookmark.rba);
        } else {
            read(bookmark.catalog, bookmark.file(), bookmark.rba);
        }
    }

    public Trail trail() {
        return trail;
    }

    /** The current file's header; null if it has none or that is damaged. */
    public @Nullable FileHeader fileHeader() {
        if (frames.rba() == 0) {
            frames.readHeader();
        }
        return frames.catalog.header;
    }

    /**
     * How the open transaction ends, from the headers of the records ahead. The cursor and its record stay as they are,
     * and memory stays the same however long the transaction is.
     */
    public TransactionState lookAhead() {
        for (int ahead = 0; frames.peek(ahead, probe); ahead += probe.length) {
            TransactionState state = endingAt(probe);
            if (state != null) {
                return state;
            }
        }
        if (scout == null) {
            scout = new RecordCursor(trail, bookmark(), problem -> {});
            scout.learning = false;
            scout.await = await;
        }

        scout.moveTo(bookmark());
        long before = scout.interruptions;
        TransactionState state = null;
        while (state == null) {
            boolean more = scout.next();
            state = scout.interruptions != before
                    ? TransactionState.UNKNOWN
                    : more ? endingAt(scout.record) : TransactionState.OPEN;
        }
        return state;
    }

    private @Nullable TransactionState endingAt(TrailRecord later) {
        if (later.type().isInterleavingMarker()) {
            interleaving.markerSeen();
            return TransactionState.UNKNOWN;
        }
        if (!later.takesPartInTransaction(true)) {
            return later.type().isRestartMarker() ? TransactionState.ABANDONED : null;
        }
        if (later.startsTransaction()) {
            return TransactionState.UNKNOWN;
        }
        return later.endsTransaction() ? TransactionState.COMMITTED : null;
    }

    private boolean leaveFile() {
        if (await != null && waitedForMore(await)) {
            return true;
        }
        TrailFile next = trail.fileAtOrAfter(file.seqno() + 1);
        reportTornEnd(next == null);
        if (next == null || file.seqno() >= lastSeqno) {
            return false;
        }
        if (next.seqno() > file.seqno() + 1) {
            problems.accept(Problem.gap(file.seqno() + 1, next.seqno() - 1));
        }
        read(new FileCatalog(next, trail.tables()), next, 0);
        return true;
    }

    /** Looks at the trail anew. False once this file is complete, which it is when the next one exists. */
    private boolean waitedForMore(Runnable pause) {
        if (file.seqno() < trail.lastFile().seqno() && file.equals(trail.file(file.seqno()))) {
            return false;
        }
        trail = trail.refreshed();
        interleaving = interleaving.continuedIn(trail);
        TrailFile now = trail.file(file.seqno());
        if (now != null && now.storedSize() != file.storedSize() && !frames.hasFailed()) {
            if (now.isRandomAccess() && now.storedSize() < frames.rba()) {
                throw new TrailException(
                        TrailException.Kind.INPUT_OUTPUT,
                        bookmark().position(),
                        now + " shrank to " + now.storedSize() + " bytes after it was read up to RBA " + frames.rba());
            }
            read(frames.catalog, now, frames.rba());
            return true;
        }
        boolean newest = file.seqno() >= trail.lastFile().seqno();
        if (newest) {
            pause.run();
        }
        return newest;
    }

    private void reportTornEnd(boolean newest) {
        int torn = frames.tornBytes();
        long at = frames.rba();
        if (torn == 0 && (at > 0 || frames.hasFailed())) {
            return;
        }
        String found = torn == 0 ? "the file is empty" : "the file ends " + torn + " bytes into a record";
        Problem problem = frames.damage(
                at,
                at + torn,
                newest
                        ? found + ", which is normal while it is being written"
                        : "expected a whole record, but " + found + " and is not the newest");
        problems.accept(
                newest
                        ? new Problem(Problem.Kind.TORN_TAIL, problem.from(), problem.to(), problem.message())
                        : problem);
    }

    private void read(FileCatalog catalog, TrailFile current, long rba) {
        frames.close();
        file = current;
        frames = new FrameReader(catalog, current, rba, frames, problems);
    }

    @Override
    public void close() {
        frames.close();
        if (scout != null) {
            scout.close();
        }
    }
}
