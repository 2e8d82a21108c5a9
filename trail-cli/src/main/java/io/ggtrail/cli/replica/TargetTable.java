package io.ggtrail.cli.replica;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table of the target, with its columns paired with the source's by name. */
public abstract class TargetTable {
    /** A foreign key, by the target's names. */
    public record Reference(List<String> columns, TableMap.Name parent, List<String> parentColumns) {}

    private final Table source;
    private final TableMap.Name name;
    private final List<ColumnPair> pairs;
    private final List<ColumnPair> key = new ArrayList<>();

    TargetTable(Table source, List<Column> keyColumns, TableMap.Name name, List<ColumnPair> pairs) throws Incomparable {
        this.source = source;
        this.name = name;
        this.pairs = pairs;
        for (Column column : keyColumns) {
            ColumnPair pair = pairs.stream()
                    .filter(each -> each.source().index() == column.index())
                    .findFirst()
                    .orElseThrow(() -> new Incomparable(name + " on the target lacks the key's column " + column));
            if (pair.whyIncomparable() != null) {
                throw new Incomparable("for the key's column " + column + ", " + pair.whyIncomparable());
            }
            key.add(pair);
        }
    }

    public Table source() {
        return source;
    }

    /** As the target spells it. */
    public TableMap.Name name() {
        return name;
    }

    public List<ColumnPair> pairs() {
        return pairs;
    }

    public List<ColumnPair> key() {
        return key;
    }

    /** The source's columns that the target lacks. */
    public List<Column> unpaired() {
        return source.columns().stream()
                .filter(column -> pairs.stream().noneMatch(pair -> pair.source().index() == column.index()))
                .toList();
    }

    /** For each key, the rows that have it. A row holds the key and {@code read}, at the indexes of the source's columns. */
    public abstract List<List<@Nullable String[]>> rows(List<List<@Nullable String>> keys, List<ColumnPair> read)
            throws Incomparable;

    public abstract long count();

    public abstract List<Reference> references();

    /** The names of each one's columns. */
    public abstract Collection<List<String>> uniqueIndexes();

    /** Whether deleting a row may change others. */
    public abstract boolean cascadesDeletes();

    /** The one spelling of a key of the trail. */
    List<@Nullable String> normalKey(List<@Nullable String> values) throws Incomparable {
        List<@Nullable String> normal = new ArrayList<>(values.size());
        for (int place = 0; place < values.size(); place++) {
            ColumnPair pair = key.get(place);
            if (!pair.isKeptWhole(values.get(place))) {
                throw new Incomparable(
                        "the target keeps only a part of the key " + pair.source() + "=" + values.get(place));
            }
            normal.add(pair.normal(values.get(place)));
        }
        return normal;
    }

    /** The same of a row of the target. */
    List<@Nullable String> normalKeyOf(@Nullable String[] row) throws Incomparable {
        List<@Nullable String> normal = new ArrayList<>(key.size());
        for (ColumnPair pair : key) {
            normal.add(pair.normal(pair.seen(row[pair.source().index()])));
        }
        return normal;
    }
}
