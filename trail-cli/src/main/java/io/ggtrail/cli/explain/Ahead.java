package io.ggtrail.cli.explain;

import static java.util.Comparator.comparing;

import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.RowKey;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.TransactionState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an abended Replicat has before it, up to the end of the failing transaction.
 *
 * @param before how many changes lie between its checkpoint and that transaction
 * @param counts the transaction's changes, by operation and table
 * @param atRisk the first of its later changes that can fail in the same way, with those of the same table in front
 * @param atRiskCount how many such there are
 * @param next where the transaction after it starts, if the trail has one
 */
record Ahead(
        long before,
        Map<String, Long> counts,
        List<Change> atRisk,
        long atRiskCount,
        @Nullable Position next) {

    private static final int MOST_LISTED = 3;

    /** Of a larger transaction, the rows that it has already met are not all remembered. */
    private static final int MOST_REMEMBERED = 100_000;

    static Ahead read(Trail trail, Position checkpoint, Change failed, int error, RowKeys keys) {
        long before = 0;
        Map<String, Long> counts = new LinkedHashMap<>();
        List<Change> atRisk = new ArrayList<>();
        long atRiskCount = 0;
        Set<@Nullable RowKey> met = new HashSet<>();
        Position start = failed.transaction().start();
        try (ChangeCursor changes = from(trail, checkpoint)) {
            while (changes.next()) {
                Position transaction = changes.transaction().start();
                if (changes.firstPosition().isBefore(checkpoint) || changes.state() == TransactionState.ABANDONED) {
                    continue;
                } else if (transaction.isAfter(start)) {
                    return new Ahead(before, counts, atRisk, atRiskCount, transaction);
                } else if (transaction.isBefore(start)) {
                    before++;
                    continue;
                }
                counts.merge(changes.operation() + " " + changes.table().name(), 1L, Long::sum);
                if (changes.position().isAfter(failed.position())
                        && mayFailLike(failed, error, changes, keys)
                        && !met.contains(error == Failure.DUPLICATE ? keys.newKey(changes) : keys.oldKey(changes))) {
                    atRiskCount++;
                    keep(Change.of(changes), failed.table().name(), atRisk);
                }
                if (met.size() < MOST_REMEMBERED) {
                    met.addAll(Stream.of(keys.oldKey(changes), keys.newKey(changes))
                            .filter(Objects::nonNull)
                            .toList());
                }
            }
        }
        return new Ahead(before, counts, atRisk, atRiskCount, null);
    }

    static ChangeCursor from(Trail trail, Position position) {
        return new ChangeCursor(trail, new Seek(trail).transactionStart(position), TrailListener.SILENT);
    }

    private static void keep(Change change, String table, List<Change> kept) {
        kept.add(change);
        kept.sort(comparing(each -> !each.table().name().equals(table)));
        kept.subList(Math.min(MOST_LISTED, kept.size()), kept.size()).clear();
    }

    private static boolean mayFailLike(Change failed, int error, ChangeView other, RowKeys keys) {
        return switch (error) {
            case Failure.NO_ROW -> other.operation() == Operation.UPDATE || other.operation() == Operation.DELETE;
            case Failure.DUPLICATE ->
                keys.isUnique(other.table()) && (other.operation() == Operation.INSERT || keys.changesKey(other));
            default ->
                other.operation() == failed.operation()
                        && other.table().name().equals(failed.table().name());
        };
    }

    long total() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
