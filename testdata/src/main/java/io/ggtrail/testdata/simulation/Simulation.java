package io.ggtrail.testdata.simulation;

import io.ggtrail.format.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One seed's source, its trail {@code ea}, and the pump's trail {@code rt} that a Replicat reads. */
public final class Simulation {
    private final long seed;
    private final Set<Staged> staged = EnumSet.noneOf(Staged.class);
    private final Source source;
    private final Path trail;
    private final List<Delivery> deliveries;
    private final Position end;
    private final Losses losses;
    private final @Nullable Commit load;

    /** Writes both trails into the folder. */
    public Simulation(long seed, Set<Staged> allowed, Path folder) throws IOException {
        this.seed = seed;
        Random random = random(seed);
        for (Staged what : Staged.values()) {
            if (random.nextInt(Staged.losses().contains(what) ? 5 : 2) == 0 && allowed.contains(what)) {
                staged.add(what);
            }
        }
        source = new Source(random, staged);
        trail = folder.resolve("rt");
        List<Delivery> extracted = TrailProcess.write(
                source.commits.stream().filter(Commit::captured).toList(), folder.resolve("ea"), random, staged);
        deliveries = TrailProcess.write(
                extracted.stream()
                        .filter(delivery -> !delivery.abandoned())
                        .map(Delivery::commit)
                        .toList(),
                trail,
                random,
                staged);
        List<Delivery.Sent> last = deliveries.get(deliveries.size() - 1).changes();
        long lastSeqno = last.get(last.size() - 1).position().seqno();
        end = new Position(lastSeqno, Files.size(Losses.file(trail, lastSeqno)));
        losses = new Losses(trail, deliveries, random, staged);
        long loadedAt = source.commits.get(random.nextInt(12)).csn();
        load = stages(Staged.LATE_LOAD)
                ? source.commits.stream()
                        .filter(commit -> commit.csn() <= loadedAt)
                        .reduce((first, later) -> later)
                        .orElseThrow()
                : null;
    }

    /** Arguments: a seed, and the folder for its trails and for the exceptions that its Replicat logs. */
    public static void main(String[] args) throws IOException, SQLException {
        Path folder = Files.createDirectories(Path.of(args[1]));
        Simulation simulation = new Simulation(Long.parseLong(args[0]), Staged.allBut(), folder);
        try (Replicat replicat = simulation.replicat()) {
            Files.writeString(folder.resolve("exceptions.csv"), Logged.csv(replicat.runLogging(Integer.MAX_VALUE)));
        }
        System.out.println(simulation);
    }

    /** The first numbers of a Random are alike for seeds that are alike. */
    private static Random random(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    public boolean stages(Staged what) {
        return staged.contains(what);
    }

    public boolean stagesAny(Collection<Staged> some) {
        return !Collections.disjoint(staged, some);
    }

    /** The prefix of the pump's trail. */
    public Path trail() {
        return trail;
    }

    /** Writes just these transactions into another trail, as a pump with a byte order and a file size of its own would. */
    public List<Delivery> pump(List<Commit> transactions, Path prefix) {
        Set<Staged> faithful = EnumSet.copyOf(staged);
        faithful.remove(Staged.RESENDS);
        return TrailProcess.write(
                transactions,
                prefix,
                random(seed + prefix.getFileName().toString().hashCode()),
                faithful);
    }

    /** The source's rows before its first transaction. */
    public List<SourceRow> initialRows() {
        return source.initialRows;
    }

    public List<SourceRow> finalRows() {
        return source.commits.get(source.commits.size() - 1).rows();
    }

    /** The source's rows before that transaction. */
    public List<SourceRow> rowsBefore(Commit commit) {
        return commit.number() == 0
                ? initialRows()
                : source.commits.get(commit.number() - 1).rows();
    }

    public List<Commit> commits() {
        return source.commits;
    }

    /** All that the pump wrote, whether or not it is still there. */
    public List<Delivery> deliveries() {
        return deliveries;
    }

    public boolean isAtHand(Delivery.Sent sent) {
        return !losses.hide(sent.position());
    }

    boolean isPurged(Delivery.Sent sent) {
        return sent.position().seqno() < losses.firstSeqno;
    }

    Position end() {
        return end;
    }

    /** The CSN at which the target was loaded. */
    public long loadCsn() {
        return load == null ? 1 : load.csn();
    }

    List<SourceRow> loadedRows() {
        return load == null ? initialRows() : load.rows();
    }

    /** A Replicat at the start of the trail, with a freshly loaded target. */
    public Replicat replicat() throws SQLException {
        return new Replicat(this, random(-seed));
    }

    @Override
    public String toString() {
        return "seed " + seed + " with " + staged + ", loaded at CSN " + loadCsn();
    }
}
