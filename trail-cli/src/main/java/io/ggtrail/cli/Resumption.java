package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.AppliedWork;
import io.ggtrail.format.analysis.Checkpoints;
import io.ggtrail.format.analysis.Diff;
import io.ggtrail.format.analysis.Difference;
import io.ggtrail.format.analysis.Effect;
import io.ggtrail.format.analysis.Locator;
import io.ggtrail.format.analysis.Overlap;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.scan.TrailScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where in a trail a Replicat goes on from its checkpoint, with all that would go wrong if it did. */
final class Resumption {
    private final TrailScan scan;
    private final Report report;

    Resumption(TrailScan scan, Report report) {
        this.scan = scan;
        this.report = report;
    }

    List<Locator.Place> inOwnTrail(Position checkpoint) {
        Locator.Search search = Locator.find(scan, Locator.Target.from(Checkpoints.settle(scan.trail(), checkpoint)));
        List<Locator.Place> first = search.places().stream().limit(1).toList();
        for (Overlap run : search.overlaps().runs()) {
            if (!first.isEmpty()
                    && run.mayRepeatUnseen()
                    && run.first().start().equals(first.get(0).position())) {
                report.incomplete("it may have been applied already: " + Evidence.of(run));
            }
        }
        noteCopies(search, checkpoint);
        return first;
    }

    /** For a checkpoint in the trail of {@code old}. */
    List<Locator.Place> from(TrailScan old, Position typed) {
        Position checkpoint = Checkpoints.settle(old.trail(), typed);
        AppliedWork work = AppliedWork.at(old, checkpoint);
        Locator.Search search = Locator.find(scan, Locator.Target.beyond(work));
        report.omissions().addUnjudged(search.unjudged());
        Locator.Place place = search.places().isEmpty() ? null : search.places().get(0);
        if (search.places().size() > 1) {
            report.incomplete("transactions that were applied come again between "
                    + requireNonNull(place).position() + " and "
                    + search.places().get(1).position() + ", since this trail has them in another order");
        }
        checkNothingIsSkipped(work.next(), place, search.anyBelow());
        if (search.anyBelow()) {
            // A trail is often rebuilt because the old one lost something, and the Replicat never saw that.
            name(
                    scan,
                    old,
                    each -> each.kind() == Difference.Kind.MISSING
                            && (place == null || each.start().isBefore(place.position())),
                    "the old trail lacks %s of this one, the first at %s, which the Replicat never applied; compare repairs their rows");
        }
        name(
                old,
                scan,
                each -> each.kind().isOfA() && !each.start().isBefore(checkpoint),
                "this trail lacks or alters %s that the old one goes on with, the first at %s there; ggtrail diff lists them");
        noteCopies(search, place == null ? Position.END : place.position());
        return Stream.ofNullable(place).toList();
    }

    private void checkNothingIsSkipped(Locator.@Nullable Place next, Locator.@Nullable Place place, boolean overlaps) {
        Transaction due = next == null || next.effect() == Effect.OPEN ? null : next.transaction();
        String found = place == null ? null : place.transaction().csn();
        if (due != null
                && due.csn() != null
                && (found == null
                        || (isAnother(due, requireNonNull(place).transaction())
                                && Csn.compare(due.csn(), found) <= 0))) {
            report.incomplete(
                    "the old trail goes on at " + due.start() + " with CSN " + due.csn()
                            + ", which this trail does not go on with; let the Replicat finish the old trail first, or check with ggtrail diff");
        } else if (due == null && found != null && !overlaps) {
            report.note(
                    "this trail starts after the old one ends, so nothing shows whether a transaction is missing between them");
        }
    }

    private static boolean isAnother(Transaction one, Transaction other) {
        return Csn.compare(requireNonNull(one.csn()), requireNonNull(other.csn())) != 0
                || !Objects.equals(one.xid(), other.xid());
    }

    /** {@code message} takes the number of the harmful differences, and the first one's place. */
    private void name(TrailScan original, TrailScan copy, Predicate<Difference> harmful, String message) {
        List<Difference> first = new ArrayList<>();
        AtomicLong count = new AtomicLong();
        try (Diff diff = new Diff(original.silently(), copy.silently())) {
            diff.forEach(difference -> {
                if (harmful.test(difference) && count.getAndIncrement() == 0) {
                    first.add(difference);
                }
            });
            if (copy.equals(scan) && !diff.original().tablesLeftOut().isEmpty()) {
                report.incomplete("this trail never has "
                        + String.join(", ", diff.original().tablesLeftOut())
                        + ", which the old one has in the same span");
            }
        } catch (TrailException apart) {
            if (apart.kind() != TrailException.Kind.NOT_THERE) {
                throw apart;
            }
        }
        first.forEach(lost -> report.incomplete(
                String.format(Locale.ROOT, message, Printable.count(count.get(), "transaction"), lost.start())));
    }

    private void noteCopies(Locator.Search search, Position from) {
        search.overlaps().runs().stream()
                .filter(run -> !run.last().start().isBefore(from))
                .findFirst()
                .ifPresent(run -> report.note("from there on, " + Evidence.of(run)));
    }
}
