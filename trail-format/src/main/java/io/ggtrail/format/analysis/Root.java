package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A failure that follows from no other.
 *
 * @param failure what failed
 * @param finding why
 * @param story its story, if its record was found
 * @param members its index in the input, and those of the cascades and repeats that follow from it
 * @param repeated whether it was logged again
 */
record Root(Failure failure, Finding finding, @Nullable Story story, List<Integer> members, boolean repeated) {

    Change change() {
        return requireNonNull(failure.change());
    }

    long place() {
        return Touch.placeOf(change().position());
    }

    String table() {
        return failure.change() == null
                ? requireNonNullElse(failure.table(), "")
                : change().table().name();
    }

    /** Whether the target lacked the row, and nothing else explains it. */
    boolean isMissing() {
        return finding instanceof Finding.LostOnTarget || finding instanceof Finding.NeverDelivered;
    }

    /** The last earlier change to a missing row, or to the key of one that was in the way. */
    @Nullable
    Change last() {
        return finding instanceof Finding.LostOnTarget lost
                ? lost.last()
                : finding instanceof Finding.AlreadyOnTarget already ? already.last() : null;
    }

    /** The insert or key change that brought a missing row; null if the trail shows none. */
    @Nullable
    Change arrival(RowKeys keys) {
        Change arrival = story == null || !isMissing() ? null : story.arrival;
        return arrival != null && (arrival.operation() == Operation.INSERT || keys.changesKey(arrival))
                ? arrival
                : null;
    }

    static List<Root> of(List<Failure> failures, List<Finding> findings, Map<Position, Story> stories) {
        Map<Integer, List<Integer>> members = new TreeMap<>();
        Set<Integer> repeated = new HashSet<>();
        for (int index = 0; index < findings.size(); index++) {
            members.computeIfAbsent(Findings.rootOf(index, findings), absent -> new ArrayList<>(1))
                    .add(index);
            if (findings.get(index) instanceof Finding.Repeat repeat) {
                repeated.add(repeat.first());
            }
        }
        List<Root> roots = new ArrayList<>();
        members.forEach((index, all) -> {
            Change change = failures.get(index).change();
            roots.add(new Root(
                    failures.get(index),
                    findings.get(index),
                    change == null ? null : stories.get(change.position()),
                    all,
                    repeated.contains(index)));
        });
        return roots;
    }
}
