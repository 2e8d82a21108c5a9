package io.ggtrail.testdata.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Three days of a Replicat that logs every failure and goes on, while three or four things go wrong at once. */
public final class Weekend {

    /** What can go wrong, with the kind of incident that it is. */
    public enum Mishap {
        SKIP("skipped-range"),
        SECOND_SKIP("skipped-range"),
        /** The Replicat is moved back. */
        REPLAY("replayed-range"),
        /** The pump is. */
        RESEND("replayed-range"),
        /** At one moment, a share of the rows of two tables is deleted. */
        REMOVAL("rows-removed"),
        /** At one moment, a table is emptied. */
        TRUNCATE("rows-removed"),
        /** For a while, another writer takes a share of one table's keys first. */
        ADDITIONS("rows-added"),
        NARROW_COLUMN("definition-mismatch");

        public final String kind;

        Mishap(String kind) {
            this.kind = kind;
        }
    }

    /** A logged failure, and the mishap that its chain of failures began with. */
    public record Failed(String table, int error, Position position, Mishap cause) {}

    /** Transactions by their numbers, or changes by their positions; both ends are in it. */
    public record Span<T>(T first, T last) {}

    private final Random random;
    private final Map<Mishap, Span<Integer>> staged = new EnumMap<>(Mishap.class);
    private final Map<Mishap, Span<Position>> stretches = new EnumMap<>(Mishap.class);
    private final List<Failed> failures = new ArrayList<>();
    private final Set<Traffic.RowId> target = new LinkedHashSet<>();

    /** Why a row is on the target and not on the source, or the other way round. */
    private final Map<Traffic.RowId, Mishap> astray = new HashMap<>();

    private final Map<Position, Mishap> failedBefore = new HashMap<>();

    /** For each row whose last change failed, why it did. The next failure on it is a cascade, whatever else has happened. */
    private final Map<Traffic.RowId, Mishap> chains = new HashMap<>();

    private final double share;

    /** Writes the trail {@code rt} and {@code exceptions.csv} into the folder. */
    public Weekend(long seed, int transactions, Path folder) throws IOException {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.share = 0.1 + 0.4 * random.nextDouble();
        stage(transactions);
        Span<Integer> resend = staged.getOrDefault(Mishap.RESEND, new Span<>(-1, -1));
        List<Traffic.Written> trail =
                new Traffic(random, transactions, resend.first, resend.last, folder.resolve("rt")).written;
        for (int table = 0; table < Traffic.TABLES.size(); table++) {
            for (int key = 0; key < Traffic.OLD_ROWS; key++) {
                target.add(new Traffic.RowId(table, key));
            }
        }
        trail.forEach(transaction -> run(transaction, trail));
        Files.writeString(
                folder.resolve("exceptions.csv"),
                "REPLICAT,SRC_TABLE,TGT_TABLE,ERR_NUM,ERR_MSG,TRAIL_SEQNO,TRAIL_RBA\n"
                        + failures.stream().map(Weekend::line).collect(joining()));
    }

    /** Arguments: a seed, the number of transactions, and the folder. */
    public static void main(String[] args) throws IOException {
        Weekend weekend = new Weekend(
                Long.parseLong(args[0]), Integer.parseInt(args[1]), Files.createDirectories(Path.of(args[2])));
        System.out.println(weekend);
    }

    /** Stretches don't overlap one another, since a second run would mend a skip. The other mishaps fall anywhere. */
    private void stage(int transactions) {
        List<Mishap> all = new ArrayList<>(List.of(Mishap.values()));
        Collections.shuffle(all, random);
        int slot = transactions / 6;
        List<Mishap> chosen = all.subList(0, 3 + random.nextInt(2));
        for (Mishap mishap : chosen) {
            boolean stretch = mishap.kind.endsWith("-range");
            int length = stretch ? slot / 10 + random.nextInt(slot / 3) : slot + random.nextInt(slot);
            int first = stretch
                    ? slot / 2 + slot * chosen.indexOf(mishap) + random.nextInt(slot / 2)
                    : slot + random.nextInt(3 * slot);
            staged.put(mishap, new Span<>(first, first + length));
        }
    }

    private boolean isIn(Mishap mishap, Traffic.Written transaction) {
        Span<Integer> span = staged.get(mishap);
        return span != null && transaction.number() >= span.first && transaction.number() <= span.last;
    }

    private boolean starts(Mishap mishap, Traffic.Written transaction) {
        return isIn(mishap, transaction) && requireNonNull(staged.get(mishap)).first == transaction.number();
    }

