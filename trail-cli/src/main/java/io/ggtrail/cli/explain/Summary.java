package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.output.Section;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.table.Column;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the exceptions show together. */
public final class Summary {

    private static final int MAX_LISTED = 20;
    private static final int MAX_HOURS = 200;

    private final List<Explanation> all;
    private final List<Explanation> found;
    private final RowKeys keys;
    private final LongFunction<String> times;
    private final @Nullable ZoneId zone;
    private final @Nullable String[] keyTexts;

    /** {@code zone} is the user's, if one was given. */
    public Summary(List<Explanation> explanations, RowKeys keys, LongFunction<String> times, @Nullable ZoneId zone) {
        this.all = explanations;
        this.found = explanations.stream().filter(each -> each.change() != null).toList();
        this.keys = keys;
        this.times = times;
        this.zone = zone;
        this.keyTexts = explanations.stream().map(each -> each.key(keys)).toArray(String[]::new);
    }

    List<Section> sections() {
        return List.of(
                findings(), groups(), bursts(), repeatedKeys(), transactions(), weakKeys(), lag(), missingColumns());
    }

    Section findings() {
        Section section = new Section("findings", "Findings", "finding", "exceptions", "first_exception");
        largestFirst(group(all, each -> each.finding().name()))
                .forEach(members -> section.add(
                        members.get(0).finding().name(),
                        members.size(),
                        members.get(0).number()));
        return section;
    }

    public Section groups() {
        Section section = new Section(
                "groups",
                "By table, operation and error",
                "table",
                "op",
                "error",
                "exceptions",
                "keys",
                "first_commit",
                "last_commit");
        for (List<Explanation> members : largestFirst(group(
                all,
                each -> each.table() + "\0" + each.operation() + "\0"
                        + each.row().claims().error()))) {
            Explanation first = members.get(0);
            LongSummaryStatistics commits = members.stream()
                    .map(Explanation::change)
                    .filter(Objects::nonNull)
                    .mapToLong(Change::time)
                    .summaryStatistics();
            boolean timed = commits.getCount() > 0;
            section.add(
                    first.table(),
                    first.operation(),
                    first.row().errorName(),
                    members.size(),
                    members.stream()
                            .map(this::key)
                            .filter(Objects::nonNull)
                            .distinct()
                            .count(),
                    timed ? times.apply(commits.getMin()) : null,
                    timed ? times.apply(commits.getMax()) : null);
        }
        return section;
    }

    private Section bursts() {
        ZoneId shown = requireNonNullElse(zone, ZoneOffset.UTC);
        NavigableMap<Instant, Integer> hours = new TreeMap<>();
        found.forEach(each -> hours.merge(
                change(each)
                        .commitTime()
                        .atZone(shown)
                        .truncatedTo(ChronoUnit.HOURS)
                        .toInstant(),
                1,
                Integer::sum));
        long span = hours.isEmpty()
                ? 0
                : Duration.between(hours.firstKey(), hours.lastKey()).toHours();
        for (long hour = 1; hour < span && span < MAX_HOURS; hour++) {
            hours.putIfAbsent(hours.firstKey().plus(hour, ChronoUnit.HOURS), 0);
        }
        Section section = new Section("bursts", "By hour of commit", "hour", "exceptions");
        hours.forEach((hour, count) -> section.add(times.apply(TrailTime.of(hour)), count));
        return section;
    }

    private Section repeatedKeys() {
        List<List<Explanation>> repeated = largestFirst(group(
                all.stream().filter(each -> key(each) != null).toList(), each -> each.table() + "\0" + key(each)));
        repeated.removeIf(members -> members.size() < 2);
        Section section = new Section(
                "repeated_keys", "Keys that failed more than once" + shown(repeated), "table", "key", "exceptions");
        repeated.stream()
                .limit(MAX_LISTED)
                .forEach(members -> section.add(members.get(0).table(), key(members.get(0)), members.size()));
        return section;
    }

    private Section transactions() {
        List<List<Explanation>> spread =
                largestFirst(group(found, each -> change(each).transaction().start()));
        spread.removeIf(members -> members.size() < 2 || tables(members).size() < 2);
        Section section = new Section(
                "transactions",
                "Transactions that failed on several tables" + shown(spread),
                "start",
                "csn",
                "xid",
                "exceptions",
                "tables");
        spread.stream().limit(MAX_LISTED).forEach(members -> {
            Transaction transaction = change(members.get(0)).transaction();
            section.add(transaction.start(), transaction.csn(), transaction.xid(), members.size(), tables(members));
        });
        return section;
    }

    Section weakKeys() {
        Section section = new Section("weak_keys", "Weak keys", "table", "reason", "exceptions");
        group(
                        all.stream().filter(each -> weakness(each) != null).toList(),
                        each -> each.table() + "\0" + weakness(each))
                .values()
                .forEach(members -> section.add(members.get(0).table(), weakness(members.get(0)), members.size()));
        return section;
    }

    Section lag() {
        long[] seconds = all.stream()
                .map(each -> Lag.of(each, zone))
                .filter(Objects::nonNull)
                .mapToLong(Duration::toSeconds)
                .sorted()
                .toArray();
        Section section =
                new Section("lag", "Lag from commit to logging, in seconds", "exceptions", "least", "median", "most");
        if (seconds.length > 0) {
            section.add(seconds.length, seconds[0], seconds[seconds.length / 2], seconds[seconds.length - 1]);
        }
        return section;
    }

    private Section missingColumns() {
        Section section =
                new Section("missing_columns", "Tables whose images lack columns", "table", "exceptions", "columns");
        group(found.stream().filter(each -> !change(each).missing().isEmpty()).toList(), Explanation::table)
                .forEach((table, members) -> section.add(
                        table,
                        members.size(),
                        members.stream()
                                .flatMap(each -> change(each).missing().stream())
                                .map(Column::name)
                                .distinct()
                                .toList()));
        return section;
    }

    private @Nullable String key(Explanation explanation) {
        return keyTexts[explanation.number() - 1];
    }

    private @Nullable String weakness(Explanation explanation) {
        Change change = explanation.change();
        return WeakKeys.reason(explanation.row(), change == null ? null : change.table(), keys);
    }

    private static Change change(Explanation found) {
        return requireNonNull(found.change());
    }

    private static List<String> tables(List<Explanation> members) {
        return members.stream().map(Explanation::table).distinct().toList();
    }

    private static String shown(List<?> groups) {
        return groups.size() > MAX_LISTED ? " (the top " + MAX_LISTED + " of " + groups.size() + ")" : "";
    }

    private static <K> Map<K, List<Explanation>> group(List<Explanation> explanations, Function<Explanation, K> by) {
        return explanations.stream().collect(Collectors.groupingBy(by, LinkedHashMap::new, Collectors.toList()));
    }

    private static List<List<Explanation>> largestFirst(Map<?, List<Explanation>> groups) {
        List<List<Explanation>> sorted = new ArrayList<>(groups.values());
        sorted.sort(Comparator.comparingInt(members -> -members.size()));
        return sorted;
    }
}
