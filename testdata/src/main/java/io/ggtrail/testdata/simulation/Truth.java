package io.ggtrail.testdata.simulation;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Which findings are true of a logged failure, from all that the source did and not from what the trail still shows. */
public final class Truth {
    /** Something that the source did, with the transaction. */
    private record Done(Commit commit, Event event) {}

    private final Simulation simulation;
    private final List<Logged> logged;
    private final List<Done> history;

    public Truth(Simulation simulation, List<Logged> logged) {
        this.simulation = simulation;
        this.logged = logged;
        this.history = simulation.commits().stream()
                .flatMap(commit -> commit.events().stream().map(event -> new Done(commit, event)))
                .toList();
    }

    /** The names of the true findings for the failure at that index. {@code inconclusive} is never false, and not among them. */
    public Set<String> findings(int index) {
        Logged failure = logged.get(index);
        Event.RowChange change = failure.change();
        boolean duplicate = failure.error() == Logged.DUPLICATE;
        Set<String> findings = new HashSet<>();
        if (logged.subList(0, index).stream()
                .anyMatch(earlier -> isSame(earlier.change(), change) && earlier.error() == failure.error())) {
            findings.add("repeat");
        }
        if (failure.delivery().commit().csn() <= simulation.loadCsn()) {
            findings.add("before-instantiation");
        } else if (!duplicate && failure.error() != Logged.NO_ROW) {
            findings.add("definition-mismatch");
        } else if (duplicate && change.sharesKey()) {
            findings.add("transient-duplicate");
        } else if (duplicate && change.before() != null && !change.changesKey()) {
            findings.add("unique-conflict");
        } else {
            List<Done> earlier = history.stream()
                    .takeWhile(done -> !isSame(done.event, change))
                    .toList();
            findings.addAll(duplicate ? rowInTheWay(failure, earlier) : rowMissing(failure, earlier));
        }
        if (failure.delivery().copy()) {
            findings.add("replayed");
        }
        return findings;
    }

    private Set<String> rowMissing(Logged failure, List<Done> earlier) {
        SourceRow row = requireNonNull(failure.change().before());
        Set<String> findings = new HashSet<>();
        // Equal rows of a table without a key stand for one another.
        List<Done> own = earlier.stream()
                .filter(done -> done.event instanceof Event.RowChange change
                        && change.after() != null
                        && (row.table().hasKey()
                                ? change.row().identity() == row.identity()
                                : change.row().key().equals(row.key())))
                .toList();
        if (own.stream().noneMatch(done -> isInReach(done, failure))) {
            findings.add("never-delivered");
        }
        for (Done last : own.subList(row.table().hasKey() ? Math.max(0, own.size() - 1) : 0, own.size())) {
            Event.RowChange change = (Event.RowChange) last.event;
            IntPredicate explains = error -> error == Logged.NO_ROW || change.before() == null || change.changesKey();
            if (!last.commit.captured()) {
                findings.add("removed-at-source");
                continue;
            }
            if (failed(change, explains, true)) {
                findings.add("cascade");
            }
            if (!failed(change, explains, false)) {
                findings.add(last.commit.csn() <= simulation.loadCsn() ? "missed-by-load" : "lost-on-target");
            }
        }
        return findings;
    }

    private Set<String> rowInTheWay(Logged failure, List<Done> earlier) {
        String key = failure.change().row().key();
        List<Done> onKey = earlier.stream()
                .filter(done -> done.event instanceof Event.RowChange change
                        ? change.touches(key)
                        : done.event instanceof Event.TableChange table
                                && table.removed().stream()
                                        .anyMatch(row -> row.key().equals(key)))
                .toList();
        Done last = onKey.isEmpty() ? null : onKey.get(onKey.size() - 1);
        if (last != null && !last.commit.captured()) {
            boolean wasSent = onKey.size() > 1 && isInReach(onKey.get(onKey.size() - 2), failure);
            return wasSent ? Set.of("inserted-twice") : Set.of("inserted-twice", "already-on-target");
        }
        boolean cascade = last != null
                && last.event instanceof Event.RowChange change
                && failed(change, error -> error != Logged.NO_ROW, true);
        return cascade ? Set.of("cascade", "already-on-target") : Set.of("already-on-target");
    }

    /** With {@code anyCopy} false, only a failure of the first copy that is still in the trail counts. */
    private boolean failed(Event.RowChange change, IntPredicate errors, boolean anyCopy) {
        return logged.stream()
                .anyMatch(other -> isSame(other.change(), change)
                        && errors.test(other.error())
                        && (anyCopy || (!other.delivery().copy() && !simulation.stagesAny(Staged.losses()))));
    }

    /** Whether it was sent before the failure, and after the last file that is purged. */
    private boolean isInReach(Done done, Logged failure) {
        return simulation.deliveries().stream()
                .filter(delivery -> !delivery.abandoned())
                .flatMap(delivery -> delivery.changes().stream())
                .anyMatch(sent -> isSame(sent.event(), done.event)
                        && !simulation.isPurged(sent)
                        && sent.position().isBefore(failure.sent().position()));
    }

    /** Two events of a table without a key can be equal. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Event one, Event other) {
        return one == other;
    }
}
