package io.ggtrail.format.index;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.FileStamp;
import io.ggtrail.format.internal.FileSummary;
import io.ggtrail.format.internal.IndexBody;
import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.internal.Shapes;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Span;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Indexes one file by itself, as the batch of a scan on one thread. It takes transactions in groups that share a CSN. A
 * group is ordinary if no reader could have anything to say of it but what its rows hold, and if its CSN lies between
 * those of the whole transactions that touch it on both sides.
 */
final class FileIndexer implements Batch {
    /** What indexing needs of a table. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Known(Table table, Column[] key, long bit) {}

    private final TrailFile file;
    private final Blocks blocks;
    private final IdentityHashMap<Table, Known> known = new IdentityHashMap<>();
    private final Map<String, Table> latest = new HashMap<>();
    private final List<String> shapes = new ArrayList<>();
    private int flags = FileSummary.SOUND | FileSummary.CALM;
    private long changes;
    private String firstCsn = "";

    /** The changes that end before this were counted by an earlier run. */
    private long counted;

    private long transaction = -1;
    private long end;

    // The open group.
    private long groupStart;
    private long csnNumber = -1;
    private @Nullable String csn;
    private int firstXid;
    private final Set<Integer> laterXids = new HashSet<>();
    private boolean ordinary;
    private boolean whole;

    FileIndexer(TrailFile file) {
        this.file = file;
        this.blocks = new Blocks(file.storedSize());
    }

    /** For the part of a file from its earlier index's {@link FileSummary#resumeAt} on. */
    FileIndexer(TrailFile file, FileSummary earlier, IndexBody body) throws IOException {
        this.file = file;
        this.blocks = new Blocks(earlier, body);
        shapes.addAll(Shapes.decode(earlier.shapes()));
        flags = FileSummary.RESUMED | (earlier.flags() & ~(FileSummary.TORN | FileSummary.ENDS_IN_TRANSACTION));
        changes = earlier.changes();
        firstCsn = earlier.firstCsn();
        counted = earlier.recordsEnd();
        groupStart = earlier.resumeAt();
    }

    void note(Problem problem) {
        flags = problem.kind() == Problem.Kind.TORN_TAIL
                ? flags | FileSummary.TORN
                : flags & ~(FileSummary.SOUND | FileSummary.CALM);
    }

    @Override
    public @Nullable Predicate<PlainChange> sieve(Table table) {
        Known own = known.get(table);
        return own == null || !table.equals(latest.get(table.name())) ? null : change -> skim(change, own);
    }

    private boolean skim(PlainChange change, Known table) {
        long kept = KeyPrints.kept(change, table.key);
        if (kept == Fingerprint.UNDECODABLE
                || change.isBareUpdateWithNullIn(table.key)
                || (change.startsTransaction() && !begin(change))) {
            return false;
        }
        blocks.post(KeyPrints.inTable(table.table, kept));
        take(change.firstRba(), change.size(), change.time(), table.bit);
        return true;
    }

    private boolean begin(PlainChange change) {
        long next = change.csnNumber();
        int xid = change.xidHash();
        if (csnNumber < 0 || next <= csnNumber || xid == 0 || !change.startsWholeTransaction()) {
            return false;
        }
        beginGroup(change.firstRba(), true, next, xid);
        csn = null;
        whole = true;
        transaction = change.transactionId();
        return true;
    }

    private void beginGroup(long start, boolean ascends, long number, int xid) {
        boolean follows = ascends && start == end && whole;
        blocks.close(groupStart, ordinary && follows);
        ordinary = follows;
        groupStart = start;
        csnNumber = number;
        firstXid = xid;
        if (!laterXids.isEmpty()) {
            laterXids.clear();
        }
        blocks.group.addCsn(number);
        blocks.addXid(xid);
        end = start;
    }

    private void take(long firstRba, long size, long time, long tableBit) {
        ordinary &= firstRba == end;
        end = firstRba + size;
        changes += firstRba >= counted ? 1 : 0;
        blocks.group.addChange(time, tableBit);
    }

    @Override
    public void add(ChangeCursor change) {
        if (change.transactionId() != transaction) {
            begin(change);
        }
        Table table = change.definition();
        if (!change.operation().hasRow() || !table.isDefined()) {
            upset();
            take(change.firstPosition().rba(), change.size(), change.time(), 0);
            return;
        }
        Known own = meet(table);
        if (change.fault() != null || change.tokenFault() != null) {
            upset();
            // The other half of such a change may be in the next file, or in the previous.
            flags &= ~FileSummary.SOUND;
        }
        post(change, own);
        take(change.firstPosition().rba(), change.size(), change.time(), own.bit);
    }

