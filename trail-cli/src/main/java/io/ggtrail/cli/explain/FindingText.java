package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.analysis.Break;
import io.ggtrail.format.analysis.Failure;
import io.ggtrail.format.analysis.Finding;
import io.ggtrail.format.change.Change;

/**
 * A finding in words.
 *
 * @param sentence what is proven and what is only likely, with the evidence
 * @param nextStep what to check
 */
record FindingText(String sentence, String nextStep) {
    /** Words the findings of one trail. {@code reach} says how far back that goes. */
    record Wording(Times times, String reach) {
        FindingText of(Finding finding, ExceptionRow row, Placement placement) {
            if (finding instanceof Finding.Repeat repeat) {
                return new FindingText(
                        "Exception " + (repeat.first() + 1)
                                + " has the same record, target and error: a restarted Replicat probably logged it again.",
                        "Look for a Replicat restart between the two rows; only the first needs work.");
            } else if (finding instanceof Finding.BeforeInstantiation loaded) {
                return new FindingText(
                        "Its CSN " + loaded.csn() + " is not above the instantiation CSN " + loaded.loadedAt()
                                + ", so the initial load already held this change and the Replicat should have skipped it.",
                        "Check that the Replicat filters by instantiation CSN (DBOPTIONS ENABLE_INSTANTIATION_FILTERING, or AFTERCSN), and that it was not moved back.");
            } else if (RefusalText.covers(finding)) {
                return new RefusalText(this, row, placement).of(finding);
            } else if (finding instanceof Finding.OtherError) {
                return new FindingText(
                        "The record was found, but "
                                + (row.claims().error() == 0
                                        ? "no error is given"
                                        : row.errorName() + " is not about a missing or duplicate row")
                                + ", so its history gives no cause.",
                        row.claims().error() == 0
                                ? "Find the error in the Replicat's report or discard file, and add that to the input."
                                : "Act on the error's message. It may be about this row, as with a constraint or a trigger, or about the target itself, as with space or locks.");
            } else if (finding instanceof Finding.Replayed replayed) {
                return new FindingText(
                        "The trail holds this transaction twice: the same change, with the same CSN and XID, was already sent at "
                                + replayed.firstCopy().position() + ".",
                        "Find out when the Extract or the pump was repositioned; ggtrail verify names all that was sent twice.");
            } else if (finding instanceof Finding.Cascade cascade) {
                return new FindingText(
                        "The last earlier change, " + describe(cascade.last()) + ", failed too (exception "
                                + (cascade.previous() + 1) + "). The chain starts with exception "
                                + (cascade.root() + 1) + " at " + cascade.rootPosition() + ".",
                        "Repair the first failure of the chain; this one follows from it.");
            } else if (finding instanceof Finding.Inconclusive inconclusive) {
                return inconclusive(inconclusive, placement);
            }
            return row.claims().error() == Failure.NO_ROW ? rowMissing(finding) : rowInTheWay(finding);
        }

        private FindingText rowMissing(Finding finding) {
            if (finding instanceof Finding.MissedByLoad missed) {
                return new FindingText(
                        "The row existed after " + describe(missed.last()) + ", not above the instantiation CSN "
                                + missed.loadedAt() + ", so the initial load should have brought it.",
                        "Check the initial load's log and filters for this table, and the CSN that it was really taken at.");
            } else if (finding instanceof Finding.LostOnTarget lost) {
                return new FindingText(
                        "The trail proves that the row was sent, by " + describe(lost.last())
                                + ", and sends no removal of it after that. It was probably deleted on the target, or that change was never applied.",
                        "Look for a delete on the target, a FILTER or MAP that left the earlier change out, a skipped transaction, a repositioning, or an earlier failure that is not in this input.");
            } else if (finding instanceof Finding.RemovedAtSource removed) {
                return new FindingText(
                        "The trail proves that " + describe(removed.last())
                                + " removed this key. The source probably made the row again without capture.",
                        "Look on the source for work that Extract does not capture: an excluded user or tag, or a load without logging.");
            }
            return new FindingText(
                    "No earlier change to this row is at hand: " + reach
                            + ". That proves little, since most rows are older than the trail."
                            + " The row was deleted on the target, or never loaded, or its insert was lost on the way.",
                    "Check that the initial load had this row; if older trail files exist, run this again with them.");
        }

