package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a comparison has learnt of one of its two trails. */
public final class DiffSide {
    final TrailScan scan;
    final String firstCsn;

    /** The tables that have a change in it. */
    final Set<String> tables = new HashSet<>();

    /** The pairs of CSNs between which it has lost something. */
    final List<CsnSpan> holes = new ArrayList<>();

    /** Null for all. */
    @Nullable
    Set<String> comparedTables;

    @Nullable
    String highestCsn;

    long before;
    long within;
    long beyond;

    private final Set<String> leftOut = new TreeSet<>();
    private final Tally withoutCsn = new Tally();
    private final Tally withLobs = new Tally();
    private @Nullable String lastCsn;
    private boolean inHole;

    DiffSide(TrailScan scan) {
        this.scan = scan;
        try (ChangeCursor changes = new ChangeCursor(scan.trail(), TrailListener.SILENT)) {
            String csn = null;
            while (csn == null && changes.next()) {
                csn = changes.csn();
            }
            if (csn == null) {
                throw new TrailException("no transaction in " + scan.trail().firstFile()
                        + " or behind it has a CSN, and transactions are matched by that");
            }
            this.firstCsn = csn;
        }
    }

    /** How many of its transactions come before the span that both trails cover. */
    public long before() {
        return before;
    }

    /** How many lie within it. */
    public long within() {
        return within;
    }

    /** How many come behind it. */
    public long beyond() {
        return beyond;
    }

    /** The changes that have no CSN to be matched by, leaving aside the rest of a transaction that began before the trail. */
    public Tally withoutCsn() {
        return withoutCsn;
    }

    /** The changes with LOB fragments, of which only the size is compared. */
    public Tally withLobs() {
        return withLobs;
    }

    /** Its tables with changes in the common span that the other trail never has. */
    public Set<String> tablesLeftOut() {
        return Collections.unmodifiableSet(leftOut);
    }

    boolean compares(String table) {
        return comparedTables == null || comparedTables.contains(table);
    }

    /** DDL and the changes of a table without a name always are. */
    boolean compares(ChangeCursor change) {
        return change.operation() == Operation.DDL
                || !change.definition().hasName()
                || compares(change.definition().name());
    }

    void note(Problem problem) {
        inHole |= problem.breaksHistory();
    }

    /** A loss at the very end may hide any later CSN. */
    void finish() {
        if (inHole) {
            holes.add(new CsnSpan(requireNonNullElse(lastCsn, firstCsn), null));
        }
    }

    void addAll(Part part) {
        part.known.forEach(table -> tables.add(table.name()));
        part.leftOut.forEach(table -> leftOut.add(table.name()));
        withoutCsn.addAll(part.withoutCsn);
        withLobs.addAll(part.withLobs);
        before += part.counts[0];
        within += part.counts[1];
        beyond += part.counts[2];
        if (part.firstCsn != null) {
            if (inHole) {
                holes.add(new CsnSpan(requireNonNullElse(lastCsn, firstCsn), part.firstCsn));
            }
            inHole = false;
            lastCsn = part.lastCsn;
            highestCsn = higher(highestCsn, part.highestCsn);
        }
    }

    private static @Nullable String higher(@Nullable String one, @Nullable String other) {
        return one == null || (other != null && Csn.compare(other, one) > 0) ? other : one;
    }

    /** The same for one stretch. The decoder meets the transactions at which CSNs turn, and those next to a loss. */
    static final class Part {
        private final Set<Table> known = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Set<Table> leftOut = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Tally withoutCsn = new Tally();
        private final Tally withLobs = new Tally();
        private final long[] counts = new long[3];
        private @Nullable String firstCsn;
        private @Nullable String lastCsn;
        private @Nullable String highestCsn;

        boolean knows(Table table) {
            return known.contains(table);
        }

        boolean leavesOut(Table table) {
            leftOut.add(table);
            return true;
        }

        /** Takes {@link CsnSpan#compare} of a transaction. */
        void count(int side) {
            counts[side + 1]++;
        }

        void meet(ChangeCursor change) {
            if (change.operation() != Operation.DDL) {
                known.add(change.definition());
            }
            if (change.lobs() != null) {
                withLobs.add(change);
            }
            String csn = change.csn();
            if (csn == null && change.transaction().startSeen()) {
                withoutCsn.add(change);
            } else if (csn != null) {
                firstCsn = requireNonNullElse(firstCsn, csn);
                lastCsn = csn;
                highestCsn = change.state() == TransactionState.OPEN || change.state() == TransactionState.ABANDONED
                        ? highestCsn
                        : higher(highestCsn, csn);
            }
        }
    }
}
