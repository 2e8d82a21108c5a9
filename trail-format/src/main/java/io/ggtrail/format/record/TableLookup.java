package io.ggtrail.format.record;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.record.Definitions.Defined;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a record's table from the index or the name in its header's tail. Thread-safe. */
final class TableLookup {
    private static final int NAME_SLOTS = 1 << 10;

    /** It holds while the file has as many definitions as it had then. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Named(byte[] tail, int definitions, Table table) {}

    private final FileCatalog catalog;
    private final Tables tables;
    private final Definitions definitions;
    private final Dialect.Order order;

    // Entries are immutable, so a race costs only a second look-up.
    private final @Nullable Named[] byTail = new Named[NAME_SLOTS];

    /** The tables that records name or number, and that no metadata record defines. */
    private final Map<String, Table> undeclared = new HashMap<>();

    private boolean orderUnprovable;

    TableLookup(FileCatalog catalog, Tables tables) {
        this.catalog = catalog;
        this.tables = tables;
        this.definitions = catalog.definitions;
        this.order = catalog.dialect.tableIndex;
    }

    /** Settles the byte order of table indexes, if this row can. */
    void learnFrom(TrailRecord record) {
        if (!order.isSettled() && hasIndex(record) && record.type() != RecordType.METADATA) {
            Defined big = inTail(record, false);
            Defined little = inTail(record, true);
            if (big != null && little != null && big.index() != little.index()) {
                settleAhead(record);
            } else {
                order.settle(big != null, little != null);
            }
        }
    }

    /** With over 255 tables, both readings of an index can be defined; a later row's may not be. */
    private synchronized void settleAhead(TrailRecord record) {
        if (!record.isLittleEndian()) {
            order.settle(true, false);
            return;
        } else if (orderUnprovable) {
            return;
        }
        try (FrameReader ahead = new FrameReader(catalog, record.rba, null, problem -> {})) {
            TrailRecord later = new TrailRecord(catalog);
            BitSet defined = definitions.indexesBefore(record.rba);
            while (!order.isSettled() && ahead.next(later)) {
                if (later.type() == RecordType.METADATA) {
                    defined.set(
                            later.origNode() == RecordHeader.OF_TABLE_REFERENCE
                                    ? defined.length()
                                    : (int) (later.auditRba() & Definitions.MAX_INDEX));
                } else if (hasIndex(later)) {
                    order.settle(defined.get(tailIndex(later, 0, false)), defined.get(tailIndex(later, 0, true)));
                }
            }
        }
        orderUnprovable = !order.isSettled();
    }

    /** The table with that index at that RBA; null unless it is defined, and no damage can hide a newer definition. */
    @Nullable
    Table certainTable(int index, long rba) {
        Defined defined = definitions.definedAt(index, rba);
        return defined != null && catalog.hidden.endBefore(defined.rba()) ? defined.table() : null;
    }

    Table tableOf(TrailRecord record) {
        Table certain = record.tailLength == 2 && order.isSettled() && hasIndex(record)
                ? certainTable(tailIndex(record, 0, order.isLittle()), record.rba)
                : null;
        if (certain != null) {
            return certain;
        }
        return hasIndex(record) || record.type() == RecordType.METADATA ? lookUp(record) : named(record);
    }

    int indexOf(TrailRecord record) {
        Defined defined = find(record);
        return defined != null
                ? defined.index()
                : hasIndex(record) ? tailIndex(record, 0, order.or(record.isLittleEndian())) : -1;
    }

    private static boolean hasIndex(TrailRecord record) {
        return (record.partition() & RecordHeader.TAIL_IS_TABLE_INDEX) != 0 && record.tailLength >= 2;
    }

    private Table lookUp(TrailRecord record) {
        Defined defined = find(record);
        if (defined == null) {
            return record.type() == RecordType.METADATA
                    ? Table.undefined(record.tailName(), "the record defines no table")
                    : unindexed(record, "no definition of this table index precedes it in its file");
        }
        long damage = catalog.hidden.hiding(defined.rba(), record);
        return damage < 0
                ? defined.table()
                : unindexed(
                        record,
                        "the damage at " + new Position(catalog.seqno, damage)
                                + " may hide a newer definition than that of "
                                + defined.table().name() + tables.remedies().trust());
    }

    private synchronized Table unindexed(TrailRecord record, String reason) {
        return undeclared.compute(
                "#" + indexOf(record),
                (name, known) ->
                        known != null && reason.equals(known.whyUndefined()) ? known : Table.undefined(name, reason));
    }

    private @Nullable Defined find(TrailRecord record) {
        if (record.type() == RecordType.METADATA) {
            return definitions.givenBy(record);
        } else if (!hasIndex(record)) {
            return null;
        } else if (order.isSettled()) {
            return inTail(record, order.isLittle());
        }
        return eitherOf(inTail(record, false), inTail(record, true));
    }

    /** Unexplained flags may lengthen the tail. Then the index is at one of its ends. */
    private @Nullable Defined inTail(TrailRecord record, boolean little) {
        return eitherOf(
                definitions.definedAt(tailIndex(record, 0, little), record.rba),
                definitions.definedAt(tailIndex(record, record.tailLength - 2, little), record.rba));
    }

    /** Null where two readings are both defined, and differ. */
    private static @Nullable Defined eitherOf(@Nullable Defined one, @Nullable Defined other) {
        return one == null ? other : other == null || other.index() == one.index() ? one : null;
    }

    private static int tailIndex(TrailRecord record, int offset, boolean little) {
        return Bytes.u16(record.bytes, record.start + TrailRecord.TAIL + offset, little);
    }

    private Table named(TrailRecord record) {
        int from = record.start + TrailRecord.TAIL;
        int to = from + record.tailLength;
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = hash * 31 + record.bytes[at];
        }
        Named known = byTail[hash & (NAME_SLOTS - 1)];
        if (known == null
                || known.definitions != definitions.count()
                || !Arrays.equals(known.tail, 0, known.tail.length, record.bytes, from, to)) {
            known = new Named(Arrays.copyOfRange(record.bytes, from, to), definitions.count(), tableNamed(record));
            byTail[hash & (NAME_SLOTS - 1)] = known;
        }
        return known.table;
    }

    private synchronized Table tableNamed(TrailRecord record) {
        String name = record.tailName();
        Table defined = definitions.latestNamed(name);
        if (defined != null) {
            return defined;
        }
        if (!undeclared.containsKey(name) && undeclared.size() >= Definitions.MAX_INDEX) {
            throw new TrailException(
                    TrailException.Kind.LIMIT,
                    record.position(),
                    catalog.file + " names more than " + Definitions.MAX_INDEX + " tables by RBA " + record.rba
                            + ", which is the limit");
        }
        return undeclared.computeIfAbsent(
                name, absent -> tables.named(name, definitions.encodingsAt(record.rba), record.isLittleEndian()));
    }
}
