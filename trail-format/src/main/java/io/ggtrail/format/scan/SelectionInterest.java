package io.ggtrail.format.scan;

import io.ggtrail.format.internal.KeyPrints;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The parts of a selection that an index can test: tables, keys, times, CSNs and XIDs. */
final class SelectionInterest implements Interest {
    /** With more pairs of a key and a table, reading the tables is quicker than looking each up. */
    private static final long MOST_LOOKUPS = 5_000_000;

    private final Selection selection;
    private final HeaderTests header;
    private final List<KeyGroup> groups;
    private long lookups;

    SelectionInterest(Selection selection, HeaderTests header, List<KeyGroup> groups) {
        this.selection = selection;
        this.header = header;
        this.groups = groups;
    }

    @Override
    public long @Nullable [] keysIn(Table table) {
        if (!selection.selects(table.name()) || !header.takesRows()) {
            return NO_KEYS;
        }
        long[] all = groups.isEmpty() ? null : NO_KEYS;
        for (int index = 0; all != null && index < groups.size(); index++) {
            KeyGroup group = groups.get(index);
            List<Column> columns = group.table == null || group.table.equals(table.name())
                    ? Key.columnsIn(group.columnNames, table)
                    : List.of();
            if (!columns.isEmpty()) {
                long[] own = lookups > MOST_LOOKUPS ? null : printsOf(group, columns, table);
                all = own == null || all.length == 0
                        ? own
                        : LongStream.concat(Arrays.stream(all), Arrays.stream(own))
                                .toArray();
                lookups += group.keys.size();
            }
        }
        return all;
    }

    /** Null unless the keys name just the columns by which the index knows a row. With more, any row may lack one. */
    private static long @Nullable [] printsOf(KeyGroup group, List<Column> columns, Table table) {
        if (columns.size() != table.identifyingColumns().size() || !columns.containsAll(table.identifyingColumns())) {
            return null;
        }
        long[] prints = columns.equals(table.identifyingColumns())
                ? group.fingerprints()
                : group.inOrder(table.identifyingColumns().stream()
                                .map(columns::indexOf)
                                .toList())
                        .fingerprints();
        for (int at = 0; at < prints.length; at++) {
            prints[at] = KeyPrints.inTable(table, prints[at]);
        }
        return prints;
    }

    @Override
    public int[] xids() {
        return header.xids.hashCodes();
    }

    @Override
    public boolean allows(Span span) {
        return header.allows(span);
    }
}
