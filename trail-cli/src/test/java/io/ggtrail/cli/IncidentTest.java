package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.testdata.simulation.Weekend;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds incidents against a simulated weekend. -Dggtrail.weekends=N runs more seeds. */
class IncidentTest {

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("ggtrail.weekends", 25));
    }

    private Cli explain(String options) {
        return Cli.run("explain", folder.resolve("exceptions.csv"), "--trail", folder.resolve("rt"), options);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nearlyEveryExceptionIsOfTheRightKindAndEveryStretchWasStaged(int seed) throws IOException {
        Weekend weekend = new Weekend(seed, 3000 + 1500 * (seed % 3), folder);
        JsonNode incidents = explain("--summary --format json").json().get(0).get("incidents");

        List<Integer> numbers = new ArrayList<>();
        List<String> wrong = new ArrayList<>();
        for (JsonNode incident : incidents) {
            String kind = incident.get("kind").asText();
            for (JsonNode number : incident.get("exceptions")) {
                numbers.add(number.asInt());
                Weekend.Mishap cause =
                        weekend.failures().get(number.asInt() - 1).cause();
                if (!cause.kind.equals(kind)) {
                    wrong.add(cause + " as " + kind);
                }
            }
            if (kind.endsWith("-range")) {
                Position from = Position.parse(incident.get("from").asText());
                Position to = Position.parse(incident.get("to").asText());
                assertThat(weekend.stretches())
                        .as("%s from %s to %s; %s", kind, from, to, weekend)
                        .anySatisfy((mishap, staged) -> {
                            assertThat(mishap.kind).isEqualTo(kind);
                            assertThat(List.of(staged.first(), from, to, staged.last()))
                                    .isSorted();
                        });
            }
        }
        assertThat(numbers).hasSameSizeAs(weekend.failures()).doesNotHaveDuplicates();
        assertThat(wrong.size())
                .as(
                        "%s: %s",
                        weekend, wrong.stream().collect(Collectors.groupingBy(each -> each, Collectors.counting())))
                .isLessThanOrEqualTo(numbers.size() / 20);
    }

    @Test
    void adviceStandsOnceAndACascadeIsALine() throws IOException {
        Weekend weekend = new Weekend(1, 3000, folder);
        List<JsonNode> exceptions = explain("--format json").json();
        long followers = exceptions.stream()
                .filter(each -> each.get("finding").asText().matches("cascade|repeat"))
                .count();
        long incidents = exceptions.stream()
                .map(each -> each.get("incident").asInt())
                .distinct()
                .count();
        List<String> lines = explain("--format text").out().lines().toList();

        assertThat(followers).isPositive();
        assertThat(lines).filteredOn(line -> line.startsWith("Then: ")).hasSize((int) followers);
        assertThat(lines)
                .filteredOn(line -> line.startsWith("Finding: "))
                .hasSize(weekend.failures().size() - (int) followers);
        assertThat(lines)
                .filteredOn(line -> line.startsWith("Next: "))
                .hasSizeBetween((int) incidents, 3 * (int) incidents);
        assertThat(lines).noneMatch(line -> line.contains("conflict resolution"));
    }

    @Test
    void theSummaryFitsAScreenAndSaysFirstThatItIsIncomplete() {
        Staging staging = new Staging(folder);
        for (int table = 0; table < 200; table++) {
            staging.fail(20_000 + table, Edit.insert(staging.writer.table("S.T" + table, Cli.ID), "ID=1"));
        }
        staging.writer.writeBytes(new byte[40]);
        staging.commit(Edit.insert(staging.writer.table("S.U", Cli.ID), "ID=1"));

        assertThat(staging.run("explain", "--summary").out())
                .startsWith("Incomplete: ")
                .contains("smaller incidents")
                .matches(text -> text.lines().count() <= 60);
    }

    /** The inserts of a range of keys in one table lie together in the trail, as a skipped stretch's do. */
    @Test
    void aPurgeOfConsecutiveKeysIsNoSkip() {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID, Cli.text("A"));
        IntStream.range(0, 200).forEach(id -> staging.commit(Edit.insert(table, "ID=" + id + "|A=a")));
        IntStream.range(0, 200)
                .filter(id -> id % 3 == 0)
                .forEach(id -> staging.commit(Edit.update(table, "ID=" + id + "|A=a", "ID=" + id + "|A=a")));
        for (int step = 0; step < 200; step++) {
            int id = step * 7 % 200;
            Edit update = Edit.update(table, "ID=" + id + "|A=a", "ID=" + id + "|A=b");
            Position unused = id >= 50 && id < 120 ? staging.fail(1403, update) : staging.commit(update);
        }

        assertThat(staging.run("explain", "--summary --format json")
                        .json()
                        .get(0)
                        .get("incidents")
                        .findValuesAsText("kind"))
                .containsExactly("rows-removed");
    }

    @Test
    void aWriterThatTakesEveryNewKeyOfTwoTablesIsNoReplay() {
        Staging staging = new Staging(folder);
        List<Table> tables = List.of(staging.writer.table("S.A", Cli.ID), staging.writer.table("S.B", Cli.ID));
        for (int id = 0; id < 300; id++) {
            Edit edit = id % 5 == 0
                    ? Edit.delete(tables.get(id % 2), "ID=-" + id)
                    : Edit.insert(tables.get(id % 2), "ID=" + id);
            Position unused = id > 100 && id < 200 && id % 5 != 0 ? staging.fail(1, edit) : staging.commit(edit);
        }

        assertThat(staging.run("explain", "--summary --format json")
                        .json()
                        .get(0)
                        .get("incidents")
                        .findValuesAsText("kind"))
                .containsExactly("rows-added");
    }

    @Test
    void aSteadyLossOfRowsNamesNoMoment() {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID);
        for (int hour = 0; hour < 12; hour++) {
            List<String> keys = IntStream.range(4 * hour, 4 * hour + 4)
                    .mapToObj(id -> "ID=" + id)
                    .toList();
            keys.forEach(key -> staging.commit(Edit.update(table, key, key)));
            keys.forEach(key -> staging.fail(1403, Edit.delete(table, key)));
        }

        assertThat(staging.run("explain", "--summary").out())
                .contains("48 exceptions in 1 incident", "at many different times");
    }

    @Test
    void twoSkipsWithLittleBetweenThemAreBothFound() {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID);
        IntPredicate skipped = id -> (id >= 50 && id < 100) || (id >= 108 && id < 120);
        IntStream.range(0, 200).forEach(id -> staging.commit(Edit.insert(table, "ID=" + id)));
        for (int step = 0; step < 200; step++) {
            int id = (55 + step * 7) % 200;
            Position unused = skipped.test(id)
                    ? staging.fail(1403, Edit.delete(table, "ID=" + id))
                    : staging.commit(Edit.delete(table, "ID=" + id));
        }

        assertThat(staging.run("explain", "--summary --format json")
                        .json()
                        .get(0)
                        .get("incidents")
                        .findValuesAsText("kind"))
                .containsExactly("skipped-range", "skipped-range");
    }

    @Test
    void theRowsOfOneTransactionProveNeitherASkipNorARemoval() {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID);
        staging.commit(IntStream.range(0, 30)
                .mapToObj(id -> Edit.insert(table, "ID=" + id))
                .toArray(Edit[]::new));
        IntStream.range(0, 30).forEach(id -> staging.fail(1403, Edit.delete(table, "ID=" + id)));

        assertThat(staging.run("explain", "--summary --format json")
                        .json()
                        .get(0)
                        .get("incidents")
                        .findValuesAsText("kind"))
                .containsExactly("lost-on-target");
    }
}
