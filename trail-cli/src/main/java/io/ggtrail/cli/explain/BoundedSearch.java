package io.ggtrail.cli.explain;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.table.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the candidates for any number of failures that messages only bound, in one pass over the files they are in. */
final class BoundedSearch {
    /** How many candidates all failures may keep for ranking, and how many one may. */
    private static final int KEPT_IN_ALL = 20_000;

    private static final int KEPT_FOR_ONE = 1000;

    /** One failure. It runs while the pass is inside its bounds, and until more fit than are kept. */
    private static final class Search {
        final Bounds bounds;
        final Watch watch;
        final Candidates candidates;
        long fittedBefore;

        /** The count of changes at which its group is full. */
        long groupEnd;

        Search(Bounds bounds, Watch watch, Candidates candidates) {
            this.bounds = bounds;
            this.watch = watch;
            this.candidates = candidates;
        }

        long fitted() {
            return watch.fitted - fittedBefore;
        }
    }

    /** The changes that fit some claims. Searches that share claims share this, so a change is tested once for all. */
    private static final class Watch {
        final Claims claims;
        final Deque<Change> latest = new ArrayDeque<>();

        /** Those that want the first changes that fit, oldest first. The others want the last. */
        final Queue<Search> filling = new ArrayDeque<>();

        long fitted;
        int searches;

        Watch(Claims claims) {
            this.claims = claims;
        }
    }

    private final Trail trail;
    private final Consumer<Problem> problems;
    private final Map<Claims, Watch> watches = new HashMap<>();
    private final Queue<Search> waiting = new PriorityQueue<>(comparing(search -> search.bounds.from()));
    private final Queue<Search> byEnd = new PriorityQueue<>(comparing(search -> requireNonNull(search.bounds.upper())));
    private final Set<Search> running = new HashSet<>();
    private final Queue<Search> byGroupEnd = new PriorityQueue<>(Comparator.comparingLong(search -> search.groupEnd));
    private final Queue<Search> byTime =
            new PriorityQueue<>(Comparator.comparingLong(search -> search.bounds.likelyBy()));
    private final Set<Watch> watching = new LinkedHashSet<>();
    private final Map<Table, List<Watch>> watchingTable = new HashMap<>();

    private long changesPassed;
    private int mostKept;

    BoundedSearch(Trail trail, Consumer<Problem> problems) {
        this.trail = trail;
        this.problems = problems;
    }

    /** Gives the placement once {@link #run} has returned. */
    Supplier<Placement> add(Bounds bounds, Claims claims) {
        if (trail.file(bounds.from().seqno()) == null) {
            return () -> Placement.notFound(
                    bounds + "; " + Placer.purged(trail, bounds.from().seqno()));
        }
        Search search = new Search(bounds, watches.computeIfAbsent(claims, Watch::new), new Candidates());
        search.candidates.vague = bounds.lower() == null
                && bounds.from().seqno() > trail.firstFile().seqno();
        waiting.add(search);
        return () -> search.candidates.placement(
                bounds + (claims.isAboutDefinition() ? ", up to the first such record" : ""), search.candidates.vague);
    }

    void run() {
        mostKept = Math.max(Candidates.MAX_LISTED, Math.min(KEPT_FOR_ONE, KEPT_IN_ALL / Math.max(1, waiting.size())));
        Seek seek = new Seek(trail);
        while (!waiting.isEmpty()) {
            Search first = waiting.element();
            try (ChangeCursor changes =
                    new ChangeCursor(trail, seek.transactionStart(first.bounds.from()), this::meet)) {
                do {
                    if (!changes.next()) {
                        List.copyOf(running).forEach(this::stop);
                        return;
                    }
                    meet(changes);
                } while (!running.isEmpty() || first.equals(waiting.peek()) || waitsIn(changes.seqno()));
            }
        }
    }

    private boolean waitsIn(long seqno) {
        return !waiting.isEmpty() && waiting.element().bounds.from().seqno() <= seqno;
    }

