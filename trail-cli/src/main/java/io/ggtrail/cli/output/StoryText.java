package io.ggtrail.cli.output;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.analysis.Break;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import java.util.List;

/** A key's earlier and later changes, a line each. */
public final class StoryText {
    private StoryText() {}

    /** The last {@code most} of them. */
    public static String earlier(Story story, int most, Times times) {
        List<Change> all = story.earlier();
        return story.isTraced()
                ? list(
                                "Earlier",
                                "last",
                                all.subList(Math.max(0, all.size() - most), all.size()),
                                story.earlierCount(),
                                times)
                        + whyUnfilled(story)
                : "No history: the record does not carry its key.\n";
    }

    private static String whyUnfilled(Story story) {
        Break doubt = story.oldKey().doubt();
        String reason = doubt != null ? Evidence.of(doubt) : Evidence.contradiction(story);
        return reason == null
                        || story.change().missing().isEmpty()
                        || !story.row().lastSeen().isEmpty()
                ? ""
                : Printable.of("No column is filled from them: " + reason + ".") + "\n";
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
        for (Change change : changes) {
            text.append("  ").append(ChangeLine.of(change, times)).append('\n');
        }
        return text.toString();
    }
}
