package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** In a two-way set-up: the other site's change to a failed change's row, where each was made without knowing of the other. */
final class Rivals {

    /** Of a row with more changes than this at the other site, the later ones are not looked at. */
    private static final int MOST_KEPT = 10_000;

    /** A change that the other site made more than this after ours came after the failure too. */
    private static final Duration LONGEST_LAG = Duration.ofDays(1);

    /** The other site's table is the failure's target, or else has the source's own name. */
    private record SameRow(RowKeys keys, @Nullable String target) implements ValueSearch.Relation {

        @Override
        public ValueSearch.@Nullable Pairing between(Table own, Table other) {
            List<String> wanted = TableName.parts(requireNonNullElse(target, own.name()));
            String name = String.join(
                    ".", wanted.subList(Math.max(0, wanted.size() - (target == null ? 1 : 2)), wanted.size()));
            List<Column> key = keys.columns(own);
            List<Column> theirs = key.stream()
                    .map(column -> other.column(column.name()))
                    .filter(Objects::nonNull)
                    .toList();
            return keys.isUnique(own) && theirs.size() == key.size() && TableName.agree(name, other.name())
                    ? new ValueSearch.Pairing(key, theirs)
                    : null;
        }

        @Override
        public boolean byOldValues() {
            return true;
        }

        @Override
        public boolean keeps(Change change, int kept) {
            return kept < MOST_KEPT;
        }
    }

    private final RowKeys keys;
    private final ValueSearch search = new ValueSearch();

    /** Without a peer there are none. */
    Rivals(@Nullable TrailScan peer, List<Failure> failures, RowKeys keys) {
        this.keys = keys;
        if (peer != null) {
            failures.stream()
                    .filter(Rivals::mayHaveOne)
                    .forEach(failure ->
                            search.add(new SameRow(keys, failure.target()), requireNonNull(failure.change())));
            search.run(peer);
        }
    }

    private static boolean mayHaveOne(Failure failure) {
        return failure.change() != null
                && List.of(0, Failure.NO_ROW, Failure.DUPLICATE, Failure.CONFLICT)
                        .contains(failure.error());
    }

    @Nullable
    Change of(Failure failure, Story story) {
        Change own = story.change();
        Change before = null;
        Change after = null;
        for (Map.Entry<ValueSearch.Pairing, List<Change>> found :
                search.found(new SameRow(keys, failure.target()), own)) {
            List<Change> theirs = found.getValue();
            int later = firstAfter(theirs, own.time());
            if (later == MOST_KEPT || !mayHaveOne(failure)) {
                return null;
            }
            for (Change other : theirs.subList(Math.max(0, later - 1), Math.min(theirs.size(), later + 1))) {
                boolean sameRow = found.getKey().holds(own, true, other);
                if (sameRow && other.time() <= own.time()) {
                    before = before == null || other.time() > before.time() ? other : before;
                } else if (sameRow) {
                    after = after == null || other.time() < after.time() ? other : after;
                }
            }
        }
        Change last = story.oldKey().last();
        if (before != null && (last == null || last.time() <= before.time()) && ignores(own, before)) {
            return before;
        }
        boolean inTime =
                after != null && after.commitTime().isBefore(own.commitTime().plus(LONGEST_LAG));
        // A row that the other site inserted later is not the one that was missing there.
        return after != null
                        && inTime
                        && ignores(after, own)
                        && (after.operation() == Operation.INSERT) == (own.operation() == Operation.INSERT)
                ? after
                : null;
    }

    private static int firstAfter(List<Change> changes, long time) {
        int low = 0;
        for (int high = changes.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (changes.get(middle).time() > time) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Whether the later change found the row otherwise than the earlier one left it. */
    private static boolean ignores(Change later, Change earlier) {
        boolean foundRow = later.operation() != Operation.INSERT;
        boolean leftRow = earlier.operation() != Operation.DELETE;
        if (!foundRow || !leftRow) {
            return foundRow != leftRow;
        }
        return earlier.table().columns().stream().anyMatch(theirs -> {
            Column ours = later.table().column(theirs.name());
            Value found = ours == null ? Value.MISSING : later.priorValue(ours);
            return (earlier.operation() == Operation.INSERT || earlier.changes(theirs))
                    && found.isKnown()
                    && earlier.value(theirs).isKnown()
                    && !theirs.isEqual(found.text(), earlier.value(theirs).text());
        });
    }
}
