package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.replica.ColumnPair;
import io.ggtrail.cli.replica.Incomparable;
import io.ggtrail.cli.replica.Target;
import io.ggtrail.cli.replica.TargetTable;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.KeyState;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the target holds now under the key that an exception is about.
 *
 * @param row its columns by the source's names; null if there is no such row
 * @param sentence what that shows
 */
public record TargetLook(@Nullable Map<String, @Nullable String> row, String sentence) {
    private static final int MOST_COLUMNS_NAMED = 5;

    private record Asked(int index, Story story, boolean byNewKey) {
        Value keyValue(Column column) {
            return byNewKey ? story.change().value(column) : story.change().lookupValue(column);
        }
    }

    private record Place(Table source, @Nullable String target) {}

    /** For each exception by its index, where its row could be looked for. */
    static Map<Integer, TargetLook> at(
            Target target, List<Failure> failures, Map<Position, Story> stories, RowKeys keys, Report report) {
        Map<Place, List<Asked>> byTable = new LinkedHashMap<>();
        for (int index = 0; index < failures.size(); index++) {
            Failure failure = failures.get(index);
            Story story = failure.change() == null
                    ? null
                    : stories.get(failure.change().position());
            if (story != null && story.isTraced()) {
                byTable.computeIfAbsent(
                                new Place(story.change().table(), failure.target()), absent -> new ArrayList<>())
                        .addAll(
                                failure.error() == Failure.NO_ROW && keys.changesKey(story.change())
                                        ? List.of(new Asked(index, story, false), new Asked(index, story, true))
                                        : List.of(new Asked(index, story, failure.error() == Failure.DUPLICATE)));
            }
        }
        Map<Integer, TargetLook> looks = new HashMap<>();
        byTable.forEach((place, asked) -> {
            try {
                if (!keys.isUnique(place.source)) {
                    throw new Incomparable("it may have no key; --key-columns names one");
                }
                look(target.tableFor(place.source, keys.columns(place.source), place.target), asked, looks);
            } catch (Incomparable doubt) {
                report.incomplete(place.source + " was not looked at on the target: " + doubt.reason());
            }
        });
        return looks;
    }

    private static void look(TargetTable table, List<Asked> asked, Map<Integer, TargetLook> looks) throws Incomparable {
        List<Column> key = table.key().stream().map(ColumnPair::source).toList();
        List<ColumnPair> read = table.pairs().stream()
                .filter(pair -> pair.whyIncomparable() == null
                        && (!pair.source().definition().isLong()
                                || asked.stream()
                                        .anyMatch(each -> each.story
                                                .row()
                                                .value(pair.source())
                                                .isKnown())))
                .toList();
        List<List<@Nullable String>> keys = new ArrayList<>();
        asked.forEach(each -> keys.add(key.stream()
                .<@Nullable String>map(column -> each.keyValue(column).text())
                .collect(Collectors.toList())));
        List<List<@Nullable String[]>> found = table.rows(keys, read);
        for (int index = 0; index < asked.size(); index++) {
            Asked each = asked.get(index);
            String named = RowText.of(key, each::keyValue);
            List<@Nullable String[]> rows = found.get(index);
            TargetLook underOldKey = looks.get(each.index);
            if (underOldKey != null) {
                looks.put(
                        each.index,
                        new TargetLook(
                                underOldKey.row,
                                underOldKey.sentence
                                        + (rows.isEmpty()
                                                ? " It has none with the new key " + named + "."
                                                : " It has one with the new key " + named
                                                        + ", so the change may have been applied already; look before you put the old row back. "
                                                        + presence(each.story, read, rows.get(0)))));
            } else if (rows.isEmpty()) {
                looks.put(
                        each.index,
                        new TargetLook(null, "The target has no row with " + named + " now" + absence(each) + "."));
            } else {
                Map<String, @Nullable String> row = new LinkedHashMap<>();
                read.forEach(pair ->
                        row.put(pair.source().name(), rows.get(0)[pair.source().index()]));
                looks.put(
                        each.index,
                        new TargetLook(
                                row,
                                "The target has " + (rows.size() == 1 ? "a row" : rows.size() + " rows") + " with "
                                        + named + " now. " + presence(each.story, read, rows.get(0))));
            }
        }
    }

    private static String absence(Asked asked) {
        KeyState latest = asked.story.latest();
        if (asked.byNewKey) {
            return ", so the row in the way is gone, or the duplicate is in another unique index";
        }
        return latest.isVacant()
                ? ", and the source has removed the row too, by " + Evidence.of(requireNonNull(latest.last()))
                : "";
    }

    private static String presence(Story story, List<ColumnPair> read, @Nullable String[] held) {
        String fromChange = differences(story.row(), read, held);
        String sentence = fromChange.isEmpty()
                ? "It equals the failed change's row, as far as that is known."
                : "It differs from the failed change's row in " + fromChange + ".";
        Row latest = story.latest().row();
        if (latest == null || latest.change().position().equals(story.change().position())) {
            return sentence;
        }
        return sentence + " It "
                + (differences(latest, read, held).isEmpty()
                        ? "equals"
                        : fromChange.isEmpty() ? "differs from" : "also differs from")
                + " the row that the source last had, at " + latest.change().position() + ".";
    }

    private static String differences(Row row, List<ColumnPair> read, @Nullable String[] held) {
        List<String> columns = new ArrayList<>();
        for (ColumnPair pair : read) {
            Column own = row.change().table().column(pair.source().name());
            Value value = own == null ? Value.MISSING : row.value(own);
            String there = held[pair.source().index()];
            if (pair.certainlyDiffers(value, there)) {
                columns.add(pair.source() + " (trail " + StringUtils.abbreviate(RowText.of(value), 60) + ", target "
                        + StringUtils.abbreviate(RowText.of(there), 60) + ")");
            }
        }
        int more = columns.size() - MOST_COLUMNS_NAMED;
        return more <= 0
                ? String.join(", ", columns)
                : String.join(", ", columns.subList(0, MOST_COLUMNS_NAMED)) + " and " + more + " more";
    }
}
