package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.Incident;
import io.ggtrail.format.analysis.Overlap;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.change.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An incident in words. None of them is escaped yet.
 *
 * @param number its place among them, from 1
 * @param cause what its exceptions show together
 * @param members its exceptions, in the order of the input
 * @param tables their tables, the most frequent first
 * @param headline how many, and what happened
 * @param evidence what shows that
 * @param certainty how sure it is
 * @param action the one thing to do
 * @param listing for a stretch, the command that lists it
 */
public record IncidentText(
        int number,
        Incident.Cause cause,
        List<Explanation> members,
        List<String> tables,
        String headline,
        String evidence,
        String certainty,
        String action,
        @Nullable String listing) {
    private static final int TABLES_NAMED = 3;

    static List<IncidentText> of(List<Incident> incidents, List<Explanation> all, Explainer.Given given) {
        List<IncidentText> texts = new ArrayList<>();
        Times times = given.times();
        for (Incident incident : incidents) {
            List<Explanation> members =
                    incident.failures().stream().map(all::get).toList();
            Map<String, Long> counts = members.stream()
                    .collect(Collectors.groupingBy(Explanation::table, TreeMap::new, Collectors.counting()));
            List<String> tables = counts.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .map(Map.Entry::getKey)
                    .toList();
            texts.add(
                    new Wording(texts.size() + 1, incident.cause(), members, tables, times, given.trailName()).text());
        }
        return texts;
    }

    /** The first exception that follows from no other. */
    Explanation example() {
        return exampleOf(members);
    }

    private static Explanation exampleOf(List<Explanation> members) {
        return members.stream().filter(Explanation::isRoot).findFirst().orElseThrow();
    }

    /** For a stretch, the command that lists it. Else SQL to find another writer, where one is suspected. */
    List<Step> checks(RowKeys keys, Group group) {
        if (listing != null) {
            return List.of(Step.of("To list its changes:", listing));
        }
        return cause instanceof Incident.BadLoad ? List.of() : Advice.toFindTheWriter(example(), keys, group);
    }

    Map<String, @Nullable Object> json() {
        Incident.Stretch stretch = cause instanceof Incident.Stretch own ? own : null;
        return Json.object(
                "incident",
                number,
                "kind",
                cause.kind(),
                "exceptions",
                members.stream().map(Explanation::number).toList(),
                "tables",
                tables,
                "explanation",
                headline + " " + evidence + " " + certainty,
                "action",
                listing == null ? action : action + " To list its changes: " + listing,
                "from",
                stretch == null ? null : stretch.first().position(),
                "to",
                stretch == null ? null : stretch.last().position());
    }

    private record Wording(
            int number,
            Incident.Cause cause,
            List<Explanation> members,
            List<String> tables,
            Times times,
            String trail) {

        IncidentText text() {
            if (cause instanceof Incident.SkippedRange skipped) {
                return skipped(skipped);
            } else if (cause instanceof Incident.ReplayedRange replayed) {
                return replayed(replayed);
            } else if (cause instanceof Incident.RowsRemoved removed) {
                return removed(removed);
            } else if (cause instanceof Incident.RowsRemovedOften often) {
                return with(
                        often.rows() + " rows of " + named() + " went missing on the target, at many different times.",
                        "They failed on changes committed " + during(often.firstFailure(), often.lastFailure())
                                + ". No one moment explains them: it takes about " + often.times() + ".",
                        "Likely. A FILTER that left some inserts out would look alike.",
                        "Look for something that keeps deleting, such as a job, an application or a trigger. Then put the rows back with --repair-sql.");
            } else if (cause instanceof Incident.RowsAdded added) {
                return with(
                        "the target already had " + added.rows() + " rows of " + named()
                                + " when the trail brought their keys.",
                        "The trail at hand had not sent those keys, or had removed them. They failed on changes committed "
                                + during(added.firstFailure(), added.lastFailure()) + ".",
                        "Another writer is likely. A Replicat that was moved back over only these inserts, two MAP lines or another unique index would look the same.",
                        "Find the writer, then decide whose rows win: the target still has its own, not the source's.");
            } else if (cause instanceof Incident.BadLoad load) {
                return with(
                        "the initial load of " + named()
                                + (load.lacking() == 0
                                        ? " overlaps"
                                        : load.alreadyHeld() == 0 ? " leaves a gap before" : " doesn't fit")
                                + " the Replicat's start.",
                        Printable.count(load.alreadyHeld(), "failed change")
                                + " lay at or below the instantiation CSN, and "
                                + Printable.count(load.lacking(), "missing row") + " should have been loaded.",
                        "Likely, if the instantiation CSN is right.",
                        load.lacking() > 0
                                ? "Load those tables again, and set their instantiation CSN."
                                : "Make the Replicat filter by the instantiation CSN. Old updates that raised no error may have overwritten loaded values.");
            }
            Explanation example = exampleOf(members);
            Meaning meaning = Meaning.of(cause.kind());
            return with(
                    meaning.text() + " (" + example.row().errorName() + ", " + named() + ").",
                    "Exception " + example.number() + ": " + example.sentence(),
                    meaning.certainty(),
                    example.nextStep());
        }

        private IncidentText skipped(Incident.SkippedRange skipped) {
            return with(
                    "the changes " + stretch(skipped) + " were never applied.",
                    skipped.rows() + " rows of " + named()
                            + " that came in that stretch were missing when they changed later. "
                            + (skipped.present() == 0 ? "None" : "Only " + skipped.present())
                            + " of its other rows changed later without an error. Nothing failed inside it.",
                    "Very likely, if the input has all of this Replicat's exceptions. The stretch may reach further: "
                            + (skipped.after() == null
                                    ? "from the trail's start"
                                    : "from just after " + skipped.after())
                            + " to just before " + skipped.before() + ".",
                    "Bring every row of that stretch up to date with ggtrail compare --repair-sql. Its updates and deletes were lost too, and raise no error.");
        }

        private IncidentText replayed(Incident.ReplayedRange replayed) {
            Overlap copies = replayed.copies();
            return with(
                    "the changes " + stretch(replayed) + " were " + (copies == null ? "applied" : "sent") + " twice.",
                    copies != null
                            ? "In the trail, " + Evidence.of(copies) + "."
                            : replayed.failed() + " of the " + replayed.tried()
                                    + " inserts and deletes there that a second run would fail did fail, in " + named()
                                    + (replayed.failed() > members.size()
                                            ? "; some are cascades or repeats in other incidents."
                                            : "."),
                    copies != null
                            ? "Certain: the copies have the same CSN and XID."
                            : "Very likely. The trail holds them once, so the Replicat was moved back, or a load already held them.",
                    "Find out when the " + (copies == null ? "Replicat" : "Extract or the pump")
                            + " was repositioned. Updates were applied again without an error, so check their rows with ggtrail compare.");
        }

        private IncidentText removed(Incident.RowsRemoved removed) {
            Change lastGood = removed.lastGood();
            Change first = removed.firstFailure();
            String rows = removed.rows() + " rows of " + named();
            if (lastGood == null) {
                return with(
                        rows + " were missing on the target, the first by " + times.toSeconds(first.time()) + " ("
                                + first.position() + ").",
                        "The trail at hand shows no earlier change that reached any of them.",
                        "This proves little: they may have been deleted, or never loaded.",
                        "Check the initial load, and give its CSN with --instantiation; look for another writer; then put the rows back with --repair-sql.");
            }
            return with(
                    rows + " went missing on the target, and all could have gone " + during(lastGood, first) + ".",
                    "Each was missing when it next changed. " + removed.seen()
                            + " had an earlier change that raised no error; the last such is at " + lastGood.position()
                            + ", and the first failure at " + first.position() + ".",
                    "Likely. The times are the source's commits, so add the Replicat's lag. A FILTER that left their inserts out would look alike.",
                    "Find who deleted them in that span, then put them back with --repair-sql. More may be gone that have not changed since; ggtrail compare finds those that the trail has.");
        }

        private IncidentText with(String what, String evidence, String certainty, String action) {
            long followers = members.stream().filter(each -> !each.isRoot()).count();
            return new IncidentText(
                    number,
                    cause,
                    members,
                    tables,
                    Printable.count(members.size(), "exception") + ": " + what,
                    evidence
                            + (followers == 0
                                    ? ""
                                    : " " + followers + " of the exceptions "
                                            + (followers == 1 ? "repeats or follows" : "repeat or follow")
                                            + " from others."),
                    certainty,
                    action,
                    cause instanceof Incident.Stretch stretch ? scan(stretch) : null);
        }

        private String named() {
            int more = tables.size() - TABLES_NAMED;
            return more <= 0
                    ? String.join(", ", tables)
                    : String.join(", ", tables.subList(0, TABLES_NAMED)) + " and "
                            + Printable.count(more, "other table");
        }

        private String stretch(Incident.Stretch stretch) {
            return during(stretch.first(), stretch.last()) + " ("
                    + stretch.first().position() + " to " + stretch.last().position() + ")";
        }

        private String during(Change earlier, Change later) {
            return "from " + times.span(earlier.time(), later.time());
        }

        private String scan(Incident.Stretch stretch) {
            return "ggtrail scan " + trail + " --from "
                    + stretch.first().transaction().start() + " --to "
                    + stretch.last().position();
        }
    }
}