    private void run(Traffic.Written transaction, List<Traffic.Written> trail) {
        if (transaction.copy()) {
            applyAgain(transaction, Mishap.RESEND);
            return;
        }
        if (starts(Mishap.REMOVAL, transaction)) {
            remove(row -> row.table() < 2 && random.nextDouble() < share, Mishap.REMOVAL);
        }
        if (starts(Mishap.TRUNCATE, transaction)) {
            remove(row -> row.table() == 3, Mishap.TRUNCATE);
        }
        Mishap skip = isIn(Mishap.SKIP, transaction)
                ? Mishap.SKIP
                : isIn(Mishap.SECOND_SKIP, transaction) ? Mishap.SECOND_SKIP : null;
        for (Traffic.Sent change : transaction.changes()) {
            boolean inserts = change.operation() == Operation.INSERT;
            if (skip != null) {
                extend(skip, change);
                astray.compute(change.row(), (row, known) -> inserts ? skip : known);
                continue;
            }
            if (inserts
                    && change.row().table() == 1
                    && isIn(Mishap.ADDITIONS, transaction)
                    && random.nextDouble() < share) {
                target.add(change.row());
                astray.put(change.row(), Mishap.ADDITIONS);
            }
            apply(change, isIn(Mishap.NARROW_COLUMN, transaction), null);
        }
        if (isIn(Mishap.REPLAY, transaction)
                && requireNonNull(staged.get(Mishap.REPLAY)).last == transaction.number()) {
            trail.stream()
                    .filter(earlier -> isIn(Mishap.REPLAY, earlier))
                    .forEach(earlier -> applyAgain(earlier, Mishap.REPLAY));
        }
    }

    private void remove(Predicate<Traffic.RowId> victims, Mishap mishap) {
        List<Traffic.RowId> gone = target.stream().filter(victims).toList();
        gone.forEach(target::remove);
        gone.forEach(row -> astray.put(row, mishap));
    }

    private void applyAgain(Traffic.Written transaction, Mishap mishap) {
        for (Traffic.Sent change : transaction.changes()) {
            extend(mishap, change);
            apply(change, false, mishap);
        }
    }

    private void extend(Mishap mishap, Traffic.Sent change) {
        stretches.merge(
                mishap,
                new Span<>(change.position(), change.position()),
                (known, more) -> new Span<>(known.first, more.last));
    }

    private void apply(Traffic.Sent change, boolean narrow, @Nullable Mishap again) {
        Traffic.RowId row = change.row();
        int error = switch (change.operation()) {
            case INSERT ->
                narrow && change.oversized() && row.table() == 2 ? 12899 : target.add(row) ? 0 : Logged.DUPLICATE;
            case UPDATE -> target.contains(row) ? 0 : Logged.NO_ROW;
            default -> target.remove(row) ? 0 : Logged.NO_ROW;
        };
        if (error == 12899) {
            astray.put(row, Mishap.NARROW_COLUMN);
        }
        Mishap chain = again == Mishap.RESEND ? null : chains.remove(row);
        if (error != 0) {
            // A second run misses a row that stayed on the source only if something else has removed it.
            boolean bySecondRun = again == Mishap.RESEND
                    || (again != null && !(change.operation() == Operation.UPDATE && astray.containsKey(row)));
            Mishap cause = failedBefore.computeIfAbsent(
                    change.position(), position -> bySecondRun ? again : requireNonNullElse(chain, astray.get(row)));
            if (again != Mishap.RESEND) {
                chains.put(row, cause);
            }
            failures.add(new Failed(Traffic.TABLES.get(row.table()), error, change.position(), cause));
        }
    }

    private static String line(Failed failed) {
        String target = failed.table.substring(failed.table.indexOf('.') + 1);
        String message = switch (failed.error) {
            case Logged.NO_ROW -> "ORA-01403: no data found";
            case Logged.DUPLICATE -> "ORA-00001: unique constraint (" + target + "_PK) violated";
            default -> "\"ORA-12899: value too large for column " + target + ".NOTE (actual: 21, maximum: 10)\"";
        };
        return "REP1," + failed.table + "," + target + "," + failed.error + "," + message + ","
                + failed.position.seqno() + "," + failed.position.rba() + "\n";
    }

    /** In the order in which they were logged. */
    public List<Failed> failures() {
        return failures;
    }

    /** What was skipped, or applied twice. */
    public Map<Mishap, Span<Position>> stretches() {
        return stretches;
    }

    @Override
    public String toString() {
        return failures.size() + " exceptions from " + staged.keySet() + " in " + stretches;
    }
}
