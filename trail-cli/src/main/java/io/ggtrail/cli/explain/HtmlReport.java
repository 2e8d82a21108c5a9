package io.ggtrail.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.ChangeLine;
import io.ggtrail.cli.output.ChangeText;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Section;
import io.ggtrail.cli.output.StoryText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One page that needs nothing else, for a ticket. This gives its template the data, which that escapes. */
public final class HtmlReport {

    /** A control character, which no term can hold once it is printable. The page's script splits at it. */
    private static final String BETWEEN_TERMS = "\t";

    /** For each section of the summary that the page shows, the columns that select a row's exceptions. */
    private static final Map<String, List<String>> FILTERS = Map.of(
            "groups",
            List.of("table", "op", "error"),
            "repeated_keys",
            List.of("table", "key"),
            "transactions",
            List.of("start"),
            "weak_keys",
            List.of("table"),
            "missing_columns",
            List.of("table"));

    /** Text that is printable already, and keeps its line ends. */
    private record Lines(String text) {

        static Lines of(List<String> lines, String separator) {
            return new Lines(lines.stream().map(Printable::of).collect(joining(separator)));
        }
    }

    private final Answer answer;
    private final RowKeys keys;
    private final Times times;
    private final boolean conflictView;
    private final Timeline timeline;

    /** {@code conflictView} shows that block for every update, and not only for a conflict. */
    public HtmlReport(Answer answer, RowKeys keys, Times times, boolean conflictView) {
        this.answer = answer;
        this.keys = keys;
        this.times = times;
        this.conflictView = conflictView;
        this.timeline = new Timeline(answer.incidents(), times);
    }

    static String filterLink(String... terms) {
        String query = Stream.of(terms)
                .map(Printable::of)
                .map(term -> term.matches("[^\\s\"]+") ? term : '"' + term.replace("\"", "\"\"") + '"')
                .collect(joining(" "));
        return "#q=" + URLEncoder.encode(query, UTF_8);
    }

    public void write(Summary summary, List<String> shortfalls, boolean listed, OutputStream out) throws IOException {
        Opening opening = Opening.of(answer, shortfalls);
        Explanation abend = answer.abend();
        boolean several = !answer.isOneFailure();
        List<Explanation> inOrder = answer.incidents().stream()
                .flatMap(incident -> TextReport.chains(incident).stream())
                .flatMap(List::stream)
                .toList();
        // Made one at a time, as the template reaches them.
        Iterable<Map<String, @Nullable Object>> exceptions =
                () -> inOrder.stream().map(this::exception).iterator();
        Map<String, @Nullable Object> page = Json.object(
                "replicat",
                answer.group().name(),
                "headline",
                opening.headline(),
                "incomplete",
                !opening.shortfalls().isEmpty(),
                "shortfalls",
                opening.shortfalls(),
                "warnings",
                answer.remarks(),
                "abend",
                abend == null
                        ? null
                        : Json.object(
                                "number",
                                abend.number(),
                                "title",
                                TextReport.title(abend, keys),
                                "message",
                                abend.row().text(Field.MESSAGE),
                                "sentence",
                                abend.sentence(),
                                "steps",
                                steps(answer.steps())),
                "incidents",
                answer.incidents().stream().map(this::incident).toList(),
                "several",
                several,
                "timeline",
                several ? timeline.model() : null,
                "findings",
                summary.findings().rows().stream().map(HtmlReport::finding).toList(),
                "sections",
                summary.sections().stream()
                        .filter(section -> FILTERS.containsKey(section.id())
                                && !section.rows().isEmpty())
                        .map(HtmlReport::table)
                        .toList(),
                "lag",
                summary.lag().json(),
                "listed",
                listed,
                "exceptions",
                exceptions);
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        Mustache.compiler()
                .nullValue("")
                .withLoader(HtmlReport::template)
                .withFormatter(value -> value instanceof Lines lines ? lines.text : Printable.of(String.valueOf(value)))
                .compile(template("report"))
                .execute(page, writer);
        writer.flush();
    }

    private static Reader template(String name) {
        return new InputStreamReader(requireNonNull(HtmlReport.class.getResourceAsStream(name + ".html")), UTF_8);
    }

    private static List<Map<String, @Nullable Object>> steps(List<Step> steps) {
        return steps.stream()
                .map(step -> Json.object(
                        "text", step.text(), "code", step.lines().isEmpty() ? null : Lines.of(step.lines(), "\n")))
                .toList();
    }

    private Map<String, @Nullable Object> incident(IncidentText incident) {
        return Json.object(
                "number",
                incident.number(),
                "kind",
                incident.cause().kind(),
                "headline",
                incident.headline(),
                "evidence",
                incident.evidence(),
                "certainty",
                incident.certainty(),
                "action",
                incident.action(),
                "steps",
                steps(incident.checks(keys, answer.group())),
                "count",
                Printable.count(incident.members().size(), "exception"),
                "link",
                filterLink("incident:" + incident.number()));
    }

