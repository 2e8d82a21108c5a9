package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Finds every exception's record: a pass each for those with a position, those with bounds, and the rest. */
final class Placer {

    private final Trail trail;
    private final Consumer<Problem> problems;
    private final Supplier<TrailScan> scans;
    private boolean changesAreLost;
    private final NavigableMap<Position, Position> lostRanges = new TreeMap<>();

    Placer(Trail trail, Consumer<Problem> problems, Supplier<TrailScan> scans) {
        this.trail = trail;
        this.problems = problems;
        this.scans = scans;
    }

    /** A placement for each row, in the same order. */
    List<Placement> place(List<ExceptionRow> rows) {
        NavigableMap<Position, Change> atPositions = changesAt(rows);
        List<Supplier<Placement>> results = new ArrayList<>();
        ClaimSearch search = new ClaimSearch();
        BoundedSearch bounded = new BoundedSearch(trail, problems);
        for (ExceptionRow row : rows) {
            Bounds bounds = Bounds.of(row);
            results.add(bounds != null ? bounded.add(bounds, row.claims()) : check(row, atPositions, search));
        }
        bounded.run();
        search.run(scans.get().alsoReportingTo(this::note));
        return results.stream().map(Supplier::get).toList();
    }

    private void note(Problem problem) {
        changesAreLost |= problem.breaksHistory();
        if (problem.hidesChanges()) {
            lostRanges.put(problem.from(), problem.to());
        }
    }

    /** After placing: whether the position is in damage or a missing file that the search met. */
    boolean isLost(Position position) {
        Map.Entry<Position, Position> range = lostRanges.floorEntry(position);
        return range != null && position.isBefore(range.getValue());
    }

    private Supplier<Placement> check(
            ExceptionRow row, NavigableMap<Position, Change> atPositions, ClaimSearch search) {
        Position position = row.position();
        Map.Entry<Position, Change> nearest = position == null ? null : atPositions.floorEntry(position);
        Change change = nearest != null && position != null && isOneOf(nearest.getValue(), position)
                ? nearest.getValue()
                : null;
        String disagreement = change == null ? null : row.claims().disagreement(change);
        if (change != null && disagreement == null) {
            return () -> new Placement(Placement.Status.VERIFIED, change, List.of(), null);
        }
        String why = position == null
                ? "the exception gives no trail position"
                : change != null
                        ? "the record at " + position + " is another: " + disagreement
                        : trail.file(position.seqno()) == null
                                ? purged(trail, position.seqno())
                                : "no change starts at " + position;
        if (!row.claims().isSearchable()) {
            return () -> Placement.notFound(why + "; it gives no CSN, XID, key, ROWID or log position to search by");
        }
        Candidates candidates = search.add(row.claims());
        // If its own record may be gone, a row that names no transaction fits any other change to its key as well.
        boolean purged = position != null && trail.file(position.seqno()) == null;
        boolean loose = row.claims().csn() == null
                && row.claims().xid() == null
                && row.claims().logPosition() == null;
        return () -> candidates.placement(why, loose && (purged || changesAreLost));
    }

    private static boolean isOneOf(Change change, Position position) {
        Lobs lobs = change.lobs();
        return position.equals(change.position())
                || position.equals(change.firstPosition())
                || position.equals(change.lastPosition())
                || (lobs != null && lobs.positions().contains(position));
    }

    static String purged(Trail trail, long seqno) {
        return "file " + seqno + " is not there; the files on disk are " + trail.seqnoRanges();
    }

    private NavigableMap<Position, Change> changesAt(List<ExceptionRow> rows) {
        List<Position> wanted = new ArrayList<>();
        for (ExceptionRow row : rows) {
            Position position = row.position();
            if (position != null && trail.file(position.seqno()) != null) {
                wanted.add(position);
            }
        }
        return scans.get().changesAt(wanted);
    }
}
