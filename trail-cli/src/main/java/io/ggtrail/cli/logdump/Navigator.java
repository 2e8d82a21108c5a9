package io.ggtrail.cli.logdump;

import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.TrailRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The shell's place in a trail, and the one walk that every reading command makes from it. */
final class Navigator implements AutoCloseable {
    /** Is given each entry in turn, with null for the file header. */
    interface Visitor {
        /** Whether to stop at this entry. A reverse walk asks this of a whole block at a time, in forward order. */
        boolean wants(@Nullable TrailRecord record);

        /** Deals with a change without its being decoded, as one that is not stopped at. False to get its records instead. */
        boolean skim(PlainChange change);

        /** Takes a wanted entry, and returns whether to go on. */
        boolean take(@Nullable TrailRecord record) throws IOException;
    }

    /** Why a walk ended. */
    enum End {
        STOPPED,
        END_OF_FILE,
        DAMAGE
    }

    private static final int SHORT_WALK = 20;

    boolean reverse;
    boolean rollover;

    /** How many entries the last walk passed that were not wanted. */
    long passed;

    /** Every so many entries, a walk says where it is; 0 for never. */
    long notifyEvery;

    private final Screen screen;
    private final Set<String> reported = new HashSet<>();
    private @Nullable OpenFile open;
    private long position;
    private long shown = -1;
    private long sinceNotice;
    private long stepped;

    Navigator(Screen screen) {
        this.screen = screen;
    }

    boolean isOpen() {
        return open != null;
    }

    OpenFile file() {
        if (open == null) {
            throw new TrailException("no trail file is open; use OPEN first");
        }
        return open;
    }

    void open(Trail trail, TrailFile file) {
        OpenFile opened = new OpenFile(trail, file, screen);
        if (open != null) {
            open.close();
        }
        open = opened;
        moveTo(0);
    }

    void announce() {
        screen.line("Current LogTrail is " + path());
    }

    String path() {
        return Path.of(file().file.name()).toAbsolutePath().normalize().toString();
    }

    long position() {
        return position;
    }

    void moveTo(long rba) {
        position = rba;
        shown = -1;
    }

    /** The entry last shown if the position has not been set since; else the position. Scans start from here. */
    long anchor() {
        return shown >= 0 ? shown : position;
    }

    /**
     * Walks from the position, and leaves it behind the last entry taken.
     *
     * @param strict whether to stop at bytes that are no record, as NEXT does, instead of going on behind them
     */
    End walk(boolean backwards, boolean strict, Visitor visitor) throws IOException {
        passed = 0;
        stepped = 0;
        reported.clear();
        while (true) {
            End end = backwards ? backwardsInFile(strict, visitor) : forwardsInFile(strict, visitor);
            TrailFile next = end == End.END_OF_FILE && rollover ? neighbour(backwards) : null;
            if (next == null) {
                return end;
            }
            open(file().trail, next);
            announce();
            moveTo(backwards ? file().size() : 0);
        }
    }

    private @Nullable TrailFile neighbour(boolean backwards) {
        List<TrailFile> files = file().trail.files();
        int index = files.indexOf(file().file) + (backwards ? -1 : 1);
        if (index < 0 || index == files.size()) {
            return null;
        }
        long from = Math.min(file().file.seqno(), files.get(index).seqno());
        long to = Math.max(file().file.seqno(), files.get(index).seqno());
        if (to > from + 1) {
            screen.error(Problem.gap(from + 1, to - 1).message());
        }
        return files.get(index);
    }

