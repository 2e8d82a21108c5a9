package io.ggtrail.format.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.table.Encoding;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one file has said so far: its header, byte orders and definitions. It keeps each definition with its RBA, so it
 * answers for any record up to the furthest that was read. One cursor adds to it; others may read behind that one.
 */
final class FileCatalog {
    private static final int MAX_DEFINITIONS = 500_000;
    private static final int MAX_INDEX = 0xffff;

    private static final int NAME_SLOTS = 1 << 10;

    private record Defined(
            long rba, int index, Table table, @Nullable Defined earlier) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Named(byte[] tail, Table table) {}

    final TrailFile file;
    final long seqno;
    final Dialect dialect = new Dialect();

    @Nullable
    FileHeader header;

    private final Tables tables;
    private volatile @Nullable Defined[] byIndex = new Defined[16];

    private final @Nullable Named[] byTail = new Named[NAME_SLOTS];
    private final NavigableMap<Long, Defined> byRba = new TreeMap<>();
    private final NavigableMap<Long, Database> databases = new TreeMap<>();
    private final Map<Long, Database> databasesByIndex = new HashMap<>();
    private final Map<Long, String> faults = new HashMap<>();
    private final Map<String, Table> byName = new HashMap<>();
    private final Set<Table> distinct = new HashSet<>();

    private final Doubts doubts = new Doubts();

    private @Nullable TrailRecord unfinished;
    private long unfinishedEnd;

    private boolean orderUnprovable;
    private long learnedTo = -1;
    private int highestIndex;
    private int totalColumns;

    FileCatalog(TrailFile file, Tables tables) {
        this.file = file;
        this.seqno = file.seqno();
        this.tables = tables;
    }

    /** Takes in a metadata record, unless it has been here before. */
    synchronized void learn(TrailRecord piece) {
        if (piece.rba <= learnedTo || piece.origNode() == Metadata.BOUNDARY) {
            return;
        }
        learnedTo = piece.rba;
        TrailRecord whole = unfinished;
        if (whole == null || piece.rba != unfinishedEnd || whole.auditRba() != piece.auditRba() || !whole.join(piece)) {
            whole = piece.isContinued() ? piece.copy() : piece;
        }
        unfinished = piece.isContinued() ? whole : null;
        unfinishedEnd = piece.rba + piece.length;
        if (byRba.size() + databases.size() + faults.size() >= MAX_DEFINITIONS) {
            throw new TrailException(
                    file + " has more than " + MAX_DEFINITIONS + " metadata records, which is the limit");
        }
        int index = (int) (whole.auditRba() & MAX_INDEX);
        try {
            switch (whole.origNode()) {
                case Metadata.DATABASE -> learnDatabase(whole);
                case Metadata.TABLE ->
                    define(
                            whole.rba,
                            index,
                            unfinished == null
                                    ? table(whole)
                                    : Table.undefined(whole.tailName(), "its definition is cut short"));
                case Metadata.REFERENCE -> learnReference(whole, index);
                default -> {
                    // It may be a definition whose kind is damaged, or one that a later release writes.
                    if (definedAt(index, whole.rba) != null) {
                        throw new TrailException("its kind " + whole.origNode() + " is unknown");
                    }
                }
            }
        } catch (TrailException unreadable) {
            faults.put(whole.rba, requireNonNull(unreadable.getMessage()));
            if (whole.origNode() != Metadata.DATABASE) {
                define(
                        whole.rba,
                        index,
                        tables.remember(Table.undefined(
                                whole.tailName(),
                                "the definition at " + whole.position() + " cannot be read: "
                                        + unreadable.getMessage())));
            }
        }
        if (totalColumns > Tables.MAX_TOTAL_COLUMNS) {
            throw new TrailException(file + " defines more than " + Tables.MAX_TOTAL_COLUMNS + " columns by RBA "
                    + piece.rba + ", which is the limit");
        }
    }

    private void learnDatabase(TrailRecord record) {
        Metadata body = Metadata.parse(record.data());
        dialect.metadata.settle(!body.isLittleEndian(), body.isLittleEndian());
        Database database = body.database();
        databases.put(record.rba, database);
        databasesByIndex.put(record.auditRba() >> 16, database);
    }

