package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.testdata.simulation.Commit;
import io.ggtrail.testdata.simulation.Delivery;
import io.ggtrail.testdata.simulation.Event;
import io.ggtrail.testdata.simulation.Logged;
import io.ggtrail.testdata.simulation.Replicat;
import io.ggtrail.testdata.simulation.SourceRow;
import io.ggtrail.testdata.simulation.Staged;
import io.ggtrail.testdata.simulation.Target;
import io.ggtrail.testdata.simulation.Truth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Holds ggtrail's values, findings and SQL against a simulated source and target. */
class SimulationTest extends Simulated {
    /** Without these, a script has no excuse to leave anything out. */
    private static final Set<Staged> OBSTACLES = EnumSet.of(
            Staged.PARTITIONS, Staged.SECOND_CONTAINER, Staged.KEY_SWAPS, Staged.NO_ROWIDS, Staged.TRUNCATES);

    private Cli explain(List<Logged> failures, Object... options) {
        return Cli.typing(
                Logged.csv(failures),
                Stream.concat(
                                Stream.of(
                                        "explain",
                                        "--format json --instantiation " + simulation.loadCsn(),
                                        "--trail",
                                        simulation.trail()),
                                Stream.of(options))
                        .toArray());
    }

    private Cli script(String format, Object... options) {
        return Cli.run(Stream.concat(
                        Stream.of("scan", simulation.trail(), "--table PDB1.*.* --format " + format),
                        Stream.of(options))
                .toArray());
    }

    private static List<String> text(List<SourceRow> rows) {
        return rows.stream().map(SourceRow::toString).sorted().toList();
    }

    @Property
    void everyValueFilledFromHistoryIsTheSources(@ForAll("seeds") int seed) throws IOException {
        simulate(seed, Staged.allBut());
        Map<String, SourceRow> truths = new HashMap<>();
        List<Object> command = new ArrayList<>(List.of("show", simulation.trail(), "--history --format json"));
        for (Delivery delivery : simulation.deliveries()) {
            for (Delivery.Sent sent : delivery.changes()) {
                if (sent.event() instanceof Event.RowChange change && simulation.isAtHand(sent)) {
                    truths.put(sent.position().toString(), change.row());
                    command.add("--at " + sent.position());
                }
            }
        }
        List<JsonNode> shown = Cli.run(command.toArray()).json();
        assertThat(shown).hasSameSizeAs(truths.keySet());
        for (JsonNode change : shown) {
            String position = change.get("seqno") + ":" + change.get("rba");
            if (!change.has("error")) {
                assertValuesAreOf(truths.get(position), change.get("row"), position);
                Statistics.collect(
                        change.get("origin").toString().contains(":\"" + change.get("seqno") + ":")
                                ? "filled"
                                : "whole or unknown");
            }
        }
        Statistics.coverage(coverage -> coverage.check("filled").percentage(share -> share > 1));
    }

    @Property
    void everyFindingIsTrueOrInconclusive(@ForAll("seeds") int seed) throws IOException, SQLException {
        simulate(seed, Staged.allBut());
        try (Replicat replicat = simulation.replicat()) {
            List<Logged> logged = replicat.runLogging(Integer.MAX_VALUE);
            List<JsonNode> explained = explain(logged).json();
            assertThat(explained).hasSameSizeAs(logged);
            Truth truth = new Truth(simulation, logged);
            boolean nothingHidden = !simulation.stagesAny(Staged.losses())
                    && !simulation.stagesAny(EnumSet.of(Staged.PARTITIONS, Staged.SECOND_CONTAINER, Staged.NO_ROWIDS));
            for (int index = 0; index < logged.size(); index++) {
                Logged failure = logged.get(index);
                String finding = explained.get(index).get("finding").asText();
                Set<String> right = new HashSet<>(truth.findings(index));
                if (!nothingHidden || !failure.change().table().hasKey()) {
                    right.add("inconclusive");
                }
                if (simulation.stages(Staged.DAMAGE) && !simulation.isAtHand(failure.sent())) {
                    right.add("damaged-trail");
                }

                assertThat(finding)
                        .as(
                                "%s, %s: %s",
                                failure.sent(), simulation, explained.get(index).get("explanation"))
                        .isIn(right);
                Statistics.collect(finding);
            }
        }
        Statistics.coverage(coverage -> Stream.of(
                        "repeat",
                        "before-instantiation",
                        "definition-mismatch",
                        "damaged-trail",
                        "transient-duplicate",
                        "unique-conflict",
                        "replayed",
                        "inconclusive",
                        "cascade",
                        "missed-by-load",
                        "lost-on-target",
                        "removed-at-source",
                        "never-delivered",
                        "inserted-twice",
                        "already-on-target")
                .forEach(finding -> coverage.check(finding).count(count -> count > 0)));
    }

