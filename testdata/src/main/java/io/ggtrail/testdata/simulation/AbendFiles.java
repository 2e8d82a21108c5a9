package io.ggtrail.testdata.simulation;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import java.util.Locale;

/**
 * What a Replicat named REP1 leaves behind when it abends.
 *
 * @param failure the change at which it did
 * @param checkpoint where it stands
 */
public record AbendFiles(Logged failure, Position checkpoint) {

    private static final String TIME = "2026-03-03 09:15:00";

    /** The report of a classic Replicat, which places the failure only between its group's start and the last record read. */
    public String report() {
        Position record = failure.sent().position();
        return "REPLICAT REP1\nUSERID ggadmin@depot, PASSWORD *****\n\n"
                + message(
                        "WARNING OGG-01004",
                        "Aborted grouped transaction on '" + target() + "', Database error " + failure.error()
                                + " (OCI Error " + error() + " (status = " + failure.error() + ")).")
                + message(
                        "WARNING OGG-01003",
                        "Repositioning to rba " + checkpoint.rba() + " in seqno " + checkpoint.seqno() + ".")
                + message("ERROR   OGG-01296", "Error mapping from " + source() + " to " + target() + ".")
                + message(
                        "INFO    OGG-02333",
                        "Reading " + file(record) + ", current RBA " + String.format(Locale.ROOT, "%,d", record.rba())
                                + ", 12 records, m_file_seqno = 0, m_file_rba = 0.")
                + message("ERROR   OGG-01668", "PROCESS ABENDING.");
    }

    public String integratedReport() {
        Position record = failure.sent().position();
        return message(
                        "WARNING OGG-02544",
                        "Unhandled error (" + error() + ") while processing the record at SEQNO " + record.seqno()
                                + ", RBA " + record.rba() + " in Integrated mode. REPLICAT will retry in Direct mode.")
                + message(
                        "WARNING OGG-01154",
                        "SQL error " + failure.error() + " mapping source table " + source() + " to target table "
                                + target() + ".")
                + message("ERROR   OGG-01668", "PROCESS ABENDING.");
    }

    public String discards() {
        Position record = failure.sent().position();
        return "Current time: " + TIME + "\nDiscarded record from action ABEND on error " + failure.error()
                + "\n\nOCI Error " + error()
                + "\nAborting transaction on /srv/gg/dirdat/rt beginning at seqno " + checkpoint.seqno() + " rba "
                + checkpoint.rba()
                + "\n                         error at seqno " + record.seqno() + " rba " + record.rba()
                + "\nProblem replicating " + source() + " to " + target() + "\n*\n";
    }

    public String info() {
        return "REPLICAT   REP1      Last Started 2026-03-03 08:00   Status ABENDED\nLog Read Checkpoint  File "
                + file(checkpoint) + "\n                     2026-03-02 08:00:00.000000  RBA " + checkpoint.rba()
                + "\n";
    }

    private String error() {
        return switch (failure.error()) {
            case Logged.NO_ROW -> "ORA-01403: no data found";
            case Logged.DUPLICATE -> "ORA-00001: unique constraint (APP.SYS_C007) violated";
            default ->
                "ORA-12899: value too large for column \"APP\".\"LINES\".\"ITEM\" (actual: "
                        + requireNonNull(failure.change().row().values().get("ITEM"))
                                .length() + ", maximum: 12)";
        };
    }

    private String target() {
        return failure.change().table().qualifiedName();
    }

    private String source() {
        return SourceTable.CONTAINER + "." + target();
    }

    private static String file(Position position) {
        return String.format(Locale.ROOT, "/srv/gg/dirdat/rt%09d", position.seqno());
    }

    private static String message(String number, String text) {
        return TIME + "  " + number + "  " + text + "\n\n";
    }
}