        private FindingText rowInTheWay(Finding finding) {
            if (finding instanceof Finding.TransientDuplicate shift) {
                return new FindingText(
                        "Another row still held the new key, and gave it up later in the same transaction, by "
                                + describe(shift.vacatedBy())
                                + ". The source checked its key only when the statement ended.",
                        "Add HANDLETPKUPDATE to the Replicat, or make the target's key DEFERRABLE. Check every row of this transaction: later changes may have met the wrong one.");
            } else if (finding instanceof Finding.InsertedTwice twice) {
                return new FindingText(
                        "The trail proves that the row existed after " + describe(twice.last())
                                + ", and sends no removal after it. The source probably deleted it without capture.",
                        "Look on the source for a delete, truncate or partition operation that Extract did not capture.");
            } else if (finding instanceof Finding.AlreadyOnTarget already) {
                Change last = already.last();
                return new FindingText(
                        (last == null
                                        ? "Nothing at hand sent this key before: " + reach
                                        : "The trail proves that " + describe(last) + " removed this key")
                                + ". The target's row probably came from somewhere else.",
                        "Look for another writer on the target, an overlap with the initial load, a repositioning, two MAP lines for this table, or another unique index.");
            }
            return new FindingText(
                    "This update keeps its key, so the duplicate is in another unique index of the target.",
                    "List the target's other unique indexes, and find the row that already has the changed values.");
        }

        private FindingText inconclusive(Finding.Inconclusive finding, Placement placement) {
            String restore =
                    "Restore what is missing from a backup, or name the trail that this Replicat reads, and run this again.";
            Change last = finding.last();
            Break cause = finding.cause();
            String lastFound = last == null
                    ? "No earlier change to this key was found"
                    : "The last change found is " + describe(last);
            return switch (finding.reason()) {
                case NO_RECORD ->
                    new FindingText(
                            "The record was not identified: " + placement.note() + ".",
                            placement.candidates().isEmpty()
                                    ? restore
                                    : "Tell the candidates apart by CSN, XID or key and add that to the row, or add the discard file to the input. ggtrail show prints each in full.");
                case NO_KEY ->
                    new FindingText(
                            "The record's key cannot be read, so it has no history: "
                                    + requireNonNullElse(
                                            Omissions.whyUnreadable(requireNonNull(placement.change())),
                                            "it does not carry every key column")
                                    + ".",
                            "Check the source's supplemental logging for this table, and that the trail's definitions are at hand.");
                case ABANDONED ->
                    new FindingText(
                            "The record's transaction was cut off before its end, so it has no place in its row's history.",
                            "A restarted Extract writes the transaction again: find that copy with ggtrail scan --xid, and explain its record.");
                case MAY_BE_COPY ->
                    new FindingText(
                            "The position that it gives lies in a later part of the trail that is lost, so what failed may be a second copy of this record.",
                            restore);
                case EQUAL_ROWS ->
                    new FindingText(
                            lastFound
                                    + ", but this table may have no key, and so may hold other rows that equal this one.",
                            "If the table has a key, name it with --key-columns and run this again. If not, count the equal rows on the source and on the target.");
                case BREAK ->
                    new FindingText(
                            lastFound + ", but the key may have changed unseen: " + Evidence.of(requireNonNull(cause))
                                    + ".",
                            cause.kind() == Break.Kind.LOST || cause.kind() == Break.Kind.UNFINISHED
                                    ? restore
                                    : "Look at that change with ggtrail show, and compare this key's row on the source and on the target.");
            };
        }

        String describe(Change change) {
            return Evidence.of(change) + " (CSN " + requireNonNullElse(change.csn(), "none") + ", "
                    + times.toSeconds(change.time()) + ")";
        }
    }
}