    private void begin(ChangeCursor change) {
        boolean first = transaction < 0;
        transaction = change.transactionId();
        String next = change.csn();
        int xid = Objects.hashCode(change.xid());
        TransactionState state = change.state();
        String previous = csn != null ? csn : csnNumber < 0 ? null : Long.toString(csnNumber);
        int order = (next == null || previous == null) ? -1 : Csn.compare(next, previous);
        if (first && !change.transaction().startSeen()) {
            flags |= FileSummary.STARTS_IN_TRANSACTION;
            flags &= state == TransactionState.COMMITTED ? flags : ~FileSummary.CALM;
            return;
        } else if (order != 0) {
            beginGroup(change.firstPosition().rba(), order > 0, Csn.number(next), xid);
            csn = next;
        } else {
            blocks.addXid(xid);
        }
        firstCsn = firstCsn.isEmpty() ? requireNonNullElse(next, "") : firstCsn;
        whole = state == TransactionState.COMMITTED;
        ordinary &= whole;
        flags |= state == TransactionState.OPEN ? FileSummary.ENDS_IN_TRANSACTION : 0;
        boolean repeats = order == 0 && (xid == firstXid || !laterXids.add(xid));
        if (repeats
                || (order < 0 && previous != null)
                || next == null
                || xid == 0
                || !(whole || state == TransactionState.OPEN)) {
            upset();
        }
    }

    /** The first change under a definition is always read. */
    private Known meet(Table table) {
        if (!table.equals(latest.put(table.name(), table))) {
            shapes.add(Shapes.describe(table));
            ordinary = false;
        }
        return known.computeIfAbsent(
                table,
                absent ->
                        new Known(table, table.identifyingColumns().toArray(new Column[0]), IndexBody.tableBit(table)));
    }

    private void post(ChangeCursor change, Known table) {
        long newKey = KeyPrints.of(table.key, column -> change.fingerprint(column, false));
        long oldKey = KeyPrints.of(table.key, column -> change.fingerprint(column, true));
        boolean distrusted = change.operation() == Operation.UPDATE
                && change.before() == null
                && Arrays.stream(table.key)
                        .anyMatch(column -> change.fingerprint(column, false) == Fingerprint.OF_NULL);
        blocks.post(KeyPrints.inTable(table.table, newKey));
        if (oldKey != newKey) {
            blocks.post(KeyPrints.inTable(table.table, oldKey));
            blocks.post(IndexBody.keyChange(table.table));
        }
        if (distrusted) {
            blocks.post(IndexBody.anyKey(table.table));
        }
    }

    private void upset() {
        ordinary = false;
        flags &= ~FileSummary.CALM;
    }

    @Override
    public void addOther(TrailRecord record) {
        if (record.type().isInterleavingMarker()) {
            flags |= FileSummary.MARKED;
        }
        if (record.type() == RecordType.METADATA
                && record.metadataFault() == null
                && !record.takesPartInTransaction(true)) {
            ordinary = false;
        } else {
            upset();
        }
    }

    @Override
    public long weight() {
        return 0;
    }

    @Override
    public boolean deliver() {
        return true;
    }

    /** The whole entry, after the scan. {@code header} is the file's. */
    ByteBuffer finish(FileStamp stamp, @Nullable FileHeader header) {
        blocks.close(groupStart, false);
        blocks.finish();
        if (firstCsn.isEmpty() || (header != null && header.seqno().orElse(file.seqno()) != file.seqno())) {
            upset();
        }
        Span span = blocks.all().ofFile(file.seqno());
        return blocks.encode(new FileSummary(
                        stamp,
                        requireNonNull(file.path()).toAbsolutePath().toString(),
                        flags,
                        changes,
                        span,
                        firstCsn,
                        csn != null ? csn : Long.toString(csnNumber),
                        groupStart,
                        Math.max(end, counted),
                        blocks.unusual(),
                        Shapes.encode(shapes),
                        blocks.count(),
                        blocks.postings(),
                        blocks.stretches())
                .encode());
    }

    /** RBAs are stored in 32 bits, which is twice what GoldenGate's largest files need. */
    boolean fits() {
        return end < 1L << Integer.SIZE;
    }
}
