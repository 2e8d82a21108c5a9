package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.Problem;
import io.ggtrail.format.analysis.Break;
import io.ggtrail.format.analysis.Overlap;
import io.ggtrail.format.analysis.Overlaps;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The library's evidence, as parts of sentences. Not yet escaped. */
public final class Evidence {
    private Evidence() {}

    /** Such as {@code the insert at 7:2551}. */
    public static String of(Change change) {
        String what = change.operation() == Operation.DDL
                ? "DDL"
                : change.changesKey() ? "key change" : change.operation().name().toLowerCase(Locale.ROOT);
        return "the " + what + " at " + change.position()
                + (change.ddl() == null ? "" : " [" + statement(change) + "]");
    }

    private static String statement(Change ddl) {
        String text = requireNonNull(ddl.ddl()).strip().replaceAll("\\s+", " ");
        return text.length() > 80 ? text.substring(0, 80) + "..." : text;
    }

    /** Why a row may have changed unseen there. */
    public static String of(Break cause) {
        Change change = cause.change();
        if (change == null) {
            Problem problem = requireNonNull(cause.problem());
            return problem.hidesChanges()
                    ? problem.message()
                    : "part of a transaction is lost (" + problem.message() + ")";
        }
        return of(change) + " "
                + switch (cause.kind()) {
                    case LOST, UNREADABLE ->
                        "may concern any row of its table: "
                                + requireNonNullElse(Omissions.whyUnreadable(change), "it does not carry its key");
                    case TABLE_CHANGE ->
                        change.operation().hasRow()
                                ? "is the first under a new definition of the table"
                                : "may have removed, brought or altered rows of this table";
                    case UNFINISHED -> "is in a transaction that the trail does not hold whole";
                    case OUT_OF_ORDER -> "was sent after work that the source committed later";
                    case AMBIGUOUS ->
                        "may concern either of two rows with one key, and neither ROWID nor before image tells which";
                };
    }

    /** Null unless the change's before image differs from what the row's last change left. */
    public static @Nullable String contradiction(Story story) {
        Change last = story.contradicted();
        return last == null
                ? null
                : "the before image differs from the row that " + of(last)
                        + " left, so the source changed it without capture";
    }

    public static String ofMisfit(Change change, Change last) {
        return of(change) + " doesn't fit what " + of(last)
                + " left, so the source changed the row in between without capture";
    }

    /** Null unless a value comes from a change with another ROWID. */
    public static @Nullable String rowidWarning(Row row) {
        Change earlier = row.sourceWithOtherRowid();
        return earlier == null
                ? null
                : "the ROWID was " + earlier.rowid() + " at " + earlier.position()
                        + ": the row moved, or was made again without capture";
    }

    public static String of(Overlap overlap) {
        boolean one = overlap.transactions() == 1;
        String which = one
                ? "the transaction at " + overlap.first().start() + " (CSN "
                        + overlap.first().csn() + ")"
                : overlap.transactions() + " transactions from "
                        + overlap.first().start() + " to " + overlap.last().start() + " (CSN "
                        + overlap.first().csn() + " to " + overlap.last().csn() + ")";
        if (overlap.firstCopy() != null) {
            return which + (one ? " was" : " were") + " sent twice; the first copy starts at " + overlap.firstCopy();
        }
        return which + (one ? " comes" : " come") + " after work that the source committed later"
                + (overlap.mayRepeatUnseen()
                        ? "; an earlier copy may be in a part of the trail that is not at hand"
                        : "");
    }

    /** A line for each of the first runs. */
    public static List<String> of(Overlaps overlaps) {
        int most = 20;
        List<Overlap> runs = overlaps.runs();
        List<String> lines =
                new ArrayList<>(runs.stream().limit(most).map(Evidence::of).toList());
        if (runs.size() > most) {
            lines.add("the trail goes back over its CSNs in " + Printable.count(runs.size() - most, "more place"));
        }
        return lines;
    }
}
