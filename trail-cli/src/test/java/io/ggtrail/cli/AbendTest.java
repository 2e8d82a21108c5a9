package io.ggtrail.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.testdata.simulation.AbendFiles;
import io.ggtrail.testdata.simulation.Event;
import io.ggtrail.testdata.simulation.Logged;
import io.ggtrail.testdata.simulation.Replicat;
import io.ggtrail.testdata.simulation.Simulation;
import io.ggtrail.testdata.simulation.SourceRow;
import io.ggtrail.testdata.simulation.Staged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import net.jqwik.api.statistics.Statistics;
import org.apache.commons.io.file.PathUtils;

/** Follows the printed steps as a DBA would, from each kind of abend to the end of the trail. -Dggtrail.seeds=N runs more. */
@PropertyDefaults(tries = Integer.MAX_VALUE, generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
class AbendTest {

    private static final List<Staged> CAUSES = List.of(
            Staged.TARGET_DELETES,
            Staged.INCOMPLETE_LOAD,
            Staged.UNCAPTURED_WORK,
            Staged.TARGET_INSERTS,
            Staged.KEY_SHIFTS,
            Staged.RESENDS,
            Staged.LATE_LOAD,
            Staged.NARROW_COLUMN,
            Staged.UNIQUE_INDEX);

    private record Printed(String text, List<String> lines) {}

    private Path folder;
    private Simulation simulation;
    private Replicat replicat;

    /** Where HANDLECOLLISIONS is to be taken out again. */
    private Position collisionsEnd;

    private boolean warnedOfKeyChanges;

    @Provide
    Arbitrary<Integer> seeds() {
        return Arbitraries.integers().between(1, 3 * Integer.getInteger("ggtrail.seeds", 120));
    }

    @BeforeTry
    void makeAFolder() throws IOException {
        folder = Files.createTempDirectory("abend");
        collisionsEnd = null;
        warnedOfKeyChanges = false;
    }

    @AfterTry
    void removeIt() throws IOException, SQLException {
        replicat.close();
        PathUtils.deleteDirectory(folder);
    }

    @Property
    void theStepsLeadToATargetThatEqualsTheSource(@ForAll("seeds") int seed) throws IOException, SQLException {
        simulation = new Simulation(
                seed,
                EnumSet.of(CAUSES.get(seed % CAUSES.size()), Staged.ROW_MOVES, Staged.SHARED_CSNS, Staged.RESTARTS),
                folder);
        replicat = simulation.replicat();
        replicat.parameters().clear();
        int abends = 0;
        for (Logged failure = run(); failure != null; failure = run()) {
            assertThat(++abends).as("%s, %s", failure.sent(), simulation).isLessThan(60);
            String printed = explain(new AbendFiles(failure, replicat.checkpoint()), seed + abends);
            Statistics.collect(printed.replaceFirst("(?s).*?Finding: +([a-z-]+).*", "$1"));
            if (printed.contains("by hand")) {
                assertThat(failure.change().table().hasKey())
                        .as("%s: %s", simulation, printed)
                        .isFalse();
                return;
            }
            follow(stepsIn(printed));
            for (SourceRow row : Stream.of(
                            failure.change().before(), failure.change().after())
                    .filter(Objects::nonNull)
                    .toList()) {
                replicat.keysRemoved().remove(row.key());
                replicat.keysAdded().remove(row.key());
            }
        }
        assertThat(vouchedFor(replicat.target().rows()))
                .as("%s", simulation)
                .isEqualTo(vouchedFor(simulation.finalRows()));
        Statistics.coverage(coverage -> Stream.of(
                        "lost-on-target",
                        "never-delivered",
                        "removed-at-source",
                        "already-on-target",
                        "inserted-twice",
                        "transient-duplicate",
                        "replayed",
                        "before-instantiation",
                        "definition-mismatch",
                        "unique-conflict")
                .forEach(finding -> coverage.check(finding).count(count -> count > 0)));
    }

    private Logged run() throws SQLException {
        Logged failure = collisionsEnd == null ? null : replicat.runUntilAbend(collisionsEnd);
        collisionsEnd = null;
        replicat.parameters().remove("HANDLECOLLISIONS");
        return failure != null ? failure : replicat.runUntilAbend();
    }

    /** All but the rows that another writer touched and that raised no error, and those that the steps warned of. */
    private List<String> vouchedFor(List<SourceRow> rows) {
        List<Event.RowChange> keyChanges = simulation.commits().stream()
                .flatMap(commit -> commit.events().stream())
                .flatMap(event -> event instanceof Event.RowChange change && change.changesKey()
                        ? Stream.of(change)
                        : Stream.empty())
                .toList();
        boolean copiesApplied = simulation.stages(Staged.RESENDS) || simulation.stages(Staged.LATE_LOAD);
        return rows.stream()
                .filter(row -> !replicat.keysRemoved().contains(row.key())
                        && !replicat.keysAdded().contains(row.key()))
                .filter(row -> row.table().hasKey()
                        ? !warnedOfKeyChanges || keyChanges.stream().noneMatch(change -> change.touches(row.key()))
                        : !copiesApplied)
                // Of equal rows without a key, a Replicat changes any one.
                .map(row -> row.table().hasKey() ? row.toString() : row.key())
                .sorted()
                .toList();
    }

    /** Starts from one of the sets of files that people bring, and adds what the first step asks for. */
    private String explain(AbendFiles abend, int form) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("REP1.rpt", form % 4 == 0 ? abend.integratedReport() : abend.report());
        if (form % 4 > 1) {
            files.put("REP1.dsc", abend.discards());
        }
        if (form % 8 > 5) {
            files.put("info.txt", abend.info());
        }
        String printed = explain(files, form);
        if (stepsIn(printed).get(0).lines.contains("INFO REPLICAT REP1")) {
            files.putAll(Map.of("REP1.dsc", abend.discards(), "info.txt", abend.info()));
            printed = explain(files, form);
        }
        assertThat(printed)
                .as("%s", simulation)
                .containsPattern("Position: (verified|relocated) at "
                        + abend.failure().sent().position() + "\\b")
                .doesNotContain("Exception 2");
        return printed;
    }

    private String explain(Map<String, String> files, int form) throws IOException {
        List<Object> command = new ArrayList<>(List.of("explain"));
        for (Map.Entry<String, String> file : files.entrySet()) {
            command.add(Files.writeString(
                    folder.resolve(file.getKey()), MessagesTest.wrap(file.getValue(), 30 + form * 7 % 150)));
        }
        Collections.addAll(command, "--instantiation " + simulation.loadCsn(), "--trail", simulation.trail());
        return Cli.run(command.toArray()).out();
    }

    private static List<Printed> stepsIn(String printed) {
        assertThat(printed).contains("running again:");
        return Stream.of(printed.substring(printed.indexOf("running again:")).split("\n\\d\\. "))
                .skip(1)
                .map(step -> new Printed(
                        step.lines()
                                .filter(line -> !line.startsWith(" ".repeat(7)))
                                .map(String::strip)
                                .collect(joining(" ")),
                        step.lines()
                                .filter(line -> line.startsWith(" ".repeat(7)))
                                .map(String::strip)
                                .toList()))
                .toList();
    }

    private void follow(List<Printed> steps) throws SQLException {
        for (Printed step : steps) {
            boolean ifNothingApplied = step.text.contains("applied nothing since the load");
            if (step.text.startsWith("Only as a last resort") || (ifNothingApplied && replicat.appliedAny())) {
                continue;
            }
            String sql = String.join("\n", step.lines);
            warnedOfKeyChanges |= step.text.contains("can get such rows wrong");
            if (step.text.contains("another unique index")
                    && (sql.isEmpty() || replicat.target().query(sql).isEmpty())) {
                replicat.target().execute("DROP INDEX APP.EMAILS");
            } else if (sql.endsWith(";")) {
                runRepair(sql);
            } else {
                step.lines.forEach(line -> type(line, step.text));
            }
            if (ifNothingApplied) {
                return;
            }
        }
    }

    /** A row that the target's own rules kept out of the load cannot be put back until those are mended. */
    private void runRepair(String sql) throws SQLException {
        try {
            replicat.target().runScript(sql);
        } catch (SQLException refused) {
            assertThat(simulation.stagesAny(EnumSet.of(Staged.NARROW_COLUMN, Staged.UNIQUE_INDEX)))
                    .as("%s", refused)
                    .isTrue();
            replicat.target()
                    .runScript("DROP INDEX IF EXISTS APP.EMAILS; ALTER TABLE APP.LINES MODIFY (ITEM VARCHAR2(100));"
                            + sql);
        }
    }

    private void type(String line, String text) {
        if (line.endsWith("NOHANDLECOLLISIONS")) {
            collisionsEnd = text.contains("end of this trail")
                    ? Position.END
                    : Position.parse(text.replaceFirst(".* at (\\d+:\\d+) .*", "$1"));
        } else if (line.contains(" REPLICAT REP1")) {
            replicat.command(line);
        } else {
            replicat.parameters().add(line);
        }
    }
}
