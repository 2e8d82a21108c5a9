package io.ggtrail.cli.compare;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.cli.replica.Incomparable;
import io.ggtrail.format.Position;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Numbering;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A row that the target doesn't have as the trail does.
 *
 * @param kind how it differs
 * @param table its table
 * @param position its last change
 * @param cells one for each column of the source
 * @param laterMisfits for each state that later changes give the key and that the target could be in, the columns in which it is not
 * @param move for an extra row, where the source still has it under another key
 */
record RowDifference(
        Kind kind,
        ComparedTable table,
        Position position,
        List<Cell> cells,
        Set<BitSet> laterMisfits,
        @Nullable Move move) {
    /**
     * What became of a row that gave up its key.
     *
     * @param key its key at the checkpoint, as {@link #keyText} spells one
     * @param whole whether the trail tells all of the row there
     */
    record Move(String key, boolean whole) {}

    enum Kind {
        MISSING,
        EXTRA,
        DIFFERENT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One column.
     *
     * @param known whether the trail tells its value; that of a key always is
     * @param trail that value
     * @param lastSeen where an older change showed it, if the last one doesn't
     * @param read whether it was read on the target
     * @param target what it holds there
     * @param differs whether both are there and differ
     */
    record Cell(
            boolean known,
            @Nullable String trail,
            @Nullable Position lastSeen,
            boolean read,
            @Nullable String target,
            boolean differs) {}

    Cell cell(ColumnPair pair) {
        return cells.get(pair.source().index());
    }

    /** The columns that differ, without those that seem to be mapped. */
    List<ColumnPair> differing() {
        return table.target.pairs().stream()
                .filter(pair -> cell(pair).differs && !table.seemsMapped(pair))
                .toList();
    }

    /** Whether the target has the row as a change behind the checkpoint leaves it. */
    boolean isInFlight() {
        return laterMisfits.stream().anyMatch(columns -> columns.stream().allMatch(table::seemsMapped));
    }

    /** This missing row and the extra one that it should have been made from, as one row whose key differs too. */
    RowDifference movedFrom(RowDifference extra) {
        List<Cell> merged = new ArrayList<>(cells);
        for (ColumnPair pair : table.target.pairs()) {
            Cell own = cell(pair);
            Cell held = extra.cell(pair);
            boolean differs = own.known && held.read && pair.certainlyDiffers(own.trail, held.target);
            merged.set(
                    pair.source().index(),
                    new Cell(own.known, own.trail, own.lastSeen, held.read, held.target, differs));
        }
        return new RowDifference(Kind.DIFFERENT, table, position, merged, Set.of(), null);
    }

    /** What the target holds in a column, where an export's word for NULL is null. */
    @Nullable
    String held(ColumnPair pair) {
        try {
            return pair.seen(cell(pair).target);
        } catch (Incomparable unreadable) {
            return cell(pair).target;
        }
    }

    Map<String, @Nullable String> key() {
        Map<String, @Nullable String> key = new LinkedHashMap<>();
        table.target.key().forEach(pair -> key.put(pair.source().name(), cell(pair).trail));
        return key;
    }

    String keyText() {
        return new Key(List.copyOf(key().keySet()), new ArrayList<>(key().values()), null).toString();
    }

    @SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
    static final class Storage implements Codec<RowDifference> {
        private final Numbering<ComparedTable> tables = new Numbering<>();

        @Override
        public long weight(RowDifference row) {
            return 200
                    + row.cells.stream()
                            .mapToLong(cell -> 130 + StringUtils.length(cell.trail) + StringUtils.length(cell.target))
                            .sum();
        }

        @Override
        public void write(RowDifference row, DataOutput out) throws IOException {
            out.write(row.kind.ordinal());
            out.writeInt(tables.numberOf(row.table));
            Codec.writePosition(row.position, out);
            Codec.writeText(row.move == null ? null : row.move.key, out);
            out.writeBoolean(row.move != null && row.move.whole);
            for (Cell cell : row.cells) {
                out.writeBoolean(cell.known);
                Codec.writeText(cell.trail, out);
                Codec.writePosition(cell.lastSeen, out);
                out.writeBoolean(cell.read);
                Codec.writeText(cell.target, out);
                out.writeBoolean(cell.differs);
            }
            for (BitSet columns : row.laterMisfits) {
                Codec.writeBytes(columns.toByteArray(), out);
            }
            Codec.writeBytes(null, out);
        }

        @Override
        public RowDifference read(DataInput in) throws IOException {
            RowDifference row = new RowDifference(
                    Kind.values()[in.readByte()],
                    tables.get(in.readInt()),
                    requireNonNull(Codec.readPosition(in)),
                    new ArrayList<>(),
                    new HashSet<>(),
                    move(Codec.readText(in), in.readBoolean()));
            while (row.cells.size() < row.table.target.source().columns().size()) {
                row.cells.add(new Cell(
                        in.readBoolean(),
                        Codec.readText(in),
                        Codec.readPosition(in),
                        in.readBoolean(),
                        Codec.readText(in),
                        in.readBoolean()));
            }
            for (byte[] columns = Codec.readBytes(in); columns != null; columns = Codec.readBytes(in)) {
                row.laterMisfits.add(BitSet.valueOf(columns));
            }
            return row;
        }

        private static @Nullable Move move(@Nullable String key, boolean whole) {
            return key == null ? null : new Move(key, whole);
        }
    }
}
