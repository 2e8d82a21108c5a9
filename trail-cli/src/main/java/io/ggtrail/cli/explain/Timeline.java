package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.analysis.Incident;
import io.ggtrail.format.change.Change;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;

/** The chart of a report: a lane for each incident, over commit times in which every moment takes the same width. */
final class Timeline {

    private static final int MOST_BARS = 100;
    private static final int MOST_LANES = 8;
    private static final int MOST_TICKS = 5;
    private static final long DAY = 86_400;
    private static final long[] ROUND_SECONDS = {
        1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 2 * 3600, 4 * 3600, 6 * 3600, 12 * 3600, DAY, 2 * DAY,
        4 * DAY, 7 * DAY, 14 * DAY, 28 * DAY, 56 * DAY, 112 * DAY, 182 * DAY, 364 * DAY
    };

    private final List<IncidentText> incidents;
    private final Times times;

    /** In seconds since 1970: where the axis starts, and what one bar spans. */
    private final long start;

    private final long step;
    private final long bars;

    /** What makes times round in the reader's zone. */
    private final long offset;

    Timeline(List<IncidentText> incidents, Times times) {
        this.incidents = incidents;
        this.times = times;
        LongSummaryStatistics all = incidents.stream()
                .flatMap(incident -> Stream.concat(
                        causeOf(incident).stream(),
                        incident.members().stream().map(Explanation::change).filter(Objects::nonNull)))
                .mapToLong(Timeline::secondOf)
                .summaryStatistics();
        long first = all.getCount() == 0 ? 0 : all.getMin();
        long last = all.getCount() == 0 ? -1 : all.getMax();
        this.offset =
                times.zone().getRules().getOffset(Instant.ofEpochSecond(first)).getTotalSeconds();
        this.step = roundAbove((last - first) / MOST_BARS + 1);
        this.start = first - Math.floorMod(first + offset, step);
        this.bars = Math.floorDiv(last - start, step) + 1;
    }

    private static long roundAbove(long seconds) {
        return LongStream.of(ROUND_SECONDS)
                .filter(round -> round >= seconds)
                .findFirst()
                .orElse(seconds);
    }

    private static long secondOf(Change change) {
        return change.commitTime().getEpochSecond();
    }

    /** The changes between which its cause lies, where two are known. */
    private static List<Change> causeOf(IncidentText incident) {
        if (incident.cause() instanceof Incident.Stretch stretch) {
            return List.of(stretch.first(), stretch.last());
        }
        return incident.cause() instanceof Incident.RowsRemoved removed && removed.lastGood() != null
                ? List.of(requireNonNull(removed.lastGood()), removed.firstFailure())
                : List.of();
    }

    /** The word by which the page's filter finds the exceptions of this change's bar. */
    String termOf(Change change) {
        return termOf((secondOf(change) - start) / step);
    }

    private String termOf(long bar) {
        return "time:" + local(start + bar * step).replace(' ', 'T');
    }

    private String local(long second) {
        return times.local(TrailTime.of(Instant.ofEpochSecond(second)))
                .substring(0, step < 60 ? "2000-01-01 00:00:00".length() : "2000-01-01 00:00".length());
    }

    /** For the template. Null where everything is in one bar, which shows nothing. */
    @Nullable
    Map<String, @Nullable Object> model() {
        if (bars < 2) {
            return null;
        }
        List<Map<String, @Nullable Object>> lanes = incidents.stream()
                .filter(incident -> incident.members().stream().anyMatch(each -> each.change() != null))
                .limit(MOST_LANES)
                .map(this::lane)
                .toList();
        List<Map<String, @Nullable Object>> ticks = new ArrayList<>();
        long apart = roundAbove((bars * step + MOST_TICKS - 1) / MOST_TICKS);
        for (long second = start + Math.floorMod(-(start + offset), apart);
                second < start + bars * step;
                second += apart) {
            String[] parts = local(second).split(" ", -1);
            ticks.add(Json.object("left", percent(second), "date", parts[0], "time", parts[1]));
        }
        return Json.object(
                "lanes",
                lanes,
                "ticks",
                ticks,
                "from",
                local(start),
                "to",
                local(start + bars * step),
                "zone",
                times.zone().equals(ZoneOffset.UTC) ? "UTC" : times.zone().getId(),
                "step",
                DurationFormatUtils.formatDurationWords(step * 1000, true, true),
                "omitted",
                incidents.size() > lanes.size());
    }

    private Map<String, @Nullable Object> lane(IncidentText incident) {
        Map<Long, Long> counts = incident.members().stream()
                .map(Explanation::change)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(
                        change -> (secondOf(change) - start) / step, TreeMap::new, Collectors.counting()));
        long most = counts.values().stream().mapToLong(Long::longValue).max().orElse(0);
        List<Map<String, @Nullable Object>> drawn = new ArrayList<>();
        counts.forEach((bar, count) -> drawn.add(Json.object(
                "left",
                percent(start + bar * step),
                "width",
                percent(start + step),
                "height",
                Math.max(6, 100 * count / most),
                "title",
                Printable.count(count, "exception") + " from " + local(start + bar * step),
                "link",
                HtmlReport.filterLink("incident:" + incident.number(), termOf(bar)))));
        List<Change> cause = causeOf(incident);
        return Json.object(
                "number",
                incident.number(),
                "kind",
                incident.cause().kind(),
                "most",
                most,
                "bars",
                drawn,
                "cause",
                cause.isEmpty()
                        ? null
                        : Json.object(
                                "left",
                                percent(secondOf(cause.get(0))),
                                "width",
                                percent(start + Math.max(0, secondOf(cause.get(1)) - secondOf(cause.get(0))))));
    }

    private double percent(long second) {
        return Math.round(10_000.0 * (second - start) / (bars * step)) / 100.0;
    }
}
