package io.ggtrail.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.ChangeText;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.StoryText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/** An answer for a terminal. */
public final class TextReport {

    private static final int WIDTH = 120;
    private static final int SUMMARY_LINES = 60;
    private static final int MOST_REMARKS = 4;

    /** A label's sentence is cut here in the summary, so that one incident cannot take its place. */
    private static final int LONGEST_IN_SUMMARY = 500;

    /** An abend is meant to fit on one screen. */
    private static final int EARLIER_FOR_ABEND = 3;

    private final Answer answer;
    private final RowKeys keys;
    private final Times times;
    private final boolean conflictView;
    private final StringBuilder text = new StringBuilder();

    /** {@code conflictView} shows that block for every update, and not only for a conflict. */
    public TextReport(Answer answer, RowKeys keys, Times times, boolean conflictView) {
        this.answer = answer;
        this.keys = keys;
        this.times = times;
        this.conflictView = conflictView;
    }

    static String title(Explanation explanation, RowKeys keys) {
        String id = explanation.row().text(Field.ID);
        Operation operation = explanation.operation();
        String row = operation == null && explanation.row().claims().table() == null
                ? ""
                : (operation == null ? "" : operation + " ") + explanation.table() + " "
                        + requireNonNullElse(explanation.key(keys), "");
        String what = Stream.of(
                        explanation.row().claims().error() == 0
                                ? ""
                                : explanation.row().errorName(),
                        row.stripTrailing())
                .filter(part -> !part.isEmpty())
                .collect(joining(" on "));
        return "Exception " + explanation.number() + " (" + explanation.row().place() + (id == null ? "" : ", id " + id)
                + ")" + (what.isEmpty() ? "" : ": " + what);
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
        return RowText.of(row.change().table().columns(), row::value) + " (as of " + last.position()
                + (row.lastSeen().isEmpty()
                        ? ""
                        : "; last seen: "
                                + row.lastSeen().keySet().stream()
                                        .map(column -> column + " at " + row.origin(column))
                                        .collect(joining(", ")))
                + ")";
    }

    /** An incident's exceptions, each root with those that follow from it. */
    static Collection<List<Explanation>> chains(IncidentText incident) {
        Map<Integer, List<Explanation>> byRoot = new TreeMap<>();
        for (Explanation each : incident.members()) {
            List<Explanation> chain = byRoot.computeIfAbsent(each.root(), absent -> new ArrayList<>(1));
            chain.add(each.isRoot() ? 0 : chain.size(), each);
        }
        return byRoot.values();
    }

    public void writeSummary(Summary summary, List<String> shortfalls, OutputStream out) throws IOException {
        Opening opening = Opening.of(answer, shortfalls);
        addWarnings(opening);
        writeRest(opening, summary, out);
    }

    private void writeRest(Opening opening, Summary summary, OutputStream out) throws IOException {
        addWrapped("", StringUtils.abbreviate(opening.headline(), LONGEST_IN_SUMMARY));
        String head = take();
        text.append('\n');
        addWrapped(
                "Findings:  ",
                summary.findings().rows().stream()
                                .map(row -> row.get(1) + " " + row.get(0))
                                .collect(joining(", ")) + ".");
        List<List<@Nullable Object>> weak = summary.weakKeys().rows();
        if (!weak.isEmpty()) {
            addWrapped(
                    "Weak keys: ",
                    StringUtils.abbreviate(
                                    weak.stream()
                                            .map(row -> row.get(0) + " (" + row.get(1) + ")")
                                            .collect(joining(", ")),
                                    WIDTH)
                            + ".");
        }
        String foot = answer.explanations().isEmpty() ? "" : text.toString();
        text.setLength(0);
        addIncidents(SUMMARY_LINES - (int) (head + foot).lines().count());
        out.write((head + take() + foot).getBytes(UTF_8));
    }

    private void addWarnings(Opening opening) {
        List<String> reasons = opening.shortfalls();
        if (!reasons.isEmpty()) {
            addWrapped(
                    "Incomplete: ", StringUtils.abbreviate(String.join("; ", reasons), LONGEST_IN_SUMMARY / 2) + ".");
        }
        answer.remarks().stream()
                .limit(MOST_REMARKS)
                .forEach(remark -> addWrapped("Note: ", StringUtils.abbreviate(remark, LONGEST_IN_SUMMARY)));
    }

    /** As many as fit, with room left to count the rest. */
    private void addIncidents(int room) {
        List<IncidentText> incidents = answer.incidents();
        for (int index = 0; index < incidents.size(); index++) {
            IncidentText incident = incidents.get(index);
            int before = text.length();
            text.append('\n');
            addWrapped(
                    incident.number() + ". ",
                    incident.headline() + " [" + incident.cause().kind() + "]");
            addWrapped("   Evidence: ", StringUtils.abbreviate(incident.evidence(), LONGEST_IN_SUMMARY));
            addWrapped("   How sure: ", incident.certainty());
            addWrapped("   Action:   ", incident.action());
            if (incident.listing() != null) {
                addLine("   To list:  ", requireNonNull(incident.listing()));
            }
            if (text.chars().filter(next -> next == '\n').count() > room - (index == incidents.size() - 1 ? 0 : 2)) {
                text.setLength(before);
                List<IncidentText> rest = incidents.subList(index, incidents.size());
                text.append("\nAnd " + Printable.count(rest.size(), "smaller incident") + " with "
                        + Printable.count(
                                rest.stream()
                                        .mapToLong(each -> each.members().size())
                                        .sum(),
                                "exception") + ", which the full report and --format json list.\n");
                return;
            }
        }
    }

