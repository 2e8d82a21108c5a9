package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.testdata.simulation.Commit;
import io.ggtrail.testdata.simulation.Delivery;
import io.ggtrail.testdata.simulation.Event;
import io.ggtrail.testdata.simulation.Replicat;
import io.ggtrail.testdata.simulation.SourceRow;
import io.ggtrail.testdata.simulation.SourceTable;
import io.ggtrail.testdata.simulation.Staged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Holds history, diff, locate and compare against a simulated source, its pumps and its target. */
class PastSimulationTest extends Simulated {
    private static final String KEYED = "--table PDB1.APP.CUSTOMERS --table PDB1.APP.LINES";

    /** Without these, the trail has no excuse for not knowing whether a row was there. */
    private static final Set<Staged> OBSCURING = EnumSet.of(
            Staged.TRUNCATES,
            Staged.PARTITIONS,
            Staged.SECOND_CONTAINER,
            Staged.KEY_SWAPS,
            Staged.NO_ROWIDS,
            Staged.LOST_TAIL,
            Staged.MISSING_FILE,
            Staged.DAMAGE,
            Staged.PURGE);

    @Property
    void rowsAsOfAMomentAreTheSources(@ForAll("seeds") int seed) throws IOException {
        Set<Staged> allowed = Staged.allBut(Staged.UNCAPTURED_WORK);
        allowed.removeIf(what -> seed % 3 == 0 && OBSCURING.contains(what));
        simulate(seed, allowed);
        Random random = new Random(seed);
        for (int round = 0; round < 4; round++) {
            Commit at =
                    simulation.commits().get(random.nextInt(simulation.commits().size()));
            boolean byTime = round % 2 == 0;
            Commit last = simulation.commits().stream()
                    .filter(commit -> byTime ? !commit.time().isAfter(at.time()) : commit.csn() <= at.csn())
                    .reduce((first, later) -> later)
                    .orElseThrow();
            String moment = byTime ? "--as-of " + at.time() : "--as-of-csn " + at.csn();
            Cli all = Cli.run("history", simulation.trail(), KEYED, moment, "--format json");
            all.json().forEach(line -> assertIsOf(byKey(last.rows()).get(keyOf(line)), line, moment));
            if (!simulation.stagesAny(OBSCURING)) {
                assertThat(all.status()).as("%s: %s", simulation, all.err()).isZero();
                assertThat(all.json().stream().map(Simulated::keyOf))
                        .containsExactlyInAnyOrderElementsOf(keysTouched(simulation.commits()));
            }
            all.json().stream()
                    .filter(line -> keyOf(line).startsWith("CUSTOMERS"))
                    .skip(round)
                    .findFirst()
                    .ifPresent(line -> assertThat(Cli.run(
                                            "history",
                                            simulation.trail(),
                                            "--table PDB1.APP.CUSTOMERS --key ID="
                                                    + line.at("/key/ID").asText(),
                                            moment,
                                            "--format json")
                                    .json())
                            .as("%s", simulation)
                            .containsExactly(line));
        }
        Statistics.coverage(coverage -> {
            coverage.check("unknown").percentage(share -> share < 25);
            coverage.check("whole").percentage(share -> share > 20);
        });
    }

    private void assertIsOf(SourceRow truth, JsonNode line, String moment) {
        JsonNode exists = line.get("exists");
        Statistics.collect(
                exists.isNull()
                        ? "unknown"
                        : !exists.asBoolean() ? "absent" : line.get("missing").isEmpty() ? "whole" : "in part");
        if (!exists.isNull()) {
            assertThat(exists.asBoolean())
                    .as("%s %s, %s", line, moment, simulation)
                    .isEqualTo(truth != null);
        }
        if (exists.asBoolean()) {
            assertValuesAreOf(truth, line.get("row"), line + moment);
            assertThat(line.get("missing").isEmpty()
                            || simulation.stages(Staged.BARE_IMAGES)
                            || simulation.stagesAny(OBSCURING))
                    .as("%s, %s", line, simulation)
                    .isTrue();
        }
    }

    private static Set<String> keysTouched(List<Commit> commits) {
        return commits.stream()
                .flatMap(commit -> commit.events().stream())
                .flatMap(event -> event instanceof Event.RowChange change
                                && change.table().hasKey()
                        ? Stream.of(change.before(), change.after())
                        : Stream.empty())
                .filter(Objects::nonNull)
                .map(SourceRow::key)
                .collect(Collectors.toSet());
    }

