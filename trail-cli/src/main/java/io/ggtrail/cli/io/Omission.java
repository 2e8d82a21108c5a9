package io.ggtrail.cli.io;

/** Why an answer leaves out a change, or a part of one. */
public enum Omission {
    UNJUDGED(true, "could not be tested against the selection, and may match"),
    UNDEFINED(true, "without a definition"),
    UNDECODED(true, "would not decode"),
    UNREADABLE(true, "could not be read"),
    LACKS_COLUMNS(true, "written with columns missing, which a consumer takes for NULL"),
    NOT_EXPORTED(true, "could not be written in this format"),
    END_UNKNOWN(true, "left out, since the end of the transaction is not in the trail, or transactions interleave"),
    COMMENTED_OUT(true, "commented out"),
    SENT_TWICE(false, "left out as copies of earlier ones"),
    UNCOMMITTED(false, "left out as not committed"),
    DDL_LEFT_OUT(false, "of DDL left out, which this format has no place for");

    final boolean makesIncomplete;
    final String description;

    Omission(boolean makesIncomplete, String description) {
        this.makesIncomplete = makesIncomplete;
        this.description = description;
    }
}
