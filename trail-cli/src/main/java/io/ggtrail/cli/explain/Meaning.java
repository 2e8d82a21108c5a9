package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * What a finding means, whatever the exception.
 *
 * @param text a clause that can follow a colon
 * @param certainty how much of that the trail proves
 */
record Meaning(String text, String certainty) {

    private static final String BY_ERROR = "The error itself says so.";
    private static final String PROVEN = "The trail proves it.";
    private static final String SENT_ONLY =
            "The trail proves what was sent. It can't show what happened on the target.";
    private static final String UNCAPTURED =
            "Likely: the trail contradicts itself, and can't show the work that it lacks.";
    private static final String NO_CAUSE = "No cause is claimed.";

    private static final Map<String, Meaning> BY_FINDING = Map.ofEntries(
            of("repeat", "the same failure was logged again", PROVEN),
            of(
                    "before-instantiation",
                    "the initial load already held the change",
                    "Certain, if the instantiation CSN is right."),
            of("damaged-trail", "the trail cannot be read at that position", "The messages or the bytes say so."),
            of("definition-mismatch", "the record doesn't fit the definition of its table", BY_ERROR),
            of("key-not-logged", "the record lacks the key that finds its row", "The record or the error shows it."),
            of(
                    "foreign-key",
                    "a foreign key on the target refused the change",
                    BY_ERROR + " The other rows are guessed from column names."),
            of("conflict", "both sites changed the row", "Likely: the before image doesn't match the other side."),
            of("other-error", "the record was found, and its history doesn't explain the error", NO_CAUSE),
            of("transient-duplicate", "two rows held one key until their statement ended", PROVEN),
            of(
                    "unique-conflict",
                    "another unique index on the target refused the update",
                    "Certain, if the target has the source's key."),
            of("replayed", "the trail holds the transaction twice", PROVEN),
            of("inconclusive", "the trail at hand can't tell the cause", NO_CAUSE),
            of("cascade", "an earlier change to the same row had failed", PROVEN),
            of(
                    "missed-by-load",
                    "the initial load should have brought the row",
                    "Likely; the row may also have been deleted since."),
            of("lost-on-target", "the row was sent, and the target doesn't have it", SENT_ONLY),
            of(
                    "removed-at-source",
                    "the trail had removed the row, so the source made it again without capture",
                    UNCAPTURED),
            of(
                    "never-delivered",
                    "the target lacks a row that the trail at hand never sent",
                    "This proves little, since most rows are older than the trail."),
            of(
                    "inserted-twice",
                    "the trail had sent the key already, so the source deleted it without capture",
                    UNCAPTURED),
            of("already-on-target", "the target has a row that the trail didn't put there", SENT_ONLY));

    private static Map.Entry<String, Meaning> of(String finding, String text, String certainty) {
        return Map.entry(finding, new Meaning(text, certainty));
    }

    static Meaning of(String finding) {
        return requireNonNull(BY_FINDING.get(finding));
    }
}
