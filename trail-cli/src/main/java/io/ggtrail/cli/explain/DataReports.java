package io.ggtrail.cli.explain;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.output.ChangeJson;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Row;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Explanations for programs and spreadsheets. */
public final class DataReports {
    private static final List<String> COLUMNS = List.of(
            "exception",
            "id",
            "error",
            "table",
            "op",
            "key",
            "position",
            "seqno",
            "rba",
            "csn",
            "xid",
            "commit_ts",
            "finding",
            "explanation",
            "next",
            "notes",
            "earlier_changes",
            "later_changes",
            "candidates",
            "row",
            "latest_row",
            "incident");

    private DataReports() {}

    public static void summaryJson(Answer answer, Summary summary, List<String> shortfalls, OutputStream out)
            throws IOException {
        Map<String, @Nullable Object> json = Json.object(
                "exceptions",
                answer.explanations().size(),
                "incomplete",
                Opening.of(answer, shortfalls).shortfalls(),
                "incidents",
                answer.incidents().stream().map(IncidentText::json).toList());
        summary.sections().forEach(section -> json.put(section.id(), section.json()));
        Json.line(out, json);
    }

    private static List<String> nextSteps(Explanation explanation, RowKeys keys, Answer answer) {
        return Advice.nextSteps(explanation, keys, answer.group()).stream()
                .map(Step::onOneLine)
                .toList();
    }

    public static void json(Answer answer, RowKeys keys, Times times, OutputStream out) throws IOException {
        Explanation abend = answer.abend();
        for (Explanation explanation : answer.explanations()) {
            List<Step> steps = abend != null && abend.number() == explanation.number() ? answer.steps() : List.of();
            Story story = explanation.story();
            Row latest = explanation.latestRow();
            Map<String, @Nullable Object> json = Json.object(
                    "exception",
                    explanation.row().fields(),
                    "position",
                    explanation.placement().status(),
                    "position_note",
                    explanation.placement().note(),
                    "change",
                    story == null ? null : ChangeJson.of(story.row(), Map.of(), times),
                    "candidates",
                    ChangeJson.list(explanation.placement().candidates(), times),
                    "history",
                    ChangeJson.list(story == null ? List.of() : story.earlier(), times),
                    "history_total",
                    story == null ? 0 : story.earlierCount(),
                    "later",
                    ChangeJson.list(story == null ? List.of() : story.later(), times),
                    "later_total",
                    story == null ? 0 : story.laterCount(),
                    "history_truncated",
                    story != null
                            && (story.earlierCount() > story.earlier().size()
                                    || story.laterCount() > story.later().size()),
                    "finding",
                    explanation.finding().name(),
                    "explanation",
                    explanation.sentence(),
                    "next",
                    nextSteps(explanation, keys, answer),
                    "notes",
                    explanation.notes(),
                    "conflict_resolution",
                    ConflictView.of(explanation).json(),
                    "latest_row",
                    latest == null ? null : latest.values(),
                    "latest_row_last_seen",
                    latest == null ? null : lastSeen(latest),
                    "incident",
                    explanation.incident(),
                    "steps",
                    steps.stream()
                            .map(step -> Json.object("text", step.text(), "lines", step.lines()))
                            .toList());
            if (explanation.onTarget() != null) {
                json.put("target_row", explanation.onTarget().row());
            }
            Json.line(out, json);
        }
    }

    private static Map<String, Position> lastSeen(Row row) {
        Map<String, Position> positions = new LinkedHashMap<>();
        row.lastSeen().forEach((column, change) -> positions.put(column.name(), change.position()));
        return positions;
    }

    public static void csv(Answer answer, RowKeys keys, Times times, Csv csv) throws IOException {
        csv.line(COLUMNS);
        for (Explanation each : answer.explanations()) {
            Change change = each.change();
            Story story = each.story();
            csv.cell(each.number())
                    .text(each.row().text(Field.ID))
                    .text(each.row().errorName())
                    .text(each.table())
                    .cell(each.operation())
                    .text(each.key(keys))
                    .cell(each.placement().status());
            if (change == null) {
                csv.cell(null).cell(null).cell(null).cell(null).cell(null);
            } else {
                csv.cell(change.seqno())
                        .cell(change.rba())
                        .text(change.csn())
                        .text(change.xid())
                        .cell(times.iso(change.time()));
            }
            csv.cell(each.finding().name())
                    .text(each.sentence())
                    .text(String.join(" ", nextSteps(each, keys, answer)))
                    .text(String.join(" ", each.notes()));
            csv.cell(story == null ? null : story.earlierCount()).cell(story == null ? null : story.laterCount());
            csv.text(each.placement().candidates().stream()
                    .map(candidate -> candidate.position().toString())
                    .collect(joining(" ")));
            csv.text(change == null ? null : RowText.of(change.table().columns(), change::value))
                    .text(story == null ? null : TextReport.latest(story))
                    .cell(each.incident());
            csv.endLine();
        }
        csv.flush();
    }
}
