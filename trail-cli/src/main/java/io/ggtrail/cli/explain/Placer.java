package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Exceptions;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every exception's record: a pass each for those with a position, those with bounds, and the rest. */
final class Placer {

    private final Trail trail;
    private final Consumer<Problem> problems;
    private final Supplier<TrailScan> scans;
    private boolean changesAreLost;
    private final NavigableMap<Position, Problem> lostRanges = new TreeMap<>();

    Placer(Trail trail, Consumer<Problem> problems, Supplier<TrailScan> scans) {
        this.trail = trail;
        this.problems = problems;
        this.scans = scans;
    }

    /** A placement for each row, in the same order. {@code zone} is the user's, if one was given. */
    List<Placement> place(Exceptions input, @Nullable ZoneId zone) {
        List<ExceptionRow> rows = input.rows();
        NavigableMap<Position, Change> atPositions = changesAt(rows);
        List<Supplier<Placement>> results = new ArrayList<>();
        ClaimSearch search = new ClaimSearch();
        BoundedSearch bounded = new BoundedSearch(trail, problems);
        for (ExceptionRow row : rows) {
            Bounds bounds = Bounds.of(row, input.group(), trail, zone);
            results.add(bounds != null ? bounded.add(bounds, row.claims()) : check(row, atPositions, search));
        }
        bounded.run();
        search.run(scans.get().alsoReportingTo(this::note));
        return results.stream().map(Supplier::get).toList();
    }

    private void note(Problem problem) {
        changesAreLost |= problem.breaksHistory();
        if (problem.hidesChanges()) {
            lostRanges.put(problem.from(), problem);
        }
    }

    /** After placing: the damage or the missing file that the position is in, if a pass met one there. */
    @Nullable
    Problem lossAt(Position position) {
        Map.Entry<Position, Problem> range = lostRanges.floorEntry(position);
        return range != null && position.isBefore(range.getValue().to()) ? range.getValue() : null;
    }

    /** Where the row says that its record, or the damage, is. */
    static @Nullable Position stated(ExceptionRow row) {
        return row.position() != null ? row.position() : row.bound(Field.DAMAGE_AT);
    }

    private Supplier<Placement> check(
            ExceptionRow row, NavigableMap<Position, Change> atPositions, ClaimSearch search) {
        Position position = stated(row);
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
                        ? "the record at " + position + " does not match the exception: " + disagreement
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
        boolean keyMayBeMapped = change != null
                && row.claims().keyOfTarget()
                && row.claims().table() != null
                && row.claims().withoutKey().admit(change);
        return () -> {
            Placement found = candidates.placement(why, loose && (purged || changesAreLost));
            return keyMayBeMapped ? withMappedKey(requireNonNull(change), found, why) : found;
        };
    }

    /** COLMAP can change a key, so a record that differs in nothing else stays the likeliest. */
    private static Placement withMappedKey(Change atPosition, Placement byKey, String why) {
        List<Change> all = Stream.of(
                        Stream.of(atPosition), Stream.ofNullable(byKey.change()), byKey.candidates().stream())
                .flatMap(Function.identity())
                .toList();
        return all.size() == 1
                ? new Placement(
                        Placement.Status.VERIFIED,
                        atPosition,
                        List.of(),
                        "the target's key differs from the record's, so COLMAP probably changes it")
                : new Placement(
                        Placement.Status.NOT_FOUND,
                        null,
                        all,
                        why + "; either COLMAP changes the key, or this is not the Replicat's trail");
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
            Position position = stated(row);
            if (position != null && trail.file(position.seqno()) != null) {
                wanted.add(position);
            }
        }
        return scans.get().alsoReportingTo(this::note).changesAt(wanted);
    }
}
