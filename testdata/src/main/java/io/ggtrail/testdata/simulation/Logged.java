package io.ggtrail.testdata.simulation;

import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * A change that the Replicat could not apply.
 *
 * @param delivery its transaction
 * @param sent the change
 * @param error Oracle's number
 */
public record Logged(Delivery delivery, Delivery.Sent sent, int error) {
    public static final int NO_ROW = 1403;
    public static final int DUPLICATE = 1;

    /** A Replicat gives times in its own zone. */
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.of("+05:30"));

    /** An export of an exceptions table with these rows. */
    public static String csv(List<Logged> failures) {
        return "SRC_TABLE,TGT_TABLE,ERR_NUM,COMMIT_TS,SRC_CSN,SRC_XID,TRAIL_SEQNO,TRAIL_RBA\n"
                + failures.stream().map(Logged::line).collect(joining());
    }

    public Event.RowChange change() {
        return (Event.RowChange) sent.event();
    }

    private String line() {
        String table = sent.event().table().qualifiedName();
        Commit commit = delivery.commit();
        return SourceTable.CONTAINER + "." + table + "," + table + "," + error + "," + LOCAL.format(commit.time()) + ","
                + commit.csn() + "," + commit.xid() + "," + sent.position().seqno() + ","
                + sent.position().rba() + "\n";
    }
}
