package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.table.TableName;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one exception of a failure that several files describe. Within one file, each is an exception of its own. */
final class Merger {

    /** How many rows that were logged at about the same time are tried. */
    private static final int NEIGHBOURS = 50;

    private static final long NO_TIME = Long.MIN_VALUE;

    private final List<ExceptionRow> merged = new ArrayList<>();

    /** Of the rows of earlier files, the indexes of those that have no match in this one yet. */
    private final Map<Object, Set<Integer>> byIdentity = new HashMap<>();

    private final Map<Long, Set<Integer>> bySecond = new HashMap<>();
    private final BitSet matched = new BitSet();
    private boolean anyVague;

    private Merger() {}

    static List<ExceptionRow> merge(List<List<ExceptionRow>> files) {
        Merger merger = new Merger();
        files.forEach(merger::add);
        return merger.merged;
    }

    private void add(List<ExceptionRow> rows) {
        int known = merged.size();
        byIdentity.clear();
        bySecond.clear();
        matched.clear();
        for (int index = 0; index < known; index++) {
            ExceptionRow row = merged.get(index);
            byIdentity
                    .computeIfAbsent(identity(row), absent -> new LinkedHashSet<>(2))
                    .add(index);
            bySecond.computeIfAbsent(second(row), absent -> new LinkedHashSet<>(2))
                    .add(index);
            anyVague |= isVague(row);
        }
        for (int next = 0; next < rows.size(); next++) {
            ExceptionRow row = rows.get(next);
            int twin = known == 0 ? -1 : twinOf(row, next == rows.size() - 1 ? known - 1 : -1);
            if (twin < 0) {
                merged.add(row);
                continue;
            }
            matched.set(twin);
            requireNonNull(byIdentity.get(identity(merged.get(twin)))).remove(twin);
            requireNonNull(bySecond.get(second(merged.get(twin)))).remove(twin);
            merged.set(twin, merged.get(twin).merged(row));
        }
    }

    /** By position, else by time. Where one of two has neither, only the last failures of both files are taken to be one. */
    private int twinOf(ExceptionRow row, int last) {
        long second = second(row);
        boolean identified = row.position() != null || row.claims().isSearchable();
        int twin = identified ? firstAgreeing(row, byIdentity.get(identity(row)), false) : -1;
        // 0, -1, 1, -2 and so on.
        for (int step = 0;
                twin < 0 && second != NO_TIME && (anyVague || isVague(row)) && step <= 2 * LoggedFailure.NEAR_SECONDS;
                step++) {
            twin = firstAgreeing(row, bySecond.get(second + (step % 2 == 0 ? step / 2 : -(step + 1) / 2)), true);
        }
        boolean undated = last >= 0 && !matched.get(last) && (second == NO_TIME || second(merged.get(last)) == NO_TIME);
        return twin < 0 && undated ? firstAgreeing(row, Set.of(last), true) : twin;
    }

    private int firstAgreeing(ExceptionRow row, @Nullable Set<Integer> indexes, boolean oneMustBeVague) {
        return indexes == null
                ? -1
                : indexes.stream()
                        .limit(NEIGHBOURS)
                        .filter(index -> (!oneMustBeVague || isVague(row) || isVague(merged.get(index)))
                                && agree(merged.get(index), row))
                        .findFirst()
                        .orElse(-1);
    }

    private static boolean isVague(ExceptionRow row) {
        return row.isFromMessages() && row.position() == null;
    }

    private static Object identity(ExceptionRow row) {
        return requireNonNullElse(row.position(), row.claims());
    }

    private static long second(ExceptionRow row) {
        LocalDateTime time = ExceptionRow.localTime(row.text(Field.LOGGED));
        return time == null ? NO_TIME : time.toEpochSecond(ZoneOffset.UTC);
    }

    private static boolean agree(ExceptionRow one, ExceptionRow other) {
        Claims ours = one.claims();
        Claims theirs = other.claims();
        return Errors.agree(ours.error(), theirs.error())
                && (ours.operation() == null || theirs.operation() == null || ours.operation() == theirs.operation())
                && agree(one, other, Field.TABLE, TableName::agree)
                && agree(one, other, Field.TARGET, TableName::agree)
                && Stream.of(Field.LAST_READ, Field.TRANSACTION_START, Field.DAMAGE_AT)
                        .allMatch(field -> agree(one, other, field, String::equals))
                && (one.position() != null
                        || other.position() != null
                        || agree(one, other, Field.GROUP_START, String::equals))
                && mayHold(one, other.position())
                && mayHold(other, one.position());
    }

    private static boolean agree(ExceptionRow one, ExceptionRow other, Field field, BiPredicate<String, String> test) {
        String ours = one.text(field);
        String theirs = other.text(field);
        return ours == null || theirs == null || test.test(ours, theirs);
    }

    private static boolean mayHold(ExceptionRow row, @Nullable Position position) {
        Position lower = row.bound(Field.GROUP_START);
        Position upper = row.bound(Field.LAST_READ);
        return position == null
                || ((lower == null || !position.isBefore(lower)) && (upper == null || !position.isAfter(upper)));
    }
}