    private End forwardsInFile(boolean strict, Visitor visitor) throws IOException {
        OpenFile file = file();
        FileHeader header = file.header;
        if (position == 0 && header != null) {
            position = header.length();
            if (!offer(visitor, null, 0, visitor.wants(null))) {
                return End.STOPPED;
            }
        }
        file.seek(position);
        Predicate<PlainChange> sieve = change -> {
            boolean skimmed = visitor.skim(change);
            if (skimmed) {
                passed += change.rba() == change.firstRba() ? 1 : 2;
                position = change.firstRba() + change.size();
                shown = -1;
            }
            return skimmed;
        };
        End end = null;
        while (end == null) {
            // A short walk is over sooner than a stretch is mapped.
            if (++stepped > SHORT_WALK && notifyEvery == 0 && position == file.nextRba()) {
                file.skim(sieve);
            }
            end = step(file, strict, visitor);
        }
        return end;
    }

    /** One record on; null to go on. A call of its own, so that the compiler has it ready early. */
    private @Nullable End step(OpenFile file, boolean strict, Visitor visitor) throws IOException {
        TrailRecord record = file.next();
        if ((record == null || record.rba() != position)
                && !mayPass(file, record == null ? file.nextRba() : record.rba(), strict)) {
            return End.DAMAGE;
        }
        if (record == null) {
            position = Math.max(position, file.nextRba());
            return End.END_OF_FILE;
        }
        position = record.rba() + record.length();
        return offer(visitor, record, record.rba(), visitor.wants(record)) ? null : End.STOPPED;
    }

    /** Reports what lies between the position and the next sound record. */
    private boolean mayPass(OpenFile file, long nextSound, boolean strict) {
        List<Problem> problems = file.takeProblems();
        boolean damaged = problems.stream().anyMatch(Problem::hidesChanges);
        if (strict && !damaged && nextSound > position) {
            screen.error("Bad record found at RBA " + position
                    + ": no record starts there; SCANFORHEADER finds the next one");
            return false;
        }
        problems.forEach(this::report);
        if (strict && damaged) {
            // So that the next walk meets the damage again.
            file.seek(0);
        }
        return !(strict && damaged);
    }

    private void report(Problem problem) {
        if (!problem.hidesChanges()) {
            screen.line(problem.message());
        } else if (reported.add(problem.message())) {
            screen.error("Bad record found at RBA " + problem.from().rba() + ": " + problem.message());
        }
    }

    private End backwardsInFile(boolean strict, Visitor visitor) throws IOException {
        OpenFile file = file();
        for (long block = file.blockBefore(position); block >= 0; block = file.blockBefore(position)) {
            file.seek(block);
            Deque<TrailRecord> records = new ArrayDeque<>();
            Set<Long> wanted = new HashSet<>();
            for (TrailRecord record = file.next(); record != null && record.rba() < position; record = file.next()) {
                records.push(record.copy());
                if (visitor.wants(record)) {
                    wanted.add(record.rba());
                }
            }
            List<Problem> problems = file.takeProblems();
            for (TrailRecord record : records) {
                long end = record.rba() + record.length();
                List<Problem> between = problems.stream()
                        .filter(problem -> problem.hidesChanges()
                                && problem.from().rba() >= end
                                && problem.from().rba() < position)
                        .toList();
                between.forEach(this::report);
                if (strict && !between.isEmpty()) {
                    return End.DAMAGE;
                }
                position = record.rba();
                if (!offer(visitor, record, position, wanted.contains(position))) {
                    return End.STOPPED;
                }
            }
            position = block;
        }
        boolean headerLeft = position > 0 && file.header != null;
        position = 0;
        return headerLeft && !offer(visitor, null, 0, visitor.wants(null)) ? End.STOPPED : End.END_OF_FILE;
    }

    private boolean offer(Visitor visitor, @Nullable TrailRecord record, long rba, boolean wanted) throws IOException {
        if (notifyEvery > 0 && ++sinceNotice >= notifyEvery) {
            sinceNotice = 0;
            screen.line("Scanned " + notifyEvery + " more records, RBA " + rba);
            screen.flush();
        }
        shown = wanted ? rba : -1;
        passed += wanted ? 0 : 1;
        return !wanted || visitor.take(record);
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
        }
    }
}
