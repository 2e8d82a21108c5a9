package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.ChangeText;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.StoryText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;

/** Explanations for a terminal. */
public final class TextReport {
    private final RowKeys keys;
    private final Times times;

    public TextReport(RowKeys keys, Times times) {
        this.keys = keys;
        this.times = times;
    }

    public static String summary(Summary summary, String trailLine) {
        return summary.headline() + "\n" + Printable.of(trailLine) + "\n"
                + summary.sections().stream()
                        .map(section -> section.text(section.id().equals(Summary.BURSTS) ? 1 : -1))
                        .collect(joining());
    }

    static String title(Explanation explanation, RowKeys keys) {
        String id = explanation.row().text(Field.ID);
        Operation operation = explanation.operation();
        return "Exception " + explanation.number() + " (" + explanation.row().place() + (id == null ? "" : ", id " + id)
                + "): " + explanation.row().errorName() + " on " + (operation == null ? "" : operation + " ")
                + explanation.table() + " " + requireNonNullElse(explanation.key(keys), "");
    }

    static String position(Explanation explanation) {
        Placement placement = explanation.placement();
        Change change = placement.change();
        return placement.status()
                + (change == null ? "" : " at " + change.position())
                + (change == null || placement.note() == null ? "" : " (" + placement.note() + ")");
    }

    static String latest(Story story) {
        Change last = story.latest().last();
        Row row = story.latest().row();
        if (last == null || (row == null && story.latest().held())) {
            return "not known";
        }
        if (row == null) {
            return "deleted, by the " + last.operation() + " at " + last.position();
        }
        return RowText.of(row.change().table().columns(), row::value) + " (as of "
                + last.position()
                + (row.lastSeen().isEmpty()
                        ? ""
                        : "; last seen: "
                                + row.lastSeen().keySet().stream()
                                        .map(column -> column + " at " + row.origin(column))
                                        .collect(joining(", ")))
                + ")";
    }

    public String of(Explanation explanation) {
        StringBuilder text = new StringBuilder("\n" + "=".repeat(100) + "\n");
        line(text, "", title(explanation, keys).stripTrailing());
        line(text, "Finding:  ", explanation.finding().name() + ". " + explanation.sentence());
        line(text, "Position: ", position(explanation));
        explanation.notes().forEach(note -> line(text, "Note:     ", note));
        Advice.nextSteps(explanation, keys).forEach(step -> line(text, "Next:     ", step));
        Story story = explanation.story();
        if (story != null) {
            text.append('\n')
                    .append(ChangeText.of(story.row(), times))
                    .append(Advice.conflictView(explanation.change()).text());
            text.append('\n').append(StoryText.earlier(story, times)).append(StoryText.later(story, times));
            line(text, "Latest row at the source: ", latest(story));
        }
        if (!explanation.placement().candidates().isEmpty()) {
            text.append("\nCandidates:\n")
                    .append(StoryText.lines(explanation.placement().candidates(), times));
        }
        return text.toString();
    }

    private static void line(StringBuilder text, String label, String content) {
        text.append(label).append(Printable.of(content)).append('\n');
    }
}
