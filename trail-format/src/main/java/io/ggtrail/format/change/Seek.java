package io.ggtrail.format.change;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Table;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes to a position. A trail has no index, and only a walk from the start of the file proves that an RBA starts a
 * record and finds the definition in force there; the walk reads headers only.
 */
public final class Seek {
    /** Up to this many bytes, reading on is quicker than opening the file again. */
    private static final long NEAR = 256 << 10;

    private final Trail trail;

    /** The last walk, which the next one goes on from if it is further into the same file. */
    private @Nullable Walk lastWalk;

    /** Kept open while several positions are looked up, since starting again can mean reading a long way. */
    private @Nullable ChangeCursor changes;

    private boolean onChange;

    /** For one thread. */
    public Seek(Trail trail) {
        this.trail = trail;
    }

    /**
     * What is at a position.
     *
     * @param position the position asked for
     * @param header the file's header, if the position is that
     * @param record the record there, unless it is the header
     * @param change the change that the record is part of, if any
     * @param passed damage between the start of the file and the position
     */
    public record Found(
            Position position,
            @Nullable FileHeader header,
            @Nullable TrailRecord record,
            @Nullable Change change,
            List<Problem> passed) {}

    /** The change that has a record at this position. Throws a {@link TrailException} if there is none. */
    public Change change(Position position) {
        Change change = find(position).change();
        if (change == null) {
            throw new TrailException(
                    TrailException.Kind.NOT_THERE, position, "the record at " + position + " is not a change");
        }
        return change;
    }

    /** Whether the position lies in bytes that are not sound records. */
    public boolean isDamaged(Position position) {
        return closedWalkTo(trail.requireFile(position.seqno()), position.rba())
                .problemAt(position)
                .filter(Problem::hidesChanges)
                .isPresent();
    }

    /** The RBA at which the file's sound records end, if that is not beyond this position; else the largest long. */
    public long endOfRecordsUpTo(Position position) {
        Walk walk = closedWalkTo(trail.requireFile(position.seqno()), position.rba());
        return walk.reached == null ? walk.end : Long.MAX_VALUE;
    }

    /** Whatever starts at this position. Throws a {@link TrailException}, naming the neighbours, if nothing does. */
    public Found find(Position position) {
        try {
            return findNext(position);
        } catch (InternalError fault) {
            throw new TrailException(fault);
        } finally {
            close();
        }
    }

    /** The same for many positions, in one walk. Those at which nothing starts go to {@code refusals} instead. */
    public Map<Position, Found> findAll(Collection<Position> positions, Consumer<TrailException> refusals) {
        Map<Position, Found> found = new HashMap<>();
        try {
            for (Position position : new TreeSet<>(positions)) {
                try {
                    found.put(position, findNext(position));
                } catch (TrailException refused) {
                    refusals.accept(refused);
                }
            }
            return found;
        } catch (InternalError fault) {
            throw new TrailException(fault);
        } finally {
            close();
        }
    }

    private Found findNext(Position position) {
        Walk walk = walkTo(trail.requireFile(position.seqno()), position.rba());
        if (position.rba() == 0 && walk.header != null) {
            return new Found(position, walk.header, null, null, List.of());
        }
        TrailRecord record = walk.reached;
        if (record == null || record.rba() != position.rba()) {
            throw new TrailException(
                    walk.problemAt(position).filter(Problem::hidesChanges).isPresent()
                            ? TrailException.Kind.DAMAGE
                            : TrailException.Kind.NOT_THERE,
                    position,
                    walk.refusal(position));
        }
        boolean inChange = record.type().isChange() || record.type() == RecordType.LOB_FRAGMENT;
        return new Found(
                position, null, record, inChange ? changeAt(position, walk) : null, List.copyOf(walk.problems));
    }

    private @Nullable Change changeAt(Position position, Walk walk) {
        if (changes == null || !onChange || !walk.isReachedSoonestFrom(changes.position())) {
            closeChanges();
            changes = new ChangeCursor(trail, walk.transactionStart(), TrailListener.SILENT);
        }
        onChange = changes.advanceTo(position);
        return onChange ? Change.of(changes) : null;
    }

    private void closeChanges() {
        if (changes != null) {
            changes.close();
            changes = null;
        }
    }

    private void close() {
        closeChanges();
        if (lastWalk != null) {
            lastWalk.close();
        }
    }

    /**
     * Where to start a {@link ChangeCursor} so that the change at or after {@code position} has its CSN: at the start of
     * the transaction that holds the position, in whichever file that is.
     */
    public Bookmark transactionStart(Position position) {
        TrailFile file = requireNonNullElse(trail.fileAtOrAfter(position.seqno()), trail.lastFile());
        long rba = file.seqno() == position.seqno()
                ? position.rba()
                : file.seqno() > position.seqno() ? 0 : Long.MAX_VALUE;
        return closedWalkTo(file, rba).transactionStart();
    }

    private Walk closedWalkTo(TrailFile file, long rba) {
        try {
            return walkTo(file, rba);
        } catch (InternalError fault) {
            throw new TrailException(fault);
        } finally {
            close();
        }
    }

