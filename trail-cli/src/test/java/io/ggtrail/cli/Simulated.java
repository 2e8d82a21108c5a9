package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.testdata.simulation.Simulation;
import io.ggtrail.testdata.simulation.SourceRow;
import io.ggtrail.testdata.simulation.Staged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.commons.io.file.PathUtils;

/** What the properties over the simulator share. -Dggtrail.seeds=N runs more seeds. */
@PropertyDefaults(tries = Integer.MAX_VALUE, generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
abstract class Simulated {
    /** Seeds that stage something rare enough to have shown a fault. */
    private static final int[] ONCE_WRONG = {262, 361, 1599, 2337, 4367, 4370, 6128};

    Path folder;
    Simulation simulation;

    @Provide
    Arbitrary<Integer> seeds() {
        return Arbitraries.of(IntStream.concat(
                        IntStream.rangeClosed(1, Integer.getInteger("ggtrail.seeds", 150)), IntStream.of(ONCE_WRONG))
                .distinct()
                .boxed()
                .toList());
    }

    @BeforeTry
    void makeAFolder() throws IOException {
        folder = Files.createTempDirectory("simulation");
    }

    @AfterTry
    void removeIt() throws IOException {
        PathUtils.deleteDirectory(folder);
    }

    void simulate(int seed, Set<Staged> allowed) throws IOException {
        simulation = new Simulation(seed, allowed, folder);
    }

    static Set<Staged> withoutLosses(Staged... unwanted) {
        Set<Staged> allowed = Staged.allBut(unwanted);
        allowed.removeAll(Staged.losses());
        return allowed;
    }

    void assertValuesAreOf(SourceRow truth, JsonNode row, Object place) {
        row.properties()
                .forEach(column -> assertThat(column.getValue().textValue())
                        .as("%s at %s, %s", column.getKey(), place, simulation)
                        .isEqualTo(truth.values().get(column.getKey())));
    }

    /** As {@link SourceRow#key} of a line with a table and a key. */
    static String keyOf(JsonNode line) {
        return line.get("table").asText().replaceFirst(".*\\.", "") + " "
                + line.get("key").valueStream().map(JsonNode::textValue).toList();
    }

    static Map<String, SourceRow> byKey(List<SourceRow> rows) {
        return rows.stream().filter(row -> row.table().hasKey()).collect(Collectors.toMap(SourceRow::key, row -> row));
    }
}
