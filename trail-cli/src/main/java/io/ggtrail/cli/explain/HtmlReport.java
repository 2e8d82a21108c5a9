package io.ggtrail.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.ChangeLine;
import io.ggtrail.cli.output.ChangeText;
import io.ggtrail.cli.output.Section;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Story;
import io.ggtrail.format.change.Change;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.owasp.encoder.Encode;

/** One page that needs nothing else, for a ticket. Only its filter needs scripts. */
public final class HtmlReport {
    private static final String CONTENT = "<!-- content -->";

    private final Writer out;
    private final RowKeys keys;
    private final Times times;

    public HtmlReport(OutputStream out, RowKeys keys, Times times) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.keys = keys;
        this.times = times;
    }

    public void write(Summary summary, String trailLine, List<Explanation> explanations) throws IOException {
        String page;
        try (InputStream template = requireNonNull(HtmlReport.class.getResourceAsStream("report.html"))) {
            page = new String(template.readAllBytes(), UTF_8);
        }
        out.write(page.substring(0, page.indexOf(CONTENT)));
        out.write(element("p", summary.headline() + ". " + trailLine) + "<div class=\"summary\">\n");
        for (Section section : summary.sections()) {
            if (!section.rows().isEmpty()) {
                out.write("<section>" + element("h2", section.title())
                        + (section.id().equals(Summary.BURSTS) ? chart(section) : table(section)) + "</section>\n");
            }
        }
        out.write("</div>\n");
        if (!explanations.isEmpty()) {
            out.write(
                    "<h2>Exceptions</h2><p><input id=\"filter\" type=\"search\" placeholder=\"Filter by finding, table, key or error\" aria-label=\"Filter\"> <span id=\"shown\"></span></p>\n");
        }
        for (Explanation explanation : explanations) {
            write(explanation);
        }
        out.write(page.substring(page.indexOf(CONTENT) + CONTENT.length()));
        out.flush();
    }

    private void write(Explanation explanation) throws IOException {
        out.write("<details><summary>" + element("b", explanation.finding().name()) + " "
                + escape(TextReport.title(explanation, keys)) + "</summary>");
        out.write(element("p", explanation.sentence()) + "<ul>"
                + element("li", "Position: " + TextReport.position(explanation)));
        for (String note : explanation.notes()) {
            out.write(element("li", note));
        }
        for (String step : Advice.nextSteps(explanation, keys)) {
            out.write(element("li", "Next: " + step));
        }
        out.write("</ul>");
        Story story = explanation.story();
        if (story != null) {
            out.write("<pre>"
                    + Encode.forHtml(ChangeText.of(story.row(), times)
                            + Advice.conflictView(explanation.change()).text())
                    + "</pre>");
            out.write("<h3>Timeline of this key</h3><ol>"
                    + omitted(story.earlierCount() - story.earlier().size(), "earlier") + items(story.earlier()));
            out.write("<li class=\"failed\">" + escape(ChangeLine.of(story.row().change(), times)) + "</li>");
            out.write(items(story.later())
                    + omitted(story.laterCount() - story.later().size(), "later") + "</ol>"
                    + element("p", "Latest row at the source: " + TextReport.latest(story)));
        }
        if (!explanation.placement().candidates().isEmpty()) {
            out.write("<h3>Candidates</h3><ol>" + items(explanation.placement().candidates()) + "</ol>");
        }
        out.write("</details>\n");
    }

    private String items(List<Change> changes) {
        return changes.stream()
                .map(change -> element("li", ChangeLine.of(change, times)))
                .collect(joining());
    }

    private static String omitted(long count, String which) {
        return count == 0 ? "" : element("li", Printable.count(count, which + " change") + " not shown");
    }

    private static String table(Section section) {
        StringBuilder html = new StringBuilder("<table><tr>");
        section.headings().forEach(heading -> html.append(element("th", heading)));
        for (List<@Nullable Object> row : section.rows()) {
            html.append("</tr><tr>");
            Section.flat(row)
                    .forEach(cell -> html.append(
                            cell instanceof Number ? "<td class=\"n\">" + cell + "</td>" : element("td", cell)));
        }
        return html.append("</tr></table>").toString();
    }

    private static String chart(Section hours) {
        List<List<@Nullable Object>> rows = hours.rows();
        long most = hours.most(1);
        StringBuilder svg = new StringBuilder(
                "<svg role=\"img\" aria-label=\"Exceptions by hour\" preserveAspectRatio=\"none\" viewBox=\"0 0 "
                        + 10 * Math.max(rows.size(), 12) + " 100\">");
        for (int index = 0; index < rows.size(); index++) {
            long height = (long) Math.ceil(100.0 * Section.number(rows.get(index), 1) / most);
            svg.append("<rect x=\"")
                    .append(10 * index)
                    .append("\" y=\"")
                    .append(100 - height)
                    .append("\" width=\"9\" height=\"")
                    .append(height)
                    .append("\">");
            svg.append(element(
                            "title",
                            rows.get(index).get(0) + ": " + rows.get(index).get(1)))
                    .append("</rect>");
        }
        return svg + "</svg>"
                + element(
                        "small",
                        rows.get(0).get(0) + " to " + rows.get(rows.size() - 1).get(0) + "; at most " + most
                                + " in an hour");
    }

    private static String element(String tag, @Nullable Object text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">";
    }

    private static String escape(@Nullable Object text) {
        return text == null ? "" : Encode.forHtml(Printable.of(text.toString()));
    }
}