    private void meet(Problem problem) {
        if (!problem.hidesChanges()) {
            return;
        }
        while (!waiting.isEmpty() && waiting.element().bounds.from().isBefore(problem.to())) {
            start(waiting.remove());
        }
        stopThoseEndingBefore(problem.from());
        running.forEach(search -> search.candidates.vague = true);
        if (!running.isEmpty()) {
            problems.accept(problem);
        }
    }

    private void meet(ChangeCursor change) {
        while (!waiting.isEmpty()
                && !change.lastPosition().isBefore(waiting.element().bounds.from())) {
            start(waiting.remove());
        }
        if (running.isEmpty()) {
            return;
        }
        stopThoseEndingBefore(change.firstPosition());
        while (!byTime.isEmpty() && change.time() > byTime.element().bounds.likelyBy()) {
            passLikelyTime(byTime.remove());
        }
        for (Watch watch : watchesOf(change.definition())) {
            if (watch.claims.admit(change)) {
                add(watch, Change.of(change));
            }
        }
        changesPassed++;
        while (change.endsTransaction() && !byGroupEnd.isEmpty() && byGroupEnd.element().groupEnd <= changesPassed) {
            endGroup(byGroupEnd.remove());
        }
    }

    private void passLikelyTime(Search search) {
        boolean goesOn = running.contains(search) && search.bounds.latest() > search.bounds.likelyBy();
        if (goesOn) {
            start(new Search(search.bounds.afterLikelyTime(), search.watch, search.candidates));
        }
        stop(search);
    }

    /** Where nothing fits, the group was larger than it seemed, and so may be larger still. */
    private void endGroup(Search search) {
        if (running.contains(search) && search.fitted() == 0 && search.bounds.operations() > 1) {
            search.candidates.vague = true;
            search.groupEnd = changesPassed + search.bounds.operations();
            byGroupEnd.add(search);
        } else {
            stop(search);
        }
    }

    private List<Watch> watchesOf(Table definition) {
        return watchingTable.computeIfAbsent(
                definition,
                table -> watching.stream()
                        .filter(watch -> watch.claims.allow(table))
                        .toList());
    }

    private void add(Watch watch, Change change) {
        if (watch.latest.size() > mostKept) {
            watch.latest.removeFirst();
        }
        watch.latest.add(change);
        watch.fitted++;
        while (!watch.filling.isEmpty()
                && watch.filling.element().fitted() > (watch.claims.isAboutDefinition() ? 0 : mostKept)) {
            stop(watch.filling.remove());
        }
    }

    private void start(Search search) {
        Watch watch = search.watch;
        running.add(search);
        search.fittedBefore = watch.fitted;
        if (watch.searches++ == 0) {
            watching.add(watch);
            watchingTable.clear();
        }
        if (!search.bounds.favoursLast() || watch.claims.isAboutDefinition()) {
            watch.filling.add(search);
        }
        if (search.bounds.upper() != null) {
            byEnd.add(search);
        }
        if (search.bounds.operations() != Bounds.NONE) {
            search.groupEnd = changesPassed + search.bounds.operations();
            byGroupEnd.add(search);
        }
        if (search.bounds.likelyBy() != Bounds.NONE) {
            byTime.add(search);
        }
    }

    private void stopThoseEndingBefore(Position position) {
        while (!byEnd.isEmpty() && byEnd.element().bounds.endBefore(position)) {
            stop(byEnd.remove());
        }
    }

    /** A search stays in the queues of its other reasons to stop, so it may come here again. */
    private void stop(Search search) {
        if (!running.remove(search)) {
            return;
        }
        Watch watch = search.watch;
        List<Change> fitting = watch.latest.stream()
                .skip(Math.max(0, watch.latest.size() - search.fitted()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (search.bounds.favoursLast()) {
            Collections.reverse(fitting);
        }
        search.candidates.addAll(fitting, fitting.size() > mostKept);
        if (--watch.searches == 0) {
            watch.latest.clear();
            watching.remove(watch);
            watchingTable.clear();
        }
    }
}
