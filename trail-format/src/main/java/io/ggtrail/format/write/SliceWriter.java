package io.ggtrail.format.write;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Token;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Encodings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies chosen records, byte for byte, into a file that stands alone: it gets a file header and the definitions that
 * they need. Where only a part of a transaction is chosen, {@link RecordHeader#OF_SLICE_BOUNDARY} records open and close it, or its
 * changes would be read with another transaction's CSN. Rows that begin and abort records concern get such records of
 * their own, or they would be read as committed. For one thread.
 */
public final class SliceWriter implements AutoCloseable {
    private static final int DATABASE = -2;

    private final OutputStream out;
    private final RecordCursor records;
    private final TrailRecord record;

    /** The current file's metadata frames by table index. */
    private final Map<Integer, byte[]> definitions = new HashMap<>();

    /** The indexes whose definition in force is in the slice, with whether that is the proven one. */
    private final Map<Integer, Boolean> written = new HashMap<>();

    private long seqno = -1;
    private boolean definitionContinues;
    private @Nullable ByteOrders orders;
    private @Nullable Position openTransaction;
    private TransactionState openState = TransactionState.OPEN;
    private int openBegins;
    private @Nullable Transaction begunFor;
    private long time;
    private long count;
    private int transInd = -1;

    /**
     * Records to copy together.
     *
     * @param first where they start
     * @param last where the last of them is
     * @param transaction that of the change that they make up, if they do
     * @param state how it ends
     */
    public record Span(
            Position first, Position last, @Nullable Transaction transaction, TransactionState state) {
        public static Span of(ChangeView change) {
            return new Span(change.firstPosition(), change.lastPosition(), change.transaction(), change.state());
        }
    }

    public SliceWriter(Trail trail, OutputStream out) {
        this.out = out;
        this.records = new RecordCursor(trail, problem -> {});
        this.record = records.record();
    }

    /** Gives every copied record this TransInd instead of its own. */
    public void overrideTransInd(int value) {
        transInd = value;
    }

    /** Copies a span that lies behind those before it, and returns how many records that was. */
    public long copy(Span span) throws IOException {
        long before = count;
        Position first = span.first;
        Position last = span.last;
        if (first.seqno() > seqno) {
            records.moveTo(Bookmark.startOf(records.trail(), records.trail().requireFile(first.seqno())));
        }
        while (records.next()) {
            if (record.seqno() != seqno) {
                seqno = record.seqno();
                definitions.clear();
                written.clear();
            }
            Position position = record.position();
            if (position.isAfter(last)) {
                records.unread();
                break;
            }
            if (record.type() == RecordType.METADATA) {
                keepDefinition();
            } else if (!position.isBefore(first) && !record.type().isInterleavingMarker()) {
                copyRecord(span);
            }
            if (position.equals(last)) {
                break;
            }
        }
        return count - before;
    }

    private void keepDefinition() {
        if (record.origNode() == RecordHeader.OF_SLICE_BOUNDARY) {
            return;
        }
        int index = record.origNode() == RecordHeader.OF_DATABASE ? DATABASE : record.tableIndex();
        byte[] frames = record.frame();
        if (record.origNode() == RecordHeader.OF_TABLE_REFERENCE) {
            // Its index follows from the definitions before it, which the slice may lack.
            Encoder encoder = new Encoder(record.byteOrders());
            frames = record.table().isDefined()
                    ? encoder.metadata(
                            RecordHeader.OF_TABLE,
                            index,
                            record.table().name(),
                            encoder.definition(record.table()),
                            record.time())
                    : new byte[0];
        }
        boolean append = definitionContinues;
        definitions.merge(
                index,
                frames,
                (earlier, more) -> append
                        ? ByteBuffer.allocate(earlier.length + more.length)
                                .put(earlier)
                                .put(more)
                                .array()
                        : more);
        definitionContinues = record.isContinued();
        written.remove(index);
    }

    private void copyRecord(Span span) throws IOException {

        start(record.byteOrders());
        time = record.time();
        writeDefinition(DATABASE, true);
        if (record.tableIndex() >= 0) {
            writeDefinition(record.tableIndex(), record.table().hasName());
        }
        byte[] frame = record.frame();
        if (span.transaction != null
                && (begunFor == null || !span.transaction.start().equals(begunFor.start()))) {
            beginFor(span);
        }
        if (transInd >= 0) {
            frame[RecordHeader.TRANS_IND_IN_FRAME] = (byte) transInd;
        } else if (span.transaction != null) {
            enter(span.transaction, span.state);
        } else if (record.type().isRestartMarker()
                || (record.takesPartInTransaction(openTransaction != null)
                        && record.transInd() != RecordHeader.MIDDLE)) {
            leaveBefore();
        }
        out.write(frame);
        count++;
    }

    private void start(ByteOrders current) throws IOException {
        if (orders == null) {
            writeFileHeader();
        } else if (orders.frames() != current.frames() || orders.fields() != current.fields()) {
            throw new TrailException("the record at " + record.position()
                    + " has another byte order than those before it, and one file can have only one; save them apart");
        }
        orders = current;
    }

    private void writeFileHeader() throws IOException {
        FileHeader header = records.fileHeader();
        out.write(
                header != null
                        ? header.bytes()
                        : Encoder.fileHeader("slice", Math.max(0, seqno), 5, Instant.now(), Encodings.NONE));
    }

    /** A definition that damage has put in doubt would look certain in the slice, so an empty one takes its place. */
    private void writeDefinition(int index, boolean proven) throws IOException {
        byte[] frames = proven
                ? definitions.get(index)
                : new Encoder(record.byteOrders())
                        .metadata(RecordHeader.OF_TABLE, index, record.table().name(), new byte[0], time);
        if (frames != null && !Objects.equals(written.put(index, proven), proven)) {
            out.write(frames);
        }
    }

    /** One begin and its abort read back as abandoned, and two of each as unknown. */
    private void beginFor(Span span) throws IOException {
        abortBegun();
        begunFor = span.transaction;
        if (span.state != TransactionState.COMMITTED
                && records.interleaving().stateAt(span.first.seqno(), span.first.rba()) != null) {
            leave();
            for (int wanted = span.state == TransactionState.ABANDONED ? 1 : 2; openBegins < wanted; openBegins++) {
                writeMarker(RecordType.BEGIN);
            }
        }
    }

    private void abortBegun() throws IOException {
        for (; openBegins > 0; openBegins--) {
            writeMarker(RecordType.ABORT);
            openTransaction = null;
        }
    }

    /** The XID ties an abort to its begin, though the slice lacks the files before it. */
    private void writeMarker(RecordType type) throws IOException {
        out.write(new Encoder(requireNonNull(orders))
                .marker(
                        type,
                        RecordHeader.MIDDLE,
                        time,
                        Encoder.ggsTokens(null, null, begunFor == null ? null : begunFor.xid())));
    }

    private void enter(Transaction transaction, TransactionState state) throws IOException {
        if (!transaction.start().equals(openTransaction)) {
            leave();
            if (!record.startsTransaction()) {
                writeBoundary(RecordHeader.FIRST, Encoder.ggsTokens(null, transaction.csn(), transaction.xid()));
            }
        }
        openTransaction = record.endsTransaction() ? null : transaction.start();
        openState = state;
    }

    /** Before a record outside any change that ends a transaction, starts one or cuts one off. */
    private void leaveBefore() throws IOException {
        if (record.transInd() != RecordHeader.LAST
                && !(record.type().isRestartMarker() && openState == TransactionState.ABANDONED)) {
            leave();
        }
        openTransaction = null;
    }

    private void leave() throws IOException {
        if (openTransaction != null && openState == TransactionState.COMMITTED) {
            writeBoundary(RecordHeader.LAST, List.of());
        } else if (openTransaction != null && openState == TransactionState.ABANDONED) {
            out.write(new Encoder(requireNonNull(orders)).restartMarker(time));
        }
        openTransaction = null;
    }

    private void writeBoundary(int transInd, List<Token> tokens) throws IOException {
        RecordHeader header = RecordHeader.of(
                0, false, RecordType.METADATA.code(), RecordHeader.OF_SLICE_BOUNDARY, time, 0, 0, transInd);
        out.write(new Encoder(requireNonNull(orders))
                .record(header, Encoder.nameTail(""), new byte[0], tokens, Map.of()));
    }

    /** Ends the slice, and returns how many records were copied. */
    public long finish() throws IOException {
        if (orders == null) {
            writeFileHeader();
        }
        abortBegun();
        leave();
        return count;
    }

    @Override
    public void close() {
        records.close();
    }
}
