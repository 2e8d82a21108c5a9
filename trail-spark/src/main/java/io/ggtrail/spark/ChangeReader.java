package io.ggtrail.spark;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Table;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;

/** Reads the transactions that begin in one task's files, wherever they end, so that every change comes out once. */
final class ChangeReader implements PartitionReader<InternalRow>, TrailListener {
    private final Source source;
    private final Selection selection;
    private final ChangeRows rows;
    private final Trail trail;
    private final Iterator<Long> seqnos;
    private final Function<Table, @Nullable Predicate<PlainChange>> sieves;
    private final Queue<InternalRow> ready = new ArrayDeque<>();
    private final InternalRow empty = new GenericInternalRow(0);
    private @Nullable ChangeCursor changes;
    private InternalRow current = empty;

    /** The changes that were counted and not decoded, for a query that needs no column. */
    private long counted;

    /** Why a transaction has no end comes after its rows, and says more. This is thrown if nothing does. */
    private @Nullable TrailException unexplained;

    private boolean checked;

    ChangeReader(Source source, FileGroup files, Selection selection, ChangeRows rows) {
        this.source = source;
        this.selection = selection;
        this.rows = rows;
        this.trail = source.files().open();
        this.seqnos = files.seqnos().iterator();
        boolean counts = rows.haveNoColumn() && source.table() == null;
        this.sieves = table -> selection.sieve(table, change -> counts && count());
    }

    private boolean count() {
        counted++;
        return true;
    }

    @Override
    public boolean next() {
        while (counted == 0 && ready.isEmpty()) {
            if (changes != null || seqnos.hasNext()) {
                read(changes != null ? changes : ChangeCursor.ofFile(trail, trail.requireFile(seqnos.next()), this));
            } else if (checked) {
                return false;
            } else {
                checkChecksums();
            }
        }
        current = counted > 0 ? empty : ready.remove();
        counted = Math.max(0, counted - 1);
        return true;
    }

    /** They come at the ends of files, so a task that stops early reads on. */
    private void checkChecksums() {
        checked = true;
        trail.checksumFailures().forEach(this::problem);
    }

    private void read(ChangeCursor cursor) {
        changes = cursor;
        cursor.skim(sieves, Position.END);
        if (!cursor.next()) {
            cursor.close();
            changes = null;
            if (unexplained != null) {
                throw unexplained;
            }
            return;
        }
        Verdict verdict = selection.test(cursor);
        // Spark tests a filter again, but nothing tests the option keys.
        String doubt = verdict == Verdict.UNKNOWN && !source.keys().isEmpty()
                ? "it does not tell whether it has one of the keys"
                : null;
        if (verdict != Verdict.NO && (source.table() == null || isOfTable(cursor, source.table()))) {
            try {
                ready.add(rows.of(cursor, doubt));
            } catch (TrailException refused) {
                if (cursor.state() != TransactionState.UNKNOWN) {
                    throw refused;
                }
                unexplained = requireNonNullElse(unexplained, refused);
            }
        }
    }

    /** A change that may be the table's, or may be committed, is given too, and is a problem. */
    private static boolean isOfTable(ChangeCursor change, TableColumns table) {
        return change.operation() != Operation.DDL
                && (change.definition().name().equals(table.name())
                        || !change.definition().hasName())
                && change.state() != TransactionState.ABANDONED
                && change.state() != TransactionState.OPEN;
    }

    @Override
    public void problem(Problem problem) {
        if (problem.breaksHistory()) {
            ready.add(rows.of(problem));
        }
    }

    @Override
    public InternalRow get() {
        return current;
    }

    @Override
    public void close() {
        try (trail) {
            if (changes != null) {
                changes.close();
            }
            if (unexplained != null && changes != null) {
                throw unexplained;
            } else if (!checked && !source.reportsProblems()) {
                checkChecksums();
            }
        }
    }
}
