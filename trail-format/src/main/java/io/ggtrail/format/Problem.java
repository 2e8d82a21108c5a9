package io.ggtrail.format;

/**
 * Something that a reader met and went past.
 *
 * @param kind what it means for the answer
 * @param from where it starts
 * @param to where reading went on
 * @param message a sentence that names the place and the cause
 */
public record Problem(Kind kind, Position from, Position to, String message) {
    /** The sorts of problem. */
    public enum Kind {
        /** Bytes that are not sound records, or that could not be read. */
        DAMAGE,
        /** Sequence numbers with no file. */
        GAP,
        /** The newest file ends in a partly written record, as a live trail does. */
        TORN_TAIL,
        /** Sound records in an order that no transaction has. */
        TRANSACTION,
        /** A value that is longer than its column, at which a Replicat stops. Only a verification looks for these. */
        OVERLONG
    }

    /** Files {@code first} to {@code last} are not there. */
    public static Problem gap(long first, long last) {
        String message =
                first == last ? "file " + first + " is missing" : "files " + first + " to " + last + " are missing";
        return new Problem(Kind.GAP, new Position(first, 0), new Position(last + 1, 0), message + " from the trail");
    }

    /** Whether a row may have changed here unseen. Half a transaction shows that records are lost, though no bytes do. */
    public boolean breaksHistory() {
        return kind != Kind.TORN_TAIL && kind != Kind.OVERLONG;
    }

    /** Whether changes may be lost here. */
    public boolean hidesChanges() {
        return kind == Kind.DAMAGE || kind == Kind.GAP;
    }
}
