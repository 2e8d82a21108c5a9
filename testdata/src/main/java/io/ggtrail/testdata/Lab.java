package io.ggtrail.testdata;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes {@code testdata/lab}: a small generated trail, and exceptions that stage every finding of explain. */
public final class Lab {
    private static final String HEADER =
            "EXC_ID,REPLICAT,SRC_TABLE,TGT_TABLE,OP_TYPE,ERR_NUM,SRC_KEY_TYPE,TGT_KEY_TYPE,KEY_VALUES,COMMIT_TS,SRC_CSN,SRC_XID,TRAIL_SEQNO,TRAIL_RBA,LOGGED_TS";
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final long LOADED_AT = 3_820_300;
    private static final int MISSING = 1403;
    private static final int DUPLICATE = 1;

    private final TrailWriter writer;
    private final Table demo;
    private final Table accounts;
    private final List<String> exceptions = new ArrayList<>();
    private long csn = LOADED_AT - 3;
    private Instant time = Instant.parse("2026-10-28T18:05:00Z");

    private Lab(TrailWriter writer) {
        this.writer = writer;
        ColumnDefinition id = ColumnDefinition.of("ID", 64, 2, 50, 0).asKey();
        demo = writer.table(
                "SRCPDB.APPUSER.HC_MISSING_UPDATE",
                id,
                text("DESCRIPTION"),
                text("STATUS"),
                ColumnDefinition.of("UPDATED_AT", 192, 0, 29, 0));
        accounts = writer.table(
                "SRCPDB.APPUSER.ACCOUNTS", id, text("EMAIL"), ColumnDefinition.of("BALANCE", 134, 3, 8, 2));
    }

    /** The one argument is the folder to write to. */
    public static void main(String[] args) throws IOException {
        write(Path.of(args[0]));
    }

    public static void write(Path folder) throws IOException {
        try (TrailWriter writer = new TrailWriter(
                Files.createDirectories(folder.resolve("dirdat")).resolve("ea"), 6, ByteOrders.LITTLE)) {
            Lab lab = new Lab(writer);
            lab.aroundTheLoad();
            writer.nextFile();
            lab.afterTheLoad();
            lab.lostRow();
            Files.writeString(folder.resolve("all-findings.csv"), csv(lab.exceptions));
            Files.writeString(
                    folder.resolve("exceptions.csv"),
                    csv(lab.exceptions.subList(lab.exceptions.size() - 1, lab.exceptions.size())));
            Files.writeString(
                    folder.resolve("instantiation.csv"),
                    "SOURCE_OBJECT_OWNER,SOURCE_OBJECT_NAME,INSTANTIATION_SCN\nAPPUSER,ACCOUNTS," + LOADED_AT + "\n");
        }
    }

    private static String csv(List<String> rows) {
        return HEADER + "\n" + String.join("\n", rows) + "\n";
    }

    private static ColumnDefinition text(String name) {
        return ColumnDefinition.of(name, 64, 0, 100, 0);
    }

    private void aroundTheLoad() {
        // Its file is purged, and it names no CSN: inconclusive.
        exceptions.add("1,REP1," + accounts.name() + ",,SQL COMPUPDATE,1403,PK,PK,ID=99,,,,5,1956,");
        fail(insert(1), DUPLICATE); // before-instantiation
        commit(insert(2));
        csn = LOADED_AT;
        fail(change(2), MISSING); // missed-by-load
        fail(change(3), MISSING); // never-delivered
        fail(insert(4), DUPLICATE); // already-on-target
        commit(insert(5));
        commit(Edit.delete(accounts, row(5)));
    }

    private void afterTheLoad() {
        fail(change(5), MISSING); // removed-at-source
        commit(insert(6));
        fail(insert(6), DUPLICATE); // inserted-twice
        fail(insert(7), 12899); // other-error
        Edit chained = Edit.updateWithoutBefore(accounts, "ID=7|BALANCE=70.00");
        log(chained, MISSING, fail(chained, MISSING)); // cascade, then repeat
        commit(insert(8));
        fail(Edit.update(accounts, row(8), "ID=8|EMAIL=user6@example.com"), DUPLICATE); // unique-conflict
        commit(insert(9));
        log(insert(9), DUPLICATE, writer.commit(insert(9)).get(0)); // replayed
    }

    private void lostRow() {
        String row = "ID=9005|DESCRIPTION=full row test|STATUS=NEW|UPDATED_AT=2026-10-28 22:19:37.104377000";
        csn = 3_820_376;
        time = Instant.parse("2026-10-28T22:07:38Z");
        commit(Edit.insert(demo, row));
        fail(
                Edit.update(demo, row, "ID=9005|STATUS=UPDATED|UPDATED_AT=2026-10-28 22:31:37.929216000"),
                MISSING); // lost-on-target
    }

    private static String row(int id) {
        return "ID=" + id + "|EMAIL=user" + id + "@example.com|BALANCE=100.00";
    }

    private Edit insert(int id) {
        return Edit.insert(accounts, row(id));
    }

    private Edit change(int id) {
        return Edit.update(accounts, row(id), "ID=" + id + "|BALANCE=75.50");
    }

    private Position commit(Edit edit) {
        csn++;
        time = time.plus(Duration.ofMinutes(12));
        return writer.begin(Long.toString(csn), xid(), time)
                .rowid("AAAS9aAAMAAAA" + (10_000 + Integer.parseInt(id(edit))))
                .commit(edit)
                .get(0);
    }

    private Position fail(Edit edit, int error) {
        Position position = commit(edit);
        log(edit, error, position);
        return position;
    }

    private void log(Edit edit, int error, Position position) {
        String table = edit.table().name();
        exceptions.add(String.join(
                ",",
                Integer.toString(exceptions.size() + 1),
                "REP1",
                table,
                table.replace("SRCPDB", "TGTPDB"),
                edit.type() == RecordType.INSERT ? "INSERT" : "SQL COMPUPDATE",
                Integer.toString(error),
                "PK",
                "PK",
                "ID=" + id(edit),
                LOCAL.format(time),
                Long.toString(csn),
                xid(),
                Long.toString(position.seqno()),
                Long.toString(position.rba()),
                LOCAL.format(time.plusSeconds(4))));
    }

    private String xid() {
        return "2.14." + (csn - 3_819_728);
    }

    private static String id(Edit edit) {
        return requireNonNull(requireNonNull(edit.after() != null ? edit.after() : edit.before())
                .get("ID"));
    }
}