    @Property
    void aKeysHistoryIsThatOfTheRowsThatHadIt(@ForAll("seeds") int seed) throws IOException {
        Set<Staged> allowed = Staged.allBut(Staged.UNCAPTURED_WORK);
        allowed.removeAll(OBSCURING);
        simulate(seed, allowed);
        String key = "CUSTOMERS [" + (1 + seed % 12) + "]";
        List<Delivery.Sent> sent = simulation.deliveries().stream()
                .filter(delivery -> !delivery.abandoned() && !delivery.copy())
                .flatMap(delivery -> delivery.changes().stream())
                .filter(each -> each.event() instanceof Event.RowChange)
                .toList();
        Function<Delivery.Sent, Event.RowChange> change = each -> (Event.RowChange) each.event();
        Set<Long> rows = sent.stream()
                .map(change)
                .filter(each -> each.touches(key))
                .map(each -> each.row().identity())
                .collect(Collectors.toSet());
        List<Delivery.Sent> own = sent.stream()
                .filter(each -> rows.contains(change.apply(each).row().identity()))
                .toList();

        List<JsonNode> versions = Cli.run(
                        "history", simulation.trail(), "--table CUSTOMERS --format json --key ID=" + (1 + seed % 12))
                .json();

        assertThat(versions.stream().map(line -> line.get("seqno") + ":" + line.get("rba")))
                .as("%s", simulation)
                .containsExactlyElementsOf(
                        own.stream().map(each -> each.position().toString()).toList());
        for (int index = 0; index < own.size(); index++) {
            assertValuesAreOf(
                    change.apply(own.get(index)).row(),
                    versions.get(index).get("row"),
                    own.get(index).position());
        }
    }

    @Property
    void diffFindsJustTheStagedFaults(@ForAll("seeds") int seed) throws IOException {
        simulate(
                seed,
                withoutLosses(Staged.UNCAPTURED_WORK, Staged.SECOND_CONTAINER, Staged.TRUNCATES, Staged.PARTITIONS));
        Random random = new Random(seed);
        List<Commit> commits = simulation.commits();
        boolean filters = seed % 4 == 0;
        int first = random.nextInt(4);
        int last = commits.size() - 1 - random.nextInt(4);
        List<Commit> original = new ArrayList<>(commits);
        List<Commit> pumped = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        for (Commit commit : commits.subList(first, last + 1)) {
            List<Event> events = commit.events().stream()
                    .filter(event -> !filters || event.table() != SourceTable.VISITS)
                    .toList();
            int fault = pumped.isEmpty() || commit.number() > last - 8 ? -1 : random.nextInt(16);
            if (events.isEmpty()) {
                continue;
            } else if (fault == 0) {
                faults.add("missing " + commit.xid());
                continue;
            } else if (fault == 1 && events.size() > 1) {
                faults.add("altered " + commit.xid());
                events = events.subList(1, events.size());
            } else if (fault == 2 && commit.number() > 4) {
                faults.add("extra " + commit.xid());
                original.remove(commit);
            }
            Commit sent = new Commit(commit.number(), commit.csn(), commit.time(), events, true, commit.rows());
            pumped.add(sent);
            if (fault == 3) {
                faults.add("repeated " + commit.xid());
                pumped.add(sent);
            }
        }
        simulation.pump(original, folder.resolve("aa"));
        simulation.pump(pumped, folder.resolve("bb"));

        Cli diff = Cli.run("diff", folder.resolve("aa"), folder.resolve("bb"), "--format json");

        assertThat(diff.json().stream()
                        .filter(line -> line.has("xid"))
                        .map(line -> line.get("kind").asText() + " "
                                + line.get("xid").asText()))
                .as("%s", simulation)
                .containsExactlyInAnyOrderElementsOf(faults);
        assertThat(diff.each("/table").stream().filter(table -> !table.isEmpty()))
                .isEqualTo(filters ? List.of("PDB1.APP.VISITS") : List.of());
        assertThat(diff.status()).as(diff.err()).isEqualTo(faults.isEmpty() && !filters ? 0 : 1);
    }

    @Property
    void aFaithfulPumpDiffersOnlyByWhatItSentAgain(@ForAll("seeds") int seed) throws IOException {
        simulate(seed, withoutLosses());
        Cli diff = Cli.run("diff", folder.resolve("ea"), simulation.trail(), "--format json");
        assertThat(diff.each("/kind"))
                .as("%s", simulation)
                .allMatch(kind -> kind.equals("repeated") && simulation.stages(Staged.RESENDS));
        assertThat(diff.status()).isEqualTo(diff.out().isEmpty() ? 0 : 1);
    }

