package io.ggtrail.cli.history;

import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.change.Change;
import java.util.List;

/** A key's earlier and later changes, a line each. */
public final class StoryText {
    private StoryText() {}

    public static String earlier(Story story, Times times) {
        return story.isTraced()
                ? list("Earlier", "last", story.earlier(), story.earlierCount(), times)
                : "No history: the record does not carry its key.\n";
    }

    public static String later(Story story, Times times) {
        return story.isTraced() ? list("Later", "first", story.later(), story.laterCount(), times) : "";
    }

    private static String list(String which, String end, List<Change> changes, long count, Times times) {
        StringBuilder text = new StringBuilder(which).append(" changes to this key");
        text.append(
                        changes.isEmpty()
                                ? ": none in the trail"
                                : count > changes.size()
                                        ? " (only the " + end + " " + changes.size() + " of " + count + "):"
                                        : ":")
                .append('\n');
        return text + lines(changes, times);
    }

    public static String lines(List<Change> changes, Times times) {
        StringBuilder text = new StringBuilder();
        RowText lines = new RowText(times, new Shortfalls());
        for (Change change : changes) {
            text.append("  ").append(lines.line(change)).append('\n');
        }
        return text.toString();
    }
}