    @Property
    void redoGivesTheSourcesState(@ForAll("seeds") int seed) throws IOException, SQLException {
        simulate(
                seed,
                withoutLosses(Staged.UNCAPTURED_WORK, Staged.BARE_IMAGES, Staged.PARTITIONS, Staged.SECOND_CONTAINER));
        Cli redo = script("sql");
        assertThat(redo.status() == 0 || simulation.stagesAny(OBSTACLES))
                .as("%s: %s", simulation, redo.err())
                .isTrue();
        Statistics.collect(redo.status());
        if (redo.status() == 0) {
            try (Target target = Target.holding(simulation.initialRows())) {
                target.runScript(redo.out());
                assertThat(text(target.rows())).as("%s", simulation).isEqualTo(text(simulation.finalRows()));
            }
        }
        Statistics.coverage(coverage -> coverage.check(0).percentage(share -> share > 15));
    }

    @Property
    void redoFromBareImagesGivesTheStateOfTablesWithKeys(@ForAll("seeds") int seed) throws IOException, SQLException {
        Set<Staged> allowed = withoutLosses(Staged.UNCAPTURED_WORK);
        allowed.removeAll(OBSTACLES);
        simulate(seed, allowed);
        Cli redo = script("sql");
        assertThat(redo.status()).as("%s: %s", simulation, redo.err()).isZero();
        try (Target target = Target.holding(simulation.initialRows())) {
            target.runScript(redo.out());
            assertThat(text(keyed(target.rows()))).as("%s", simulation).isEqualTo(text(keyed(simulation.finalRows())));
        }
    }

    private static List<SourceRow> keyed(List<SourceRow> rows) {
        return rows.stream().filter(row -> row.table().hasKey()).toList();
    }

    @Property
    void noScriptRunsHalfATransactionOrOneTwice(@ForAll("seeds") int seed) throws IOException {
        simulate(seed, Staged.allBut());
        for (String format : List.of("sql", "undo-sql")) {
            Set<String> run = Pattern.compile("(?m)^-- (\\d+:\\d+) .*\n(?!--|COMMIT)")
                    .matcher(script(format).out())
                    .results()
                    .map(heading -> heading.group(1))
                    .collect(Collectors.toSet());
            Set<Integer> transactions = new HashSet<>();
            for (Delivery delivery : simulation.deliveries()) {
                if (delivery.changes().stream()
                        .anyMatch(sent -> run.contains(sent.position().toString()))) {
                    assertThat(delivery)
                            .as("%s, %s", format, simulation)
                            .matches(whole -> !whole.abandoned()
                                    && whole.changes().stream().allMatch(simulation::isAtHand))
                            .matches(once -> transactions.add(once.commit().number()));
                }
            }
        }
    }

