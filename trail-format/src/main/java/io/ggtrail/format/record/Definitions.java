package io.ggtrail.format.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.TrailFile;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The metadata records of one file, each with its RBA, so that it can tell what was in force at any record. Thread-safe. */
final class Definitions {
    static final int MAX_INDEX = 0xffff;

    private static final int MAX_DEFINITIONS = 500_000;

    record Defined(
            long rba, int index, Table table, @Nullable Defined earlier) {}

    private final TrailFile file;
    private final Tables tables;
    private final Dialect dialect;
    private final HiddenDefinitions hidden;
    private final Supplier<Encodings> headerEncodings;

    private volatile @Nullable Defined[] byIndex = new Defined[16];
    private volatile int count;
    private final NavigableMap<Long, Defined> byRba = new TreeMap<>();
    private final Map<String, Table> byName = new HashMap<>();
    private final NavigableMap<Long, Database> databases = new TreeMap<>();
    private final Map<Long, Database> databasesByIndex = new HashMap<>();
    private final Map<Long, String> faults = new HashMap<>();
    private final Set<Table> distinct = new HashSet<>();
    private @Nullable TrailRecord unfinished;
    private long unfinishedEnd;
    private long learnedTo = -1;
    private int highestIndex;
    private int totalColumns;

    Definitions(
            TrailFile file,
            Tables tables,
            Dialect dialect,
            HiddenDefinitions hidden,
            Supplier<Encodings> headerEncodings) {
        this.file = file;
        this.tables = tables;
        this.dialect = dialect;
        this.hidden = hidden;
        this.headerEncodings = headerEncodings;
    }

    /** Takes in a metadata record, unless it has been here before. */
    synchronized void learn(TrailRecord piece) {
        if (piece.rba <= learnedTo || piece.origNode() == RecordHeader.OF_SLICE_BOUNDARY) {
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
                    TrailException.Kind.LIMIT,
                    piece.position(),
                    file + " has more than " + MAX_DEFINITIONS + " metadata records, which is the limit");
        }
        int index = (int) (whole.auditRba() & MAX_INDEX);
        try {
            switch (whole.origNode()) {
                case RecordHeader.OF_DATABASE -> learnDatabase(whole);
                case RecordHeader.OF_TABLE ->
                    define(
                            whole.rba,
                            index,
                            unfinished == null
                                    ? table(whole)
                                    : Table.undefined(whole.tailName(), "its definition is cut short"));
                case RecordHeader.OF_TABLE_REFERENCE -> learnReference(whole, index);
                default -> {
                    // It may be a definition whose kind is damaged, or one that a later release writes.
                    if (definedAt(index, whole.rba) != null) {
                        throw new TrailException("its kind " + whole.origNode() + " is unknown");
                    }
                }
            }
        } catch (TrailException unreadable) {
            faults.put(whole.rba, requireNonNull(unreadable.getMessage()));
            if (whole.origNode() != RecordHeader.OF_DATABASE) {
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
            throw new TrailException(
                    TrailException.Kind.LIMIT,
                    piece.position(),
                    file + " defines more than " + Tables.MAX_TOTAL_COLUMNS + " columns by RBA " + piece.rba
                            + ", which is the limit");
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
                own == null ? encodingsAt(record.rba) : own.encodings().or(headerEncodings.get());
        byte[] data = record.data();
        return tables.define(
                record.tailName(),
                new String(data, ISO_8859_1),
                () -> Metadata.parse(data).columns(encodingAt(record.rba)),
                encodings,
                record.isLittleEndian());
    }

    private void learnReference(TrailRecord record, int modelIndex) {
        if (!hidden.spareIndexesTo(record.rba) || highestIndex == MAX_INDEX) {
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
        byName.put(table.name(), table);
        count = byRba.size();
        highestIndex = Math.max(highestIndex, index);
        totalColumns += distinct.add(table) ? table.columns().size() : 0;
    }

    /** How many tables were defined so far, which tells a cache that it is out of date. */
    int count() {
        return count;
    }

    /** The definition of that index which is in force at that RBA. */
    @Nullable
    Defined definedAt(int index, long rba) {
        @Nullable Defined[] slots = byIndex;
        Defined defined = index < slots.length ? slots[index] : null;
        while (defined != null && defined.rba > rba) {
            defined = defined.earlier;
        }
        return defined;
    }

    /** The definition that a metadata record gives. */
    synchronized @Nullable Defined givenBy(TrailRecord record) {
        return record.origNode() == RecordHeader.OF_TABLE
                ? definedAt((int) (record.auditRba() & MAX_INDEX), record.rba)
                : byRba.get(record.rba);
    }

    synchronized @Nullable Table latestNamed(String name) {
        return byName.get(name);
    }

    synchronized BitSet indexesBefore(long rba) {
        BitSet indexes = new BitSet();
        byRba.headMap(rba).values().forEach(earlier -> indexes.set(earlier.index));
        return indexes;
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

    Encodings encodingsAt(long rba) {
        Database database = databaseAt(rba);
        return database == null ? headerEncodings.get() : database.encodings().or(headerEncodings.get());
    }
}
