package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.TableCache;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.record.TransactionState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole change on one line, for people. For one thread. */
public final class ChangeLine {
    /** Such as {@code UPDATE SALES.ORDERS}. */
    private static final TableCache<Map<Operation, byte[]>> HEADINGS = new TableCache<>(table -> {
        Map<Operation, byte[]> headings = new EnumMap<>(Operation.class);
        for (Operation operation : Operation.values()) {
            headings.put(operation, Printable.bytes(operation + " " + table.name() + "  "));
        }
        return headings;
    });

    private final OutputStream out;
    private final Times times;
    private final Omissions omissions;
    private final RowText text;

    // The last line's transaction and time, and how they read.
    private @Nullable Transaction transaction;
    private long time;
    private byte[] when = {};

    public ChangeLine(OutputStream out, Times times, Omissions omissions) {
        this.out = out;
        this.times = times;
        this.omissions = omissions;
        this.text = RowText.forPeople(out, omissions);
    }

    /** Without a line end. */
    public static String of(ChangeView change, Times times) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            new ChangeLine(line, times, new Omissions()).write(change);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return line.toString(UTF_8);
    }

    public void writeLine(ChangeView change) throws IOException {
        write(change);
        out.write('\n');
    }

    @SuppressWarnings("ReferenceEquality") // A transaction's changes share one object.
    private void write(ChangeView change) throws IOException {
        text.writeAscii(change.seqno() + ":" + change.rba());
        if (change.transaction() != transaction || change.time() != time) {
            transaction = change.transaction();
            time = change.time();
            when = Printable.bytes(
                    "  " + times.readable(time) + "  CSN " + requireNonNullElse(change.csn(), "none") + "  ");
        }
        out.write(when);
        out.write(HEADINGS.get(change.table()).get(change.operation()));
        omissions.check(change);
        Fault fault = change.fault();
        if (fault != null) {
            text.write(RowText.hexMarker(fault.hex()) + " (" + fault.reason() + ")");
        } else if (!change.operation().hasRow()) {
            text.write(requireNonNullElse(change.ddl(), ""));
        } else {
            text.writeKeyFirst(change);
        }
        Lobs lobs = change.lobs();
        if (lobs != null) {
            text.write("  [" + Printable.count(lobs.count(), "LOB fragment") + "]");
        }
        if (change.state() != TransactionState.COMMITTED) {
            text.write("  [" + change.state() + " transaction]");
        }
    }
}