    @Property
    void undoGivesTheEarlierState(@ForAll("seeds") int seed) throws IOException, SQLException {
        Set<Staged> allowed = withoutLosses(Staged.UNCAPTURED_WORK);
        allowed.removeIf(what -> seed % 2 == 0 && (OBSTACLES.contains(what) || what == Staged.BARE_IMAGES));
        simulate(seed, allowed);
        long csn = simulation.commits().get(15 + seed % 20).csn();
        Commit first = simulation.commits().stream()
                .filter(commit -> commit.csn() >= csn)
                .findFirst()
                .orElseThrow();
        Cli undo = script("undo-sql", "--after-csn " + (csn - 1));
        assertThat(undo.status() == 0 || simulation.stagesAny(OBSTACLES) || simulation.stages(Staged.BARE_IMAGES))
                .as("%s: %s", simulation, undo.err())
                .isTrue();
        try (Target target = Target.holding(simulation.finalRows())) {
            target.runScript(undo.out());
            if (undo.status() == 0) {
                assertThat(text(target.rows())).as("%s", simulation).isEqualTo(text(simulation.rowsBefore(first)));
            }
        }
        Statistics.collect(undo.status());
        Statistics.coverage(coverage -> coverage.check(0).percentage(share -> share > 10));
    }

    @Property
    void undoOfOneTransactionLeavesLaterWorkAlone(@ForAll("seeds") int seed) throws IOException, SQLException {
        simulate(seed, withoutLosses(Staged.UNCAPTURED_WORK));
        Commit undone = simulation.commits().get(20 + seed % 20);
        List<Event> later = simulation.commits().stream()
                .skip(undone.number() + 1L)
                .flatMap(commit -> commit.events().stream())
                .toList();
        Cli undo = script("undo-sql", "--xid " + undone.xid());
        try (Target target = Target.holding(simulation.finalRows())) {
            target.runScript(undo.out());
            List<SourceRow> after = target.rows();
            for (String key : Stream.of(after, simulation.finalRows(), simulation.rowsBefore(undone))
                    .flatMap(List::stream)
                    .map(SourceRow::key)
                    .distinct()
                    .toList()) {
                boolean changedLater = later.stream()
                        .anyMatch(event -> event instanceof Event.RowChange change
                                ? change.touches(key)
                                : event instanceof Event.TableChange table
                                        && table.removed().stream()
                                                .anyMatch(row -> row.key().equals(key)));
                if (changedLater) {
                    assertThat(withKey(after, key))
                            .as("%s", simulation)
                            .isEqualTo(withKey(simulation.finalRows(), key));
                } else if (undo.status() == 0) {
                    assertThat(withKey(after, key))
                            .as("%s", simulation)
                            .isEqualTo(withKey(simulation.rowsBefore(undone), key));
                }
            }
        }
    }

    private static List<String> withKey(List<SourceRow> rows, String key) {
        return text(rows.stream().filter(row -> row.key().equals(key)).toList());
    }

    /** What can go missing on a target, with whatever the source and the trail add to it. */
    private static Set<Staged> missingRows() {
        return withoutLosses(
                Staged.UNCAPTURED_WORK,
                Staged.KEYLESS_TARGET_DELETES,
                Staged.TARGET_INSERTS,
                Staged.SKIPPED_TRANSACTIONS,
                Staged.LATE_LOAD,
                Staged.UNIQUE_INDEX,
                Staged.NARROW_COLUMN);
    }

    /** Runs the repair, and returns whether ggtrail called it complete. */
    private boolean repair(Replicat replicat, List<Logged> failures) throws IOException, SQLException {
        Path file = folder.resolve("repair.sql");
        Cli cli = explain(failures, "--force --applied-through " + replicat.checkpoint(), "--repair-sql", file);
        List<String> before = text(replicat.target().rows());
        replicat.target().runScript(Files.readString(file) + "COMMIT;");
        List<String> added = new ArrayList<>(text(replicat.target().rows()));
        added.removeAll(before);
        assertThat(added)
                .as("%s at %s", simulation, replicat.checkpoint())
                .isSubsetOf(text(replicat.rowsAtCheckpoint()));
        return !cli.err().contains("no statement to run");
    }

