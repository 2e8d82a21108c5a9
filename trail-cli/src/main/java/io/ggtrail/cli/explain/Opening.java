package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.analysis.Finding;
import java.util.ArrayList;
import java.util.List;

/**
 * The first words of a report, in any format.
 *
 * @param shortfalls why the answer is incomplete; empty if it is not
 * @param headline what the report is about
 */
record Opening(List<String> shortfalls, String headline) {

    static Opening of(Answer answer, List<String> reported) {
        List<String> shortfalls = new ArrayList<>(reported);
        long unplaced = answer.explanations().stream()
                .filter(each ->
                        each.change() == null && each.isRoot() && !(each.finding() instanceof Finding.DamagedTrail))
                .count();
        if (unplaced > 0) {
            shortfalls.add(0, "no single record was found for " + Printable.count(unplaced, "exception"));
        }
        Group group = answer.group();
        String of = group.name() == null ? "" : " of " + group.name();
        return new Opening(
                shortfalls,
                Printable.count(answer.explanations().size(), "exception") + of + " in "
                        + Printable.count(answer.incidents().size(), "incident") + ". " + answer.reach());
    }
}