    @Property
    void aCheckpointIsCarriedToTheFirstTransactionThatIsNotApplied(@ForAll("seeds") int seed) throws IOException {
        simulate(seed, withoutLosses());
        List<Delivery> old = simulation.deliveries();
        int next = 1 + new Random(seed).nextInt(old.size() - 1);
        Set<Integer> applied = old.subList(0, next).stream()
                .filter(each -> !each.abandoned())
                .map(each -> each.commit().number())
                .collect(Collectors.toSet());
        List<Delivery> rebuilt = simulation.pump(
                simulation.commits().stream().filter(Commit::captured).toList(), folder.resolve("nw"));
        String checkpoint = "--format json --checkpoint " + old.get(next).start();

        Cli carried = Cli.run("locate", folder.resolve("nw"), checkpoint, "--checkpoint-trail", simulation.trail());
        Cli own = Cli.run("locate", simulation.trail(), checkpoint);

        assertGoesOnWith(rebuilt, applied, carried);
        assertGoesOnWith(old, applied, own);
    }

    private void assertGoesOnWith(List<Delivery> deliveries, Set<Integer> applied, Cli answer) {
        List<String> expected = deliveries.stream()
                .filter(each ->
                        !each.abandoned() && !applied.contains(each.commit().number()))
                .limit(1)
                .map(each -> each.commit().xid())
                .toList();
        assertThat(answer.each("/xid")).as("%s: %s", simulation, answer.err()).isEqualTo(expected);
        assertThat(answer.status()).as("%s: %s", simulation, answer.err()).isEqualTo(expected.isEmpty() ? 1 : 0);
    }

    @Property
    void compareFindsJustTheWrongRowsAndItsRepairLeavesNone(@ForAll("seeds") int seed)
            throws IOException, SQLException {
        Set<Staged> allowed =
                Staged.allBut(Staged.UNCAPTURED_WORK, Staged.NARROW_COLUMN, Staged.UNIQUE_INDEX, Staged.LATE_LOAD);
        allowed.removeIf(what -> Staged.losses().contains(what)
                || (seed % 2 == 0 && (OBSCURING.contains(what) || what == Staged.BARE_IMAGES)));
        simulate(seed, allowed);
        try (Replicat replicat = simulation.replicat()) {
            replicat.runLogging(seed % 4 < 2 ? Integer.MAX_VALUE : 25);
            Map<String, SourceRow> source = byKey(replicat.rowsAtCheckpoint());
            Set<String> wrong = wrongKeys(source, replicat);
            Path script = folder.resolve("fix.sql");
            Object[] command = {
                "compare",
                simulation.trail(),
                KEYED,
                "--format json --one-to-one --force --applied-through " + replicat.checkpoint(),
                "--target",
                replicat.target().url(),
                "--repair-sql",
                script
            };

            Cli first = Cli.run(command);
            Set<String> found = first.json().stream().map(Simulated::keyOf).collect(Collectors.toSet());
            replicat.target().runScript(Files.readString(script));
            Set<String> stillWrong = wrongKeys(source, replicat);

            assertThat(wrong).as("%s", simulation).containsAll(found).containsAll(stillWrong);
            if (seed % 4 == 0) {
                wrong.retainAll(keysTouched(simulation.commits()));
                assertThat(found).as("%s", simulation).isEqualTo(wrong);
                assertThat(stillWrong)
                        .as("%s: %s", simulation, Files.readString(script))
                        .noneMatch(found::contains);
            }
            if (first.status() < 2) {
                assertThat(Cli.run(command))
                        .as("%s", simulation)
                        .matches(again -> again.status() == 0 && again.out().isEmpty());
            }
            Statistics.collect(first.status());
        }
        Statistics.coverage(coverage -> coverage.check(1).percentage(share -> share > 30));
    }

    private static Set<String> wrongKeys(Map<String, SourceRow> source, Replicat replicat) throws SQLException {
        Map<String, SourceRow> target = byKey(replicat.target().rows());
        return Stream.concat(source.keySet().stream(), target.keySet().stream())
                .filter(key -> !String.valueOf(source.get(key)).equals(String.valueOf(target.get(key))))
                .collect(Collectors.toSet());
    }
}
