package io.ggtrail.cli.explain;

import java.util.Locale;

/** What a key's history shows about a failure. The first that applies is taken. */
public enum Finding {
    REPEAT("Look for a Replicat restart between the two rows; only the first needs work."),
    BEFORE_INSTANTIATION(
            "Check that the Replicat filters by instantiation CSN (DBOPTIONS ENABLE_INSTANTIATION_FILTERING, or AFTERCSN), and that it was not moved back."),
    OTHER_ERROR("Compare the row with the error's message and the target's constraints."),
    UNIQUE_CONFLICT("List the target's other unique indexes, and find the row that already has the changed values."),
    REPLAYED("Find out when the Extract or the pump was repositioned, and whether more transactions were sent twice."),
    INCONCLUSIVE(
            "Restore what is missing from a backup, or name the trail that this Replicat reads, and run this again."),
    CASCADE("Repair the first failure of the chain; this one follows from it."),
    MISSED_BY_LOAD("Check the initial load's log and filters for this table, and the CSN that it was really taken at."),
    LOST_ON_TARGET(
            "Look for a delete on the target, a FILTER or MAP that left the earlier change out, a skipped transaction, a repositioning, or an earlier failure that is not in this input."),
    REMOVED_AT_SOURCE(
            "Look on the source for work that Extract does not capture: an excluded user or tag, or a load without logging."),
    NEVER_DELIVERED("Check that the initial load had this row; if older trail files exist, run this again with them."),
    INSERTED_TWICE("Look on the source for a delete, truncate or partition operation that Extract did not capture."),
    ALREADY_ON_TARGET(
            "Look for another writer on the target, an overlap with the initial load, a repositioning, two MAP lines for this table, or another unique index.");

    private final String nextStep;

    Finding(String nextStep) {
        this.nextStep = nextStep;
    }

    String nextStep() {
        return nextStep;
    }

    /** Whether someone else may have written to the target's row. */
    boolean suggestsSecondWriter() {
        return this == LOST_ON_TARGET || this == ALREADY_ON_TARGET;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