    private Walk walkTo(TrailFile file, long rba) {
        if (lastWalk == null || !lastWalk.leadsTo(new Position(file.seqno(), rba))) {
            if (lastWalk != null) {
                lastWalk.close();
            }
            lastWalk = new Walk(trail, file);
        }
        return lastWalk.to(rba);
    }

    /** A walk over one file's headers, up to the first record at or past an RBA. */
    private static final class Walk implements AutoCloseable {
        private static final int MAX_PROBLEMS = 100;

        private final Trail trail;
        private final Bookmark start;
        private final Deque<Problem> problems = new ArrayDeque<>();
        private final Function<Table, @Nullable Predicate<PlainChange>> sieve = this::sieveFor;
        private @Nullable RecordCursor open;
        private @Nullable FileHeader header;
        private long end;
        private long target = -1;
        private long resumeAt;
        private boolean continued;
        private @Nullable TrailRecord reached;
        private long previous = -1;
        private long lastSyncPoint = -1;

        Walk(Trail trail, TrailFile file) {
            this.trail = trail;
            this.start = Bookmark.startOf(trail, file);
        }

        private Predicate<PlainChange> sieveFor(Table table) {
            return this::pass;
        }

        boolean leadsTo(Position position) {
            return position.seqno() == start.file().seqno() && position.rba() >= target;
        }

        /** Whether a cursor at that earlier place gets here sooner than a new one would. */
        boolean isReachedSoonestFrom(Position place) {
            return lastSyncPoint < 0
                    ? place.seqno() >= start.file().seqno() - 1
                    : place.seqno() == start.file().seqno()
                            && (lastSyncPoint - place.rba() < NEAR
                                    || !start.file().isRandomAccess());
        }

        Walk to(long rba) {
            boolean there = target >= 0 && (reached == null || reached.rba() > rba);
            target = rba;
            if (there) {
                return this;
            }
            if (open == null) {
                open = new RecordCursor(trail, start.at(resumeAt), this::note).withinFile();
                header = open.fileHeader();
            } else {
                open.unread();
            }
            reached = null;
            try (Skimmer skimmer = new Skimmer(open)) {
                boolean more = true;
                while (more) {
                    more = step(open, skimmer);
                }
            }
            end = open.nextRba();
            return this;
        }

        @Override
        public void close() {
            if (open != null) {
                open.close();
                open = null;
            }
        }

        /** A call for each record, so that the compiler has it ready early and not only by replacing a running loop. */
        private boolean step(RecordCursor records, Skimmer skimmer) {
            if (!continued
                    && Math.min(
                                            target,
                                            start.file().isRandomAccess()
                                                    ? start.file().storedSize()
                                                    : target)
                                    - records.nextRba()
                            > ChangeWalk.SHORT_WAY) {
                if (!records.takeShortCutTowards(target)) {
                    skimmer.skim(sieve, target);
                }
            }
            if (!records.next()) {
                return false;
            }
            TrailRecord record = records.record();
            if (record.rba() <= target && record.isSyncPoint() && !continued) {
                lastSyncPoint = record.rba();
            }
            if (record.rba() >= target) {
                reached = record.copy();
                resumeAt = record.rba();
                return false;
            }
            previous = record.rba();
            continued = record.isContinued();
            return true;
        }

        private boolean pass(PlainChange change) {
            if (change.rba() >= target) {
                return false;
            }
            lastSyncPoint = change.startsTransaction() ? change.firstRba() : lastSyncPoint;
            previous = change.rba();
            return true;
        }

        private void note(Problem problem) {
            if (problems.size() == MAX_PROBLEMS) {
                problems.removeFirst();
            }
            problems.add(problem);
        }

        Bookmark transactionStart() {
            if (lastSyncPoint < 0 && opensWithTransaction()) {
                return start;
            }
            Walk walk = this;
            while (walk.lastSyncPoint < 0) {
                TrailFile earlier = trail.file(walk.start.file().seqno() - 1);
                if (earlier == null) {
                    return walk.start;
                }
                try (Walk whole = new Walk(trail, earlier)) {
                    walk = whole.to(Long.MAX_VALUE);
                }
            }
            return walk.start.at(walk.lastSyncPoint);
        }

        /** If so, no earlier file has a part in this one's transactions. */
        private boolean opensWithTransaction() {
            try (RecordCursor records = new RecordCursor(trail, start, problem -> {}).withinFile()) {
                boolean more = records.next();
                while (more && records.record().type() == RecordType.METADATA) {
                    more = records.next();
                }
                return more && records.record().isSyncPoint();
            }
        }

        String refusal(Position position) {
            String before = previous >= 0
                    ? "the record before it is at " + start.at(previous).position()
                    : header != null ? "before it is the file header at " + start.position() : "no record precedes it";
            String after = reached != null
                    ? "the next is at " + reached.position()
                    : "no record follows it; the file's records end at RBA " + end;
            String refusal = "RBA " + position.rba() + " is not the start of a record in " + start.file() + ": "
                    + before + ", and " + after;
            return refusal
                    + problemAt(position)
                            .map(problem -> ". " + problem.message())
                            .orElse("");
        }

        Optional<Problem> problemAt(Position position) {
            return problems.stream()
                    .filter(problem -> !position.isBefore(problem.from()) && position.isBefore(problem.to()))
                    .findFirst();
        }
    }
}
