package io.ggtrail.cli.replica;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.input.LongTable;
import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.format.DateText;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A table as an export shows it. A row that is not found is called missing only if the export spells keys in full. */
final class ExportTable extends TargetTable {
    private final ExportRows rows;

    /** For each of the key's columns that holds times, the finest that the export shows. */
    private final Map<ColumnPair, DateText> finest = new HashMap<>();

    ExportTable(Table source, List<Column> key, TableMap.Name name, List<ColumnPair> pairs, ExportRows rows)
            throws Incomparable {
        super(source, key, name, pairs);
        this.rows = rows;
    }

    /** {@code places} has the cell of each pair. */
    void load(LongTable export, int[] places) {
        export.forEachRow(line -> {
            @Nullable String[] row = new String[source().columns().size()];
            for (int index = 0; index < places.length; index++) {
                String cell = line.cells().get(places[index]);
                if (Undecodable.isIn(cell)) {
                    throw export.error(line, Undecodable.why(StringUtils.abbreviate(cell, 200)));
                }
                pairs().get(index).export().note(cell);
                row[pairs().get(index).source().index()] = cell;
            }
            try {
                for (ColumnPair pair : key()) {
                    note(pair, pair.seen(row[pair.source().index()]));
                }
                rows.add(normalKeyOf(row), row);
            } catch (Incomparable doubt) {
                throw export.error(line, "in the key, " + doubt.reason());
            }
        });
        rows.finish();
    }

    private void note(ColumnPair pair, @Nullable String seen) throws Incomparable {
        if (seen != null && pair.source().kind() == Column.Kind.DATE_TIME) {
            finest.merge(
                    pair,
                    TimeRule.parse(seen),
                    BinaryOperator.maxBy(comparing(DateText::precision, Comparator.<ChronoUnit>reverseOrder())
                            .thenComparing(time -> time.fraction().length())));
        }
    }

    @Override
    public List<List<@Nullable String[]>> rows(List<List<@Nullable String>> keys, List<ColumnPair> read)
            throws Incomparable {
        List<List<@Nullable String[]>> found = new ArrayList<>(keys.size());
        for (List<@Nullable String> key : keys) {
            List<@Nullable String> normal = normalKey(key);
            List<@Nullable String[]> own = find(normal);
            if (own.isEmpty()) {
                requireSpelledInFull(normal);
            }
            found.add(own);
        }
        return found;
    }

    private List<@Nullable String[]> find(List<@Nullable String> key) throws Incomparable {
        List<@Nullable String[]> found = rows.candidates(key, source().columns().size());
        for (int index = found.size() - 1; index >= 0; index--) {
            if (!normalKeyOf(found.get(index)).equals(key)) {
                found.remove(index);
            }
        }
        return found;
    }

    /** Refuses to call a key absent that the export may have in a form which lost something. */
    private void requireSpelledInFull(List<@Nullable String> key) throws Incomparable {
        List<@Nullable String> misread = new ArrayList<>(key);
        for (int place = 0; place < key.size(); place++) {
            String value = key.get(place);
            ColumnPair pair = key().get(place);
            DateText shown = finest.get(pair);
            if (value != null && shown != null) {
                if (!canShow(shown, TimeRule.parse(value))) {
                    throw new Incomparable("the export keeps only a part of the key " + pair.source() + "=" + value
                            + ", or differs from it in having a zone");
                }
            } else if (value != null && pair.source().kind().isText()) {
                misread.set(place, Spreadsheets.isNull(value) ? null : TextRule.withoutLeadingZeros(value));
            } else if (value != null
                    && pair.source().kind() == Column.Kind.NUMBER_AS_TEXT
                    && value.matches("-?\\d{4,6}")) {
                misread.set(
                        place,
                        pair.normal(new BigDecimal(value).movePointLeft(3).toPlainString()));
            }
        }
        for (@Nullable String[] row : misread.equals(key) ? List.<@Nullable String[]>of() : find(misread)) {
            List<String> cells = key().stream()
                    .map(pair -> String.valueOf(row[pair.source().index()]))
                    .toList();
            // A number is only misread if it has a point before three digits.
            if (key().stream().anyMatch(pair -> pair.source().kind().isText())
                    || cells.stream().anyMatch(NumberRule::readsInTwoWays)) {
                throw new Incomparable("the export has the key " + cells + ", which may or may not be the trail's "
                        + key + "; export it again as plain text, or compare with --target");
            }
        }
    }

    private static boolean canShow(DateText finest, DateText time) {
        LocalDateTime local = requireNonNull(time.local());
        return finest.zone().isEmpty() == time.zone().isEmpty()
                && time.fraction().length() <= finest.fraction().length()
                && local.truncatedTo(finest.precision()).equals(local.withNano(0));
    }

    @Override
    public long count() {
        return rows.count();
    }

    /** Guessed, as MANAGER_ID for EMPLOYEE_ID. A wrong guess only changes the order of a repair. */
    @Override
    public List<Reference> references() {
        String own = key().get(0).target().name();
        String ending = own.substring(own.lastIndexOf('_') + 1);
        return pairs().stream()
                .filter(pair -> key().size() == 1
                        && !key().contains(pair)
                        && pair.target().type() == key().get(0).target().type()
                        && pair.target().name().endsWith(ending))
                .map(pair -> new Reference(List.of(pair.target().name()), name(), List.of(own)))
                .toList();
    }

    @Override
    public Collection<List<String>> uniqueIndexes() {
        return List.of();
    }

    /** An export doesn't tell. */
    @Override
    public boolean cascadesDeletes() {
        return true;
    }
}