    private Table table(TrailRecord record) {
        Database own = databasesByIndex.get(record.auditRba() >> 16);
        Encodings encodings =
                own == null ? encodingsAt(record.rba) : own.encodings().or(headerEncodings());
        byte[] data = record.data();
        return tables.define(
                record.tailName(),
                new String(data, ISO_8859_1),
                () -> Metadata.parse(data).columns(encodingAt(record.rba)),
                encodings,
                record.isLittleEndian());
    }

    private void learnReference(TrailRecord record, int modelIndex) {
        if (!doubts.spareIndexesTo(record.rba) || highestIndex == MAX_INDEX) {
            faults.put(record.rba, "its index depends on definitions that damage may hide");
            return;
        }
        Defined model = definedAt(modelIndex, record.rba);
        define(
                record.rba,
                highestIndex + 1,
                tables.remember(
                        model == null
                                ? Table.undefined(
                                        record.tailName(),
                                        "it refers to table index " + modelIndex + ", which is not defined")
                                : model.table.renamed(record.tailName())));
    }

    private void define(long rba, int index, Table table) {
        @Nullable Defined[] slots = index < byIndex.length ? byIndex : Arrays.copyOf(byIndex, 2 * index);
        Defined defined = new Defined(rba, index, table, slots[index]);
        slots[index] = defined;
        byIndex = slots;
        byRba.put(rba, defined);
        if (byName.put(table.name(), table) != null) {
            Arrays.fill(byTail, null);
        }
        highestIndex = Math.max(highestIndex, index);
        totalColumns += distinct.add(table) ? table.columns().size() : 0;
    }

    /** Notes a skipped range, of which {@code unaccounted} bytes may have been metadata. */
    void skipped(long rba, long unaccounted) {
        if (!tables.areTrustedAcrossDamage()) {
            doubts.add(file, rba, unaccounted);
        }
    }

    Table tableOf(TrailRecord record) {
        if (record.tailLength == 2
                && dialect.tableIndex.settled
                && (record.partition() & RecordHeader.TAIL_IS_TABLE_INDEX) != 0) {
            Defined defined = definedAt(
                    Bytes.u16(record.bytes, record.start + TrailRecord.TAIL, dialect.tableIndex.little), record.rba);
            if (defined != null && doubts.endBefore(defined.rba)) {
                return defined.table;
            }
        }
        return hasIndex(record) || record.type() == RecordType.METADATA ? lookUp(record) : named(record);
    }

    synchronized int indexOf(TrailRecord record) {
        Defined defined = find(record);
        return defined != null
                ? defined.index
                : hasIndex(record) ? tailIndex(record, 0, dialect.tableIndex.or(record.isLittleEndian())) : -1;
    }

    private static boolean hasIndex(TrailRecord record) {
        return (record.partition() & RecordHeader.TAIL_IS_TABLE_INDEX) != 0 && record.tailLength >= 2;
    }

    private synchronized Table lookUp(TrailRecord record) {
        Defined defined = find(record);
        if (defined == null) {
            return record.type() == RecordType.METADATA
                    ? Table.undefined(record.tailName(), "the record defines no table")
                    : unindexed(record, "no definition of this table index precedes it in its file");
        }
        long doubt = doubts.hiding(defined.rba, record);
        return doubt < 0
                ? defined.table
                : unindexed(
                        record,
                        "the damage at " + new Position(seqno, doubt) + " may hide a newer definition than that of "
                                + defined.table.name() + "; --trust-definitions reads on with the old one");
    }

    private Table unindexed(TrailRecord record, String reason) {
        String name = "#" + indexOf(record);
        Table table = byName.get(name);
        if (table == null || !reason.equals(table.whyUndefined())) {
            table = Table.undefined(name, reason);
            byName.put(name, table);
        }
        return table;
    }

