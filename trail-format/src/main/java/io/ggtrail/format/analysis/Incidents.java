package io.ggtrail.format.analysis;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.internal.LongMap;
import io.ggtrail.format.scan.TrailScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups failures by their cause. It takes every change that raised no exception, up to the last one that did, as applied or
 * skipped; so the failures must be all that a Replicat had. It reads the trail once, if they could form a stretch.
 */
public final class Incidents {

    /** Fewer rows show nothing together that each doesn't show alone. */
    private static final int FEWEST_ROWS = 3;

    /** The delete from another table that came just before a failed one. */
    public record ParentDelete(String table, Position position) {}

    private record Sort(String finding, int error, String table) {}

    private final RowKeys keys;
    private final List<Incident> incidents = new ArrayList<>();

    /** The roots that have a record and no incident yet, by their places. */
    private final NavigableMap<Long, List<Root>> left = new TreeMap<>();

    private final Map<Position, ParentDelete> parentDeletes;

    /**
     * Groups them.
     *
     * @param failures in the order of the input
     * @param findings one for each
     * @param stories one for each of their records
     * @param keys what identifies a row
     * @param scan of the whole trail
     */
    public Incidents(
            List<Failure> failures,
            List<Finding> findings,
            Map<Position, Story> stories,
            RowKeys keys,
            TrailScan scan) {
        this.keys = keys;
        List<Root> roots = Root.of(failures, findings, stories);
        roots.stream()
                .filter(root -> root.story() != null)
                .forEach(root -> left.computeIfAbsent(root.place(), absent -> new ArrayList<>(1))
                        .add(root));
        takeCopies();

        long[] places = failures.stream()
                .map(Failure::change)
                .filter(Objects::nonNull)
                .mapToLong(change -> Touch.placeOf(change.position()))
                .sorted()
                .distinct()
                .toArray();
        long[] arrivals = left().map(root -> root.arrival(keys))
                .filter(Objects::nonNull)
                .mapToLong(change -> Touch.placeOf(change.position()))
                .sorted()
                .distinct()
                .toArray();
        SkippedRuns skips = new SkippedRuns(
                places,
                arrivals,
                left().filter(root -> root.isMissing() && root.arrival(keys) == null)
                        .map(Root::table)
                        .toList());
        LongMap collisions = collisions(failures, findings);
        ReplayedRuns replays = new ReplayedRuns(collisions);
        ParentDeletes deletes = new ParentDeletes(collisions);
        Windows windows = new Windows(scan.trail());
        if (skips.mayFindAny()) {
            windows.add(0, places[places.length - 1]);
        } else if (mayHoldReplay(failures)) {
            windows.addClusters(
                    Arrays.stream(places).filter(collisions::contains).toArray());
        }
        left().filter(Incidents::mayFollowParent)
                .forEach(root ->
                        windows.add(Touch.placeOf(root.change().transaction().start()), root.place()));
        if (!windows.isEmpty()) {
            long first = arrivals.length > 0 ? Math.min(arrivals[0], places[0]) : places[0];
            // The file before shows how often such changes fail anyway.
            Position from = new Position(
                    Math.max(
                            scan.trail().firstFile().seqno(),
                            Touch.positionOf(first).seqno() - 1),
                    0);
            Touch.forEach(
                    scan.silently().within(windows.within(from, Touch.positionOf(places[places.length - 1]))),
                    windows,
                    keys,
                    skips.andThen(replays).andThen(deletes));
        }
        this.parentDeletes = deletes.found;

        List<ReplayedRuns.Found> replayed = replays.finish();
        List<SkippedRuns.Found> skipped = skips.finish();
        replayed.forEach(this::takeReplay);
        takeSkips(skipped);
        List<Root> unplaced =
                roots.stream().filter(root -> root.story() == null).collect(Collectors.toCollection(ArrayList::new));
        takeLoad(unplaced);
        takeRemovals(skips, skipped, replayed);
        takeAdditions();
        Stream.concat(left(), unplaced.stream())
                .collect(Collectors.groupingBy(
                        root -> new Sort(root.finding().name(), root.failure().error(), root.table()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(same -> add(new Incident.SameFinding(same.get(0).finding()), same));
        incidents.sort(Comparator.<Incident>comparingInt(
                        incident -> -incident.failures().size())
                .thenComparing(incident -> incident.failures().get(0)));
    }

    /** Largest first. Each failure is in exactly one. */
    public List<Incident> all() {
        return Collections.unmodifiableList(incidents);
    }

    /** For a delete that found no row. */
    public @Nullable ParentDelete parentDelete(Change failed) {
        return parentDeletes.get(failed.position());
    }

    /** The places of missing and duplicate rows, but for the copies that the trail itself explains. */
    private static LongMap collisions(List<Failure> failures, List<Finding> findings) {
        LongMap places = new LongMap();
        for (int index = 0; index < failures.size(); index++) {
            Failure failure = failures.get(index);
            if (failure.change() != null
                    && !(findings.get(index) instanceof Finding.Replayed)
                    && (failure.error() == Failure.NO_ROW || failure.error() == Failure.DUPLICATE)) {
                places.put(Touch.placeOf(failure.change().position()), 0);
            }
        }
        return places;
    }

    private static boolean mayHoldReplay(List<Failure> failures) {
        return failures.size() >= Runs.FEWEST_TRANSACTIONS
                && failures.stream()
                        .anyMatch(failure -> failure.change() != null && failure.error() == Failure.DUPLICATE);
    }

    private static boolean mayFollowParent(Root root) {
        return root.failure().error() == Failure.NO_ROW
                && root.change().operation() == Operation.DELETE
                && !root.change().startsTransaction();
    }

    private Stream<Root> left() {
        return left.values().stream().flatMap(List::stream);
    }

    private void add(Incident.Cause cause, List<Root> roots) {
        roots.stream()
                .filter(root -> root.story() != null)
                .forEach(root -> requireNonNull(left.get(root.place())).remove(root));
        incidents.add(new Incident(
                cause,
                roots.stream().flatMap(root -> root.members().stream()).sorted().toList()));
    }

    private void takeCopies() {
        left().filter(root -> root.finding() instanceof Finding.Replayed)
                .collect(Collectors.groupingBy(
                        root -> requireNonNull(requireNonNull(root.story()).overlap())))
                .forEach((run, roots) -> add(
                        new Incident.ReplayedRange(
                                roots.get(0).change(),
                                roots.get(roots.size() - 1).change(),
                                roots.size(),
                                roots.size(),
                                run),
                        roots));
    }

    private void takeReplay(ReplayedRuns.Found run) {
        List<Root> roots = left.subMap(run.after(), false, run.last(), true).values().stream()
                .flatMap(List::stream)
                .filter(root -> failsInReplay(root, run))
                .collect(Collectors.toCollection(ArrayList::new));
        // What was logged twice had failed the first time too, for a cause of its own.
        if (2 * roots.stream().filter(Root::repeated).count() < roots.size()) {
            roots.removeIf(Root::repeated);
        }
        List<Root> certain = roots.stream()
                .filter(root -> root.place() >= run.firstCertain() && root.place() <= run.lastCertain())
                .toList();
        if (!certain.isEmpty()) {
            add(
                    new Incident.ReplayedRange(
                            certain.get(0).change(),
                            certain.get(certain.size() - 1).change(),
                            run.failed(),
                            run.tried(),
                            null),
                    roots);
        }
    }

    /** An update fails the second time only if the stretch goes on to remove its key. */
    private boolean failsInReplay(Root root, ReplayedRuns.Found run) {
        if (root.finding() instanceof Finding.BeforeInstantiation
                || !(root.failure().error() == Failure.NO_ROW || root.failure().error() == Failure.DUPLICATE)) {
            return false;
        } else if (root.change().operation() != Operation.UPDATE || keys.changesKey(root.change())) {
            return root.place() >= run.first();
        }
        Story story = requireNonNull(root.story());
        return Stream.concat(
                        story.later().stream(), Stream.ofNullable(story.latest().last()))
                .anyMatch(later -> (later.operation() == Operation.DELETE || keys.changesKey(later))
                        && Touch.placeOf(later.position()) >= run.first()
                        && Touch.placeOf(later.position()) <= run.last());
    }

    private void takeSkips(List<SkippedRuns.Found> runs) {
        NavigableMap<Long, List<Root>> byArrival = new TreeMap<>();
        NavigableMap<Long, List<Root>> byRemoval = new TreeMap<>();
        left().forEach(root -> {
            Change cause = root.isMissing() ? root.arrival(keys) : root.last();
            if (cause != null) {
                (root.isMissing() ? byArrival : byRemoval)
                        .computeIfAbsent(Touch.placeOf(cause.position()), absent -> new ArrayList<>(1))
                        .add(root);
            }
        });
        for (SkippedRuns.Found run : runs) {
            List<Root> missing = run.missing().stream()
                    .flatMap(place -> byArrival.getOrDefault(place, List.of()).stream())
                    .toList();
            // The later changes of a row that never arrived were skipped too, or they would have failed.
            List<Change> known = byArrival.subMap(run.first(), true, run.last(), true).values().stream()
                    .flatMap(List::stream)
                    .flatMap(root -> Stream.of(requireNonNull(root.arrival(keys)), requireNonNull(root.last())))
                    .filter(change -> run.mayHold(Touch.placeOf(change.position())))
                    .sorted(comparing(Change::position))
                    .toList();
            if (!known.isEmpty()) {
                SortedMap<Long, List<Root>> undeleted = byRemoval.subMap(run.after(), false, run.before(), false);
                add(
                        new Incident.SkippedRange(
                                known.get(0),
                                known.get(known.size() - 1),
                                missing.size(),
                                run.present(),
                                run.after() < 0 ? null : Touch.positionOf(run.after()),
                                Touch.positionOf(run.before())),
                        Stream.concat(
                                        missing.stream(),
                                        undeleted.values().stream().flatMap(List::stream))
                                .toList());
                undeleted.clear();
            }
        }
    }

    /** Where a load lacks rows that the trail shows, and no others went missing, it lacks those that are older too. */
    private void takeLoad(List<Root> unplaced) {
        Set<String> lacking = left().filter(root -> root.finding() instanceof Finding.MissedByLoad)
                .map(Root::table)
                .collect(Collectors.toCollection(HashSet::new));
        left().filter(root -> root.finding() instanceof Finding.LostOnTarget)
                .forEach(root -> lacking.remove(root.table()));
        Predicate<Root> early = root -> root.finding() instanceof Finding.BeforeInstantiation;
        List<Root> roots = Stream.concat(left(), unplaced.stream())
                .filter(early.or(root -> root.finding() instanceof Finding.MissedByLoad
                        || (root.isMissing() && lacking.contains(root.table()))))
                .toList();
        unplaced.removeIf(early);
        if (!roots.isEmpty()) {
            int held = (int) roots.stream().filter(early).count();
            add(new Incident.BadLoad(held, roots.size() - held), roots);
        }
    }

    private void takeRemovals(SkippedRuns skips, List<SkippedRuns.Found> skipped, List<ReplayedRuns.Found> replayed) {
        // In a stretch that ran twice, a failure's place doesn't tell when it came.
        Map<Boolean, List<Root>> byDoubt = left().filter(
                        root -> root.isMissing() && parentDelete(root.change()) == null)
                .collect(Collectors.partitioningBy(root -> !root.repeated()
                        && replayed.stream()
                                .anyMatch(run -> root.place() > run.after() && root.place() <= run.last())));
        Map<String, List<Root>> untimed =
                requireNonNull(byDoubt.get(true)).stream().collect(Collectors.groupingBy(Root::table));
        Function<Root, @Nullable Change> lastGood = root -> {
            Change last = root.last();
            return last == null || skipped.stream().anyMatch(run -> run.mayHold(Touch.placeOf(last.position())))
                    ? null
                    : last;
        };
        List<Removals.Span> spans = new ArrayList<>(Removals.of(requireNonNull(byDoubt.get(false)), lastGood));
        List<Removals.Span> trickle = Removals.trickleAmong(spans);
        if (!trickle.isEmpty()) {
            List<Root> rows = trickle.stream()
                    .flatMap(span -> span.rows.stream())
                    .sorted(Comparator.comparingLong(Root::place))
                    .toList();
            add(
                    new Incident.RowsRemovedOften(
                            rows.get(0).change(), rows.get(rows.size() - 1).change(), rows.size(), trickle.size()),
                    rows);
            spans.removeAll(new HashSet<>(trickle));
        }
        spans.sort(Comparator.comparingInt(span -> -span.rows.size()));
        for (Removals.Span span : spans) {
            if (span.rows.size() >= FEWEST_ROWS && !mayBeSkipped(span, skips)) {
                List<Root> rows = new ArrayList<>(span.rows);
                span.rows.forEach(row -> rows.addAll(requireNonNullElse(untimed.remove(row.table()), List.of())));
                add(
                        new Incident.RowsRemoved(span.lastGood, span.firstFailure, rows.size(), (int)
                                rows.stream().filter(row -> row.last() != null).count()),
                        rows);
            }
        }
    }

    /** Too few to prove a skip, and with nothing between them that refutes one. */
    private boolean mayBeSkipped(Removals.Span span, SkippedRuns skips) {
        long first = Long.MAX_VALUE;
        for (Root row : span.rows) {
            Change arrival = row.arrival(keys);
            if (arrival == null) {
                return false;
            }
            first = Math.min(first, Touch.placeOf(arrival.position()));
        }
        return span.lastGood == null
                || !skips.appliedBetween(first, Math.max(first, Touch.placeOf(span.lastGood.position())));
    }

    /** Tables whose failures overlap in the trail are taken to have one writer. */
    private void takeAdditions() {
        List<Root> group = new ArrayList<>();
        long end = -1;
        for (List<Root> table : left().filter(root -> root.finding() instanceof Finding.AlreadyOnTarget)
                .collect(Collectors.groupingBy(Root::table, LinkedHashMap::new, Collectors.toList()))
                .values()) {
            if (table.get(0).place() > end) {
                takeAddition(group);
                group.clear();
            }
            group.addAll(table);
            end = Math.max(end, table.get(table.size() - 1).place());
        }
        takeAddition(group);
    }

    private void takeAddition(List<Root> rows) {
        if (rows.size() >= FEWEST_ROWS) {
            add(
                    new Incident.RowsAdded(
                            rows.get(0).change(),
                            Collections.max(rows, Comparator.comparingLong(Root::place))
                                    .change(),
                            rows.size()),
                    rows);
        }
    }
}