    @Property
    void afterEachRepairTheReplicatRunsOnToTheSourcesState(@ForAll("seeds") int seed) throws IOException, SQLException {
        simulate(seed, missingRows());
        try (Replicat replicat = simulation.replicat()) {
            Set<List<Position>> abends = new HashSet<>();
            for (Logged failure = replicat.runUntilAbend(); failure != null; failure = replicat.runUntilAbend()) {
                Position position = failure.sent().position();
                assertThat(abends.add(List.of(replicat.checkpoint(), position)))
                        .as("%s again, %s", position, simulation)
                        .isTrue();
                if (!repair(replicat, List.of(failure))) {
                    assertThat(simulation.stagesAny(EnumSet.of(Staged.BARE_IMAGES, Staged.NO_ROWIDS)))
                            .as("%s at %s", simulation, position)
                            .isTrue();
                    return;
                }
            }
            Statistics.collect(abends.isEmpty() ? "no abend" : "repaired");
            List<SourceRow> wrong = new ArrayList<>(keyed(simulation.finalRows()));
            List<String> found = text(keyed(replicat.target().rows()));
            assertThat(found).as("%s", simulation).isSubsetOf(text(wrong));
            wrong.removeIf(row -> found.contains(row.toString()));
            // A row that went missing and was never changed again raised no exception.
            assertThat(wrong)
                    .as("%s", simulation)
                    .allMatch(row -> replicat.keysRemoved().contains(row.key()));
        }
        Statistics.coverage(coverage -> coverage.check("repaired").percentage(share -> share > 30));
    }

    @Property
    void aRepairOfLoggedFailuresAddsOnlyRowsOfTheCheckpoint(@ForAll("seeds") int seed)
            throws IOException, SQLException {
        Set<Staged> allowed = missingRows();
        allowed.addAll(EnumSet.of(
                Staged.SKIPPED_TRANSACTIONS,
                Staged.TARGET_INSERTS,
                Staged.KEYLESS_TARGET_DELETES,
                Staged.LOST_TAIL,
                Staged.DAMAGE));
        simulate(seed, allowed);
        try (Replicat replicat = simulation.replicat()) {
            List<Logged> logged =
                    replicat.runLogging(simulation.stagesAny(Staged.losses()) ? Integer.MAX_VALUE : 20 + seed % 30);
            int before = replicat.target().rows().size();
            if (!logged.isEmpty()) {
                repair(replicat, logged);
            }
            Statistics.collect(replicat.target().rows().size() > before);
        }
        Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 20));
    }

    @Property
    void locateGivesFirstCopies(@ForAll("seeds") int seed) throws IOException {
        simulate(seed, withoutLosses());
        List<Delivery> firsts = simulation.deliveries().stream()
                .filter(delivery -> !delivery.copy() && !delivery.abandoned())
                .toList();
        long csn = firsts.get(seed % firsts.size()).commit().csn();
        assertThat(Cli.run("locate", simulation.trail(), "--format json --csn " + csn)
                        .each("/xid"))
                .as("%s", simulation)
                .containsExactly(firsts.stream()
                        .filter(first -> first.commit().csn() == csn)
                        .findFirst()
                        .orElseThrow()
                        .commit()
                        .xid());
        Delivery passed =
                simulation.deliveries().get(seed * 7 % simulation.deliveries().size());
        assertThat(Cli.run(
                                "locate",
                                simulation.trail(),
                                "--format json --after "
                                        + passed.changes().get(0).position())
                        .each("/xid"))
                .as("%s", simulation)
                .isEqualTo(firsts.stream()
                        .filter(first -> first.start().isAfter(passed.start()))
                        .limit(1)
                        .map(first -> first.commit().xid())
                        .toList());
        Cli verify = Cli.run("verify", simulation.trail());
        assertThat(verify.status()).isZero();
        assertThat(verify.out().contains("sent twice"))
                .isEqualTo(simulation.deliveries().stream().anyMatch(Delivery::copy));
    }
}