    private @Nullable Defined find(TrailRecord record) {
        if (record.type() == RecordType.METADATA) {
            return record.origNode() == Metadata.TABLE
                    ? definedAt((int) (record.auditRba() & MAX_INDEX), record.rba)
                    : byRba.get(record.rba);
        }
        if (!hasIndex(record)) {
            return null;
        }
        Dialect.Order order = dialect.tableIndex;
        Defined big = order.settled && order.little ? null : inTail(record, false);
        Defined little = order.settled && !order.little ? null : inTail(record, true);
        if (big != null && little != null && big.index != little.index) {
            return settleAhead(record) ? find(record) : null;
        }
        order.settle(big != null, little != null);
        return big != null ? big : little;
    }

    /** Unexplained flags may lengthen the tail. Then the index is at one of its ends, and only one may be defined. */
    private @Nullable Defined inTail(TrailRecord record, boolean little) {
        Defined first = definedAt(tailIndex(record, 0, little), record.rba);
        Defined last = definedAt(tailIndex(record, record.tailLength - 2, little), record.rba);
        return first == null ? last : last == null || last.index == first.index ? first : null;
    }

    /** With over 255 tables, both readings of an index can be defined; a later row's may not be. */
    private boolean settleAhead(TrailRecord record) {
        if (!record.isLittleEndian()) {
            return dialect.tableIndex.settle(true, false);
        }
        try (FrameReader ahead = new FrameReader(this, record.rba, null, problem -> {})) {
            TrailRecord later = new TrailRecord(this);
            BitSet defined = new BitSet();
            byRba.headMap(record.rba).values().forEach(earlier -> defined.set(earlier.index));
            while (!orderUnprovable && !dialect.tableIndex.settled && ahead.next(later)) {
                if (later.type() == RecordType.METADATA) {
                    defined.set(
                            later.origNode() == Metadata.REFERENCE
                                    ? defined.length()
                                    : (int) (later.auditRba() & MAX_INDEX));
                } else if (hasIndex(later)) {
                    dialect.tableIndex.settle(
                            defined.get(tailIndex(later, 0, false)), defined.get(tailIndex(later, 0, true)));
                }
            }
        }
        orderUnprovable = !dialect.tableIndex.settled;
        return !orderUnprovable;
    }

    private static int tailIndex(TrailRecord record, int offset, boolean little) {
        return Bytes.u16(record.bytes, record.start + TrailRecord.TAIL + offset, little);
    }

    private @Nullable Defined definedAt(int index, long rba) {
        @Nullable Defined[] slots = byIndex;
        Defined defined = index < slots.length ? slots[index] : null;
        while (defined != null && defined.rba > rba) {
            defined = defined.earlier;
        }
        return defined;
    }

    private Table named(TrailRecord record) {
        int from = record.start + TrailRecord.TAIL;
        int to = from + record.tailLength;
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = hash * 31 + record.bytes[at];
        }
        Named known = byTail[hash & (NAME_SLOTS - 1)];
        if (known == null || !Arrays.equals(known.tail, 0, known.tail.length, record.bytes, from, to)) {
            known = new Named(Arrays.copyOfRange(record.bytes, from, to), tableNamed(record));
            byTail[hash & (NAME_SLOTS - 1)] = known;
        }
        return known.table;
    }

    private synchronized Table tableNamed(TrailRecord record) {
        String name = record.tailName();
        if (!byName.containsKey(name) && byName.size() >= MAX_INDEX) {
            throw new TrailException(
                    file + " names more than " + MAX_INDEX + " tables by RBA " + record.rba + ", which is the limit");
        }
        return byName.computeIfAbsent(
                name, absent -> tables.named(name, encodingsAt(record.rba), record.isLittleEndian()));
    }

    synchronized @Nullable Database databaseAt(long rba) {
        Map.Entry<Long, Database> entry = databases.floorEntry(rba);
        return entry == null ? null : entry.getValue();
    }

    synchronized @Nullable String faultAt(long rba) {
        return faults.get(rba);
    }

    Encoding encodingAt(long rba) {
        return tables.encoding(encodingsAt(rba));
    }

    private Encodings encodingsAt(long rba) {
        Database database = databaseAt(rba);
        return database == null ? headerEncodings() : database.encodings().or(headerEncodings());
    }

    private Encodings headerEncodings() {
        return header == null ? Encodings.NONE : header.encodings();
    }
}