    private static Map<String, @Nullable Object> finding(List<@Nullable Object> row) {
        Meaning meaning = Meaning.of(String.valueOf(row.get(0)));
        return Json.object(
                "name",
                row.get(0),
                "count",
                row.get(1),
                "meaning",
                StringUtils.capitalize(meaning.text()) + ". " + meaning.certainty(),
                "link",
                filterLink("finding:" + row.get(0)));
    }

    /** Each cell carries its heading, for a screen too narrow for columns. */
    private static Map<String, @Nullable Object> table(Section section) {
        List<String> headings = section.headings();
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : section.rows()) {
            List<@Nullable Object> cells = Section.flat(row);
            String[] terms = FILTERS.getOrDefault(section.id(), List.of()).stream()
                    .map(column -> column + ":" + cells.get(section.columns().indexOf(column)))
                    .toArray(String[]::new);
            rows.add(Json.object(
                    "cells",
                    IntStream.range(0, cells.size())
                            .mapToObj(index -> Json.object(
                                    "heading",
                                    headings.get(index),
                                    "text",
                                    cells.get(index),
                                    "link",
                                    index == 0 && terms.length > 0 ? filterLink(terms) : null))
                            .toList()));
        }
        return Json.object("title", section.title(), "headings", headings, "rows", rows);
    }

    private Map<String, @Nullable Object> exception(Explanation explanation) {
        ExceptionRow row = explanation.row();
        Story story = explanation.isRoot() ? explanation.story() : null;
        Change change = explanation.change();
        String message = row.text(Field.MESSAGE);
        Section conflict = story != null && (conflictView || explanation.finding() instanceof Finding.Conflict)
                ? ConflictView.of(explanation)
                : null;
        return Json.object(
                "number",
                explanation.number(),
                "incident",
                explanation.incident(),
                "root",
                explanation.isRoot() ? null : explanation.root(),
                "finding",
                explanation.finding().name(),
                "title",
                TextReport.title(explanation, keys),
                "terms",
                Lines.of(terms(explanation), BETWEEN_TERMS),
                "sentence",
                explanation.sentence(),
                "message",
                message == null ? null : Lines.of(message.lines().toList(), "\n"),
                "replicat",
                row.text(Field.REPLICAT),
                "target",
                row.text(Field.TARGET),
                "position",
                TextReport.position(explanation),
                "notes",
                explanation.notes(),
                "line",
                story == null && change != null ? new Lines(ChangeLine.of(change, times)) : null,
                "story",
                story == null ? null : story(story),
                "conflict",
                conflict == null || conflict.rows().isEmpty() ? null : table(conflict),
                "candidates",
                explanation.placement().candidates().isEmpty()
                        ? null
                        : lines(explanation.placement().candidates()));
    }

    private Map<String, @Nullable Object> story(Story story) {
        Row row = story.row();
        return Json.object(
                "heading",
                ChangeText.heading(row.change(), times),
                "columns",
                row.change().table().columns().stream()
                        .map(column -> ChangeText.cells(row, column))
                        .toList(),
                "remarks",
                ChangeText.notes(row),
                "earlier",
                new Lines(StoryText.earlier(story, Integer.MAX_VALUE, times)),
                "later",
                new Lines(StoryText.later(story, times)),
                "latest",
                TextReport.latest(story));
    }

    private Lines lines(List<Change> changes) {
        return new Lines(StoryText.lines(changes, times));
    }

    /** What the filter matches as whole words. */
    private List<String> terms(Explanation explanation) {
        ExceptionRow row = explanation.row();
        Change change = explanation.change();
        String key = explanation.key(keys);
        List<@Nullable String> terms = new ArrayList<>(Arrays.asList(
                "incident:" + explanation.incident(),
                "finding:" + explanation.finding().name(),
                "table:" + explanation.table(),
                "op:" + explanation.operation(),
                "error:" + row.errorName(),
                row.errorName(),
                Integer.toString(row.claims().error()),
                row.text(Field.ID),
                row.text(Field.REPLICAT),
                row.text(Field.TARGET),
                row.claims().csn(),
                row.claims().xid(),
                Objects.toString(row.position(), null)));
        if (key != null) {
            Collections.addAll(terms, "key:" + key, key);
            Stream.of(key.split("\\|", -1))
                    .forEach(pair -> Collections.addAll(terms, pair, pair.substring(pair.indexOf('=') + 1)));
        }
        if (change != null) {
            Collections.addAll(
                    terms,
                    change.position().toString(),
                    Long.toString(change.rba()),
                    change.csn(),
                    change.xid(),
                    "start:" + change.transaction().start(),
                    timeline.termOf(change));
        }
        return terms.stream().filter(Objects::nonNull).distinct().toList();
    }
}
