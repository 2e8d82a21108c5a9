package io.ggtrail.format.write;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.Database;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a trail as an Extract would: numbered files, each with the definitions that its records need. For one thread. */
public final class TrailWriter implements AutoCloseable {

    private static final Encodings UNICODE = new Encodings(0, 1);
    private static final Database DATABASE = new Database("GENERATED", UNICODE, "", "GMT");

    private final Path prefix;
    private final ByteOrders orders;
    private final boolean littleHeaders;
    private final Encoder encoder;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Set<Table> defined = new HashSet<>();
    private OutputStream out = OutputStream.nullOutputStream();
    private long seqno;
    private long rba;
    private long auditPos;
    private Instant time = Instant.parse("2026-01-01T00:00:00Z");
    private @Nullable String csn;
    private @Nullable String xid;
    private @Nullable String rowid;
    private Map<String, String> userTokens = Map.of();
    private int pieceSize = Encoder.LARGEST_PIECE;

    /** Starts file {@code firstSeqno} of the trail with that prefix. */
    public TrailWriter(Path prefix, long firstSeqno, ByteOrders orders) {
        this(prefix, firstSeqno, orders, false);
    }

    /** The same, with file headers in either byte order. */
    public TrailWriter(Path prefix, long firstSeqno, ByteOrders orders, boolean littleHeaders) {
        this.prefix = prefix;
        this.littleHeaders = littleHeaders;
        this.orders = orders;
        this.encoder = new Encoder(orders);
        startFile(firstSeqno);
    }

    /** A table whose text is UTF-8, or UTF-16 in double-byte columns. */
    public Table table(String name, ColumnDefinition... columns) {
        return new Tables().define(name, "", () -> List.of(columns), UNICODE, orders.fields());
    }

    public void nextFile() {
        startFile(seqno + 1);
    }

    private void startFile(long number) {
        close();
        seqno = number;
        rba = 0;
        indexes.clear();
        defined.clear();
        String name = prefix.getFileName() + String.format(Locale.ROOT, "%09d", seqno);
        try {
            out = new BufferedOutputStream(Files.newOutputStream(prefix.resolveSibling(name)), 1 << 16);
        } catch (IOException failure) {
            throw new TrailException("cannot write " + prefix.resolveSibling(name), failure);
        }
        writeBytes(Encoder.fileHeader(name, seqno, orders.fields() ? 7 : 5, time, UNICODE, littleHeaders));
        writeMetadata(RecordHeader.OF_DATABASE, 0, "", encoder.database(DATABASE));
    }

    /** Where the next record goes. */
    public Position position() {
        return new Position(seqno, rba);
    }

    /** Sets what the records of the next transaction say. */
    public TrailWriter begin(@Nullable String newCsn, @Nullable String newXid, Instant commitTime) {
        csn = newCsn;
        xid = newXid;
        time = commitTime;
        return this;
    }

    public TrailWriter rowid(@Nullable String value) {
        rowid = value;
        return this;
    }

    public TrailWriter userTokens(Map<String, String> tokens) {
        userTokens = tokens;
        return this;
    }

    /** Data longer than this goes on in continued records. */
    public TrailWriter pieceSize(int bytes) {
        pieceSize = bytes;
        return this;
    }

    /** Writes a whole transaction, and returns each change's position. */
    public List<Position> commit(Edit... edits) {
        List<Position> positions = new ArrayList<>();
        for (int index = 0; index < edits.length; index++) {
            positions.add(write(edits[index], index == 0, index == edits.length - 1));
        }
        return positions;
    }

    /** Writes one change of a transaction, and returns its position. */
    public Position write(Edit edit, boolean first, boolean last) {
        byte[] before = edit.before() == null ? null : encoder.image(edit.table(), edit.before());
        byte[] after = edit.after() == null ? null : encoder.image(edit.table(), edit.after());
        if (before == null || after == null) {
            return writeRow(
                    edit, before != null, before != null ? before : after != null ? after : edit.data(), first, last);
        }
        if (!edit.type().isSingleImageUpdate()) {
            return writeRow(edit, false, encoder.twoImages(edit.type(), before, after), first, last);
        }
        writeRow(edit, true, before, first, false);
        return writeRow(edit, false, after, false, last);
    }

    public Position restartMarker() {
        return writeBytes(encoder.restartMarker(TrailTime.of(time)));
    }

    /** Defines {@code table} by pointing at another with the same columns. */
    public void defineByReference(Table table, Table model) {
        writeMetadata(RecordHeader.OF_TABLE_REFERENCE, define(model), table.name(), new byte[0]);
        indexes.put(table.name(), indexes.size() + 1);
        defined.add(table);
    }

    /** Writes the table's definition unless this file has it, and returns its index. */
    public int define(Table table) {
        int index = indexes.computeIfAbsent(table.name(), name -> indexes.size() + 1);
        if (!defined.contains(table)) {
            defined.removeIf(earlier -> earlier.name().equals(table.name()));
            defined.add(table);
            writeMetadata(RecordHeader.OF_TABLE, index, table.name(), encoder.definition(table));
        }
        return index;
    }

    private Position writeRow(Edit edit, boolean before, byte[] data, boolean first, boolean last) {
        boolean named = edit.type() == RecordType.DDL;
        byte[] tail = named ? Encoder.nameTail("") : encoder.indexTail(define(edit.table()));
        auditPos += 512;
        RecordHeader header = RecordHeader.of(
                RecordHeader.INDEXED_COLUMNS | (named ? 0 : RecordHeader.TAIL_IS_TABLE_INDEX),
                before,
                edit.type().code(),
                0xff,
                TrailTime.of(time),
                auditPos,
                1,
                RecordHeader.MIDDLE);
        Position position = position();
        int size = edit.type() == RecordType.LOB_FRAGMENT ? Encoder.LARGEST_PIECE : pieceSize;
        for (int from = 0; from == 0 || from < data.length; from += size) {
            boolean opens = first && from == 0;
            boolean more = from + size < data.length;
            boolean closes = last && !more;
            int transInd = opens
                    ? (closes ? RecordHeader.ONLY : RecordHeader.FIRST)
                    : (closes ? RecordHeader.LAST : RecordHeader.MIDDLE);
            writeBytes(encoder.record(
                    header.withPlace(transInd, more ? Encoder.CONTINUED : 0),
                    tail,
                    Arrays.copyOfRange(data, from, Math.min(data.length, from + size)),
                    Encoder.ggsTokens(rowid, opens ? csn : null, opens ? xid : null),
                    userTokens));
        }
        return position;
    }

    private void writeMetadata(int kind, int index, String name, byte[] data) {
        writeBytes(encoder.metadata(kind, index, name, data, TrailTime.of(time)));
    }

    /** Writes bytes as they are, and returns where. */
    public Position writeBytes(byte[] bytes) {
        Position position = position();
        try {
            out.write(bytes);
        } catch (IOException failure) {
            throw new TrailException("cannot write file " + seqno + " of " + prefix, failure);
        }
        rba += bytes.length;
        return position;
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException failure) {
            throw new TrailException("cannot write file " + seqno + " of " + prefix, failure);
        }
    }
}
