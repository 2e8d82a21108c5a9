package io.ggtrail.cli.export;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Shortfall;
import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.cli.output.Sql;
import io.ggtrail.cli.output.Times;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** SQL that repeats the changes, or that undoes them from the last to the first. */
public final class SqlExport implements Export {
    private static final long NONE_YET = -1;
    private static final byte[] COMMIT = "COMMIT;\n".getBytes(US_ASCII);

    private final OutputStream out;
    private final ZoneId zone;

    /** Undo is written to a temporary file batch by batch, each reversed, and read back from the end. */
    private final @Nullable FileChannel spool;

    private final Deque<Integer> spooledSizes = new ArrayDeque<>();
    private long transaction = NONE_YET;

    public SqlExport(OutputStream out, ZoneId zone, boolean undo) throws IOException {
        this.out = out;
        this.zone = zone;
        this.spool = undo
                ? FileChannel.open(
                        Files.createTempFile("ggtrail", ".sql"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE)
                : null;
    }

    @Override
    public Renderer renderer(OutputStream buffer, Shortfalls shortfalls) {
        Times times = new Times(zone);
        return change -> {
            String sql;
            try {
                if (!shortfalls.check(change)) {
                    throw new Sql.Unwritable(requireNonNull(Shortfalls.whyUnreadable(change)));
                }
                sql = spool != null ? Statements.undo(change) : Statements.redo(change);
            } catch (Sql.Unwritable unwritable) {
                shortfalls.add(Shortfall.NOT_EXPORTED, change, unwritable.getMessage());
                sql = Sql.comment(
                        (spool != null ? "cannot be undone: " : "cannot be written: ") + unwritable.getMessage());
            }
            String heading = change.position() + " " + change.operation() + " "
                    + change.table().name() + ", CSN " + requireNonNullElse(change.csn(), "none") + ", "
                    + times.readable(change.time());
            buffer.write((Sql.comment(heading) + sql).getBytes(UTF_8));
        };
    }

    @Override
    public boolean isCommittedOnly() {
        return true;
    }

    @Override
    public void write(Rendered changes, int count) throws IOException {
        if (transaction == NONE_YET && count > 0) {
            out.write(Sql.comment("Oracle SQL in UTF-8: set NLS_LANG to .AL32UTF8, and review it before you run it.")
                    .getBytes(UTF_8));
        }
        BitSet startsTransaction = new BitSet();
        for (int index = 0; index < count; index++) {
            startsTransaction.set(index, transaction != NONE_YET && changes.transactionId(index) != transaction);
            transaction = changes.transactionId(index);
        }
        if (spool == null) {
            for (int index = 0; index < count; index++) {
                out.write(COMMIT, 0, startsTransaction.get(index) ? COMMIT.length : 0);
                changes.copy(index, index + 1, out);
            }
            return;
        }
        ByteArrayOutputStream reversed = new ByteArrayOutputStream();
        for (int index = count - 1; index >= 0; index--) {
            changes.copy(index, index + 1, reversed);
            reversed.write(COMMIT, 0, startsTransaction.get(index) ? COMMIT.length : 0);
        }
        reversed.writeTo(Channels.newOutputStream(spool));
        spooledSizes.push(reversed.size());
    }

    @Override
    public void finish() throws IOException {
        if (spool != null) {
            long at = spool.size();
            for (int size : spooledSizes) {
                at -= size;
                out.write(Channels.newInputStream(spool.position(at)).readNBytes(size));
            }
        }
        if (transaction != NONE_YET) {
            out.write(COMMIT);
        }
    }

    @Override
    public void close() throws IOException {
        if (spool != null) {
            spool.close();
        }
    }
}
