package io.ggtrail.format.analysis;

import io.ggtrail.format.change.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Groups missing rows by the spans in which they can have gone: after their last good change, and before their failure. */
final class Removals {

    /** Rows that can all have gone in one span. */
    static final class Span {
        final List<Root> rows = new ArrayList<>();

        @Nullable
        Change lastGood;

        Change firstFailure;

        private Span(Change firstFailure) {
            this.firstFailure = firstFailure;
        }

        private boolean admits(@Nullable Change good) {
            return good == null || good.position().isBefore(firstFailure.position());
        }

        private void add(List<Root> more, @Nullable Change good) {
            rows.addAll(more);
            lastGood = lastGood == null || (good != null && good.position().isAfter(lastGood.position()))
                    ? good
                    : lastGood;
        }
    }

    /** From this many spans on, they are no longer separate events, but for those that are many times the usual size. */
    private static final int TRICKLE = 5;

    private static final int STANDS_OUT = 10;

    private Removals() {}

    /** The spans that are only the pieces into which a steady loss of rows falls. */
    static List<Span> trickleAmong(List<Span> spans) {
        int usual = spans.stream()
                .mapToInt(span -> span.rows.size())
                .sorted()
                .skip(spans.size() / 2)
                .findFirst()
                .orElse(0);
        List<Span> ordinary = spans.stream()
                .filter(span -> span.rows.size() < STANDS_OUT * usual)
                .toList();
        return ordinary.size() < TRICKLE ? List.of() : ordinary;
    }

    /**
     * Each table is taken by itself first, or one removal would claim the older rows of a later one in another table.
     *
     * @param missing in trail order
     * @param lastGood a row's last change that was applied
     */
    static List<Span> of(List<Root> missing, Function<Root, @Nullable Change> lastGood) {
        Map<String, List<Span>> byTable = new HashMap<>();
        List<Span> ofOneTable = new ArrayList<>();
        for (Root row : missing) {
            List<Span> spans = byTable.computeIfAbsent(row.table(), absent -> new ArrayList<>());
            Change good = lastGood.apply(row);
            if (spans.isEmpty() || !spans.get(spans.size() - 1).admits(good)) {
                spans.add(new Span(row.change()));
                ofOneTable.add(spans.get(spans.size() - 1));
            }
            spans.get(spans.size() - 1).add(List.of(row), good);
        }
        List<Span> merged = new ArrayList<>();
        for (Span span : ofOneTable) {
            if (!merged.isEmpty() && merged.get(merged.size() - 1).admits(span.lastGood)) {
                merged.get(merged.size() - 1).add(span.rows, span.lastGood);
            } else {
                merged.add(span);
            }
        }
        return merged;
    }
}
