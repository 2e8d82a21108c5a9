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

/** Finds the candidates for any number of failures that messages only bound, in one pass over the files they are in. */
final class BoundedSearch {
    /** One failure. It runs while the pass is inside its bounds, and until more fit than are listed. */
    private static final class Search {
        final Bounds bounds;
        final Watch watch;
        final Candidates candidates = new Candidates();
        long fittedBefore;
        boolean sawAll = true;

        Search(Bounds bounds, Watch watch) {
            this.bounds = bounds;
            this.watch = watch;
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
    private final List<Search> inFirstTransaction = new ArrayList<>();
    private final Set<Watch> watching = new LinkedHashSet<>();
    private final Map<Table, List<Watch>> watchingTable = new HashMap<>();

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
        Search search = new Search(bounds, watches.computeIfAbsent(claims, Watch::new));
        waiting.add(search);
        return () -> placement(search);
    }

    private Placement placement(Search search) {
        Bounds bounds = search.bounds;
        boolean mayBeInEarlierFile = bounds.lower() == null
                && bounds.from().seqno() > trail.firstFile().seqno();
        Placement placement = search.candidates.placement(bounds.toString(), !search.sawAll || mayBeInEarlierFile);
        Change change = placement.change();
        return change != null && bounds.name(change)
                ? new Placement(Placement.Status.VERIFIED, change, List.of(), placement.note())
                : placement;
    }

    void run() {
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
        running.forEach(search -> search.sawAll = false);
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
        for (Watch watch : watchesOf(change.definition())) {
            if (watch.claims.admit(change)) {
                add(watch, Change.of(change));
            }
        }
        if (!inFirstTransaction.isEmpty() && change.endsTransaction()) {
            inFirstTransaction.stream().filter(search -> search.fitted() > 0).forEach(this::stop);
            inFirstTransaction.clear();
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
        if (watch.latest.size() > Candidates.MAX_KEPT) {
            watch.latest.removeFirst();
        }
        watch.latest.add(change);
        watch.fitted++;
        while (!watch.filling.isEmpty() && watch.filling.element().fitted() > Candidates.MAX_KEPT) {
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
        if (search.bounds.lower() != null) {
            watch.filling.add(search);
        }
        if (search.bounds.upper() != null) {
            byEnd.add(search);
        }
        if (search.bounds.firstTransaction()) {
            inFirstTransaction.add(search);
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
        watch.latest.stream()
                .skip(Math.max(0, watch.latest.size() - search.fitted()))
                .forEach(change -> search.candidates.add(change, search.bounds.lower() == null));
        if (--watch.searches == 0) {
            watch.latest.clear();
            watching.remove(watch);
            watchingTable.clear();
        }
    }
}