    /** The abend comes first, since it is what can't wait. One failure needs no summary. */
    public void write(Summary summary, List<String> shortfalls, OutputStream out) throws IOException {
        Explanation abend = answer.abend();
        Opening opening = Opening.of(answer, shortfalls);
        addWarnings(opening);
        if (answer.isOneFailure()) {
            addChain(answer.explanations());
            if (abend == null) {
                text.append('\n');
                Advice.nextSteps(answer.explanations().get(0), keys, answer.group())
                        .forEach(step -> addStep("Next: ", step));
            }
            out.write(take().getBytes(UTF_8));
            return;
        }
        if (abend != null) {
            addChain(List.of(abend));
            addHeading("All exceptions");
            out.write(take().getBytes(UTF_8));
        }
        writeRest(opening, summary, out);
        for (IncidentText incident : answer.incidents()) {
            addHeading("Incident " + incident.number() + ": " + incident.cause().kind());
            addWrapped("", incident.headline());
            addWrapped("Next: ", incident.action());
            incident.checks(keys, answer.group()).forEach(step -> addStep("Next: ", step));
            for (List<Explanation> chain : chains(incident)) {
                text.append('\n').append("-".repeat(WIDTH)).append('\n');
                if (abend != null && chain.get(0).number() == abend.number()) {
                    text.append("Exception " + abend.number() + " is the abend, above.\n");
                    addFollowers(chain);
                } else {
                    addChain(chain);
                }
                out.write(take().getBytes(UTF_8));
            }
        }
    }

    private void addHeading(String heading) {
        text.append('\n').append("=".repeat(WIDTH)).append('\n').append(heading).append('\n');
    }

    private void addChain(List<Explanation> chain) {
        Explanation explanation = chain.get(0);
        boolean abend = answer.abend() != null && answer.abend().number() == explanation.number();
        String message = explanation.row().text(Field.MESSAGE);
        String target = explanation.row().text(Field.TARGET);
        addLine("", title(explanation, keys));
        if (message != null) {
            addWrapped("Message:  ", message.replaceAll("\\R", " "));
        }
        addWrapped("Finding:  ", explanation.finding().name() + ". " + explanation.sentence());
        addWrapped("Position: ", position(explanation) + (target == null ? "" : "; the target is " + target));
        explanation.notes().forEach(note -> addWrapped("Note:     ", note));
        Story story = explanation.story();
        if (story != null) {
            text.append('\n').append(ChangeText.of(story.row(), times));
            text.append(
                            conflictView || explanation.finding() instanceof Finding.Conflict
                                    ? ConflictView.of(explanation).text()
                                    : "")
                    .append('\n');
            text.append(StoryText.earlier(story, abend ? EARLIER_FOR_ABEND : Integer.MAX_VALUE, times));
            if (!abend) {
                text.append(StoryText.later(story, times));
                addLine("Latest row at the source: ", latest(story));
            }
        }
        if (!explanation.placement().candidates().isEmpty()) {
            text.append("\nCandidates, likeliest first:\n")
                    .append(StoryText.lines(explanation.placement().candidates(), times));
        }
        addFollowers(chain);
        if (abend) {
            text.append("\nTo get it running again:\n");
            for (int index = 0; index < answer.steps().size(); index++) {
                addStep(index + 1 + ". ", answer.steps().get(index));
            }
        }
    }

    private void addFollowers(List<Explanation> chain) {
        for (Explanation each : chain.subList(1, chain.size())) {
            Change change = each.change();
            addLine(
                    "Then: ",
                    title(each, keys) + (change == null ? "" : " at " + change.position()) + ", a "
                            + each.finding().name());
        }
    }

    private void addStep(String label, Step step) {
        addWrapped(label, step.text());
        step.lines().forEach(line -> addLine(" ".repeat(label.length() + 4), line));
    }

    private void addLine(String label, String content) {
        text.append(label).append(Printable.of(content)).append('\n');
    }

    /** Breaks only at single blanks, since more than one belong to a value. */
    private void addWrapped(String label, String content) {
        String safe = Printable.of(content);
        text.append(label)
                .append(
                        safe.contains("  ")
                                ? safe
                                : WordUtils.wrap(
                                        safe, WIDTH - label.length(), "\n" + " ".repeat(label.length()), false))
                .append('\n');
    }

    private String take() {
        String taken = text.toString();
        text.setLength(0);
        return taken;
    }
}
