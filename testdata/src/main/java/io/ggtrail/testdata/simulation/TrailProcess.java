package io.ggtrail.testdata.simulation;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An Extract or a pump: it writes transactions into a trail of its own, with its own byte order and file size. */
final class TrailProcess {
    private final Random random;
    private final Set<Staged> staged;
    private final TrailWriter writer;
    private final Map<String, Table> tables = new HashMap<>();
    private final List<Delivery> written = new ArrayList<>();
    private final Set<Integer> sentWhole = new HashSet<>();
    private final int changesPerFile;

    private TrailProcess(TrailWriter writer, Random random, Set<Staged> staged) {
        this.writer = writer;
        this.random = random;
        this.staged = staged;
        this.changesPerFile = 8 + random.nextInt(20);
    }

    static List<Delivery> write(List<Commit> input, Path prefix, Random random, Set<Staged> staged) {
        try (TrailWriter writer =
                new TrailWriter(prefix, 0, random.nextBoolean() ? ByteOrders.BIG : ByteOrders.LITTLE)) {
            TrailProcess process = new TrailProcess(writer, random, staged);
            for (int next = 0; next < input.size(); next++) {
                process.send(input.get(next));
                if (staged.contains(Staged.RESENDS) && random.nextInt(25) == 0) {
                    input.subList(Math.max(0, next - random.nextInt(12)), next + 1)
                            .forEach(process::send);
                }
            }
            return process.written;
        }
    }

    private void send(Commit commit) {
        if (staged.contains(Staged.RESTARTS) && commit.events().size() > 1 && random.nextInt(8) == 0) {
            write(commit, 1 + random.nextInt(commit.events().size() - 1));
            writer.restartMarker();
        }
        write(commit, commit.events().size());
        sentWhole.add(commit.number());
    }

    private void write(Commit commit, int count) {
        Position start = writer.position();
        List<Delivery.Sent> changes = new ArrayList<>();
        writer.begin(Long.toString(commit.csn()), commit.xid(), commit.time());
        for (Event event : commit.events().subList(0, count)) {
            if (random.nextInt(changesPerFile) == 0) {
                writer.nextFile();
            }
            Position from = writer.position();
            writer.rowid(
                    event instanceof Event.RowChange row && !staged.contains(Staged.NO_ROWIDS) ? row.rowid() : null);
            changes.add(new Delivery.Sent(
                    event,
                    from,
                    writer.write(
                            edit(event),
                            changes.isEmpty(),
                            changes.size() == commit.events().size() - 1)));
        }
        written.add(new Delivery(
                commit,
                sentWhole.contains(commit.number()),
                count < commit.events().size(),
                start,
                changes));
    }

    private Edit edit(Event event) {
        Table table = table(event instanceof Event.Elsewhere ? "PDB2" : SourceTable.CONTAINER, event.table());
        if (event instanceof Event.RowChange change) {
            return edit(change, table);
        } else if (event instanceof Event.Elsewhere elsewhere) {
            return new Edit(RecordType.INSERT, table, null, elsewhere.row().values(), new byte[0]);
        }
        String ddl = ((Event.TableChange) event).ddl();
        return ddl == null ? Edit.raw(RecordType.TRUNCATE, table, new byte[0]) : Edit.ddl(table, ddl);
    }

    /** The form depends on the statement, so that every copy of a change has the same. */
    private Edit edit(Event.RowChange change, Table table) {
        SourceRow before = change.before();
        SourceRow after = change.after();
        List<String> flagged = change.table().flagged;
        boolean bare = staged.contains(Staged.BARE_IMAGES) && change.statement() % 5 != 0;
        if (before == null) {
            return new Edit(RecordType.INSERT, table, null, change.row().values(), new byte[0]);
        } else if (after == null) {
            return new Edit(RecordType.DELETE, table, bare ? before.only(flagged) : before.values(), null, new byte[0]);
        }
        Map<String, @Nullable String> compact = after.only(
                Stream.concat(flagged.stream(), change.changed().stream()).toList());
        if (bare) {
            return change.changesKey()
                    ? new Edit(RecordType.KEY_UPDATE, table, before.only(flagged), compact, new byte[0])
                    : new Edit(RecordType.FIELD_COMPRESSED, table, null, compact, new byte[0]);
        }
        RecordType type = change.changesKey()
                ? RecordType.UNIFIED_KEY_UPDATE
                : change.statement() % 3 == 0 ? RecordType.FIELD_COMPRESSED : RecordType.UNIFIED_UPDATE;
        return new Edit(
                type, table, before.values(), change.statement() % 2 == 0 ? compact : after.values(), new byte[0]);
    }

    private Table table(String container, SourceTable table) {
        return tables.computeIfAbsent(
                container + "." + table.qualifiedName(),
                name -> writer.table(name, table.definitions.toArray(new ColumnDefinition[0])));
    }
}
