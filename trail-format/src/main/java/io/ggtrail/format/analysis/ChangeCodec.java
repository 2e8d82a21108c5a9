package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Lobs;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Numbering;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores changes to rows whose images can be read. */
@SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
final class ChangeCodec implements Codec<Change> {
    private static final Operation[] OPERATIONS = Operation.values();
    private static final TransactionState[] STATES = TransactionState.values();

    private final Numbering<Table> tables = new Numbering<>();

    @Override
    public long weight(Change change) {
        return change.weight();
    }

    @Override
    public void write(Change change, DataOutput out) throws IOException {
        out.writeInt(tables.numberOf(change.table()));
        out.writeLong(change.seqno());
        out.writeLong(change.rba());
        Codec.writePosition(change.beforePosition(), out);
        Codec.writePosition(change.lastPosition(), out);
        out.write(change.operation().ordinal());
        out.write(change.ioType());
        out.writeLong(change.time());
        out.writeLong(change.auditPos());
        out.writeLong(change.auditRba());
        write(change.transaction(), out);
        out.write(change.state().ordinal());
        out.writeBoolean(change.startsTransaction());
        out.writeBoolean(change.endsTransaction());
        Codec.writeText(change.rowid(), out);
        write(change.userTokens(), out);
        write(change.before(), out);
        write(change.after(), out);
        write(change.lobs(), out);
        Fault tokens = change.tokenFault();
        Codec.writeText(tokens == null ? null : tokens.reason(), out);
        if (tokens != null) {
            Codec.writeText(tokens.hex(), out);
        }
    }

    @Override
    public Change read(DataInput in) throws IOException {
        Table table = tables.get(in.readInt());
        return new Change(
                in.readLong(),
                in.readLong(),
                Codec.readPosition(in),
                position(in),
                table,
                OPERATIONS[in.readByte()],
                in.readUnsignedByte(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                transaction(in),
                STATES[in.readByte()],
                in.readBoolean(),
                in.readBoolean(),
                Codec.readText(in),
                userTokens(in),
                image(table, in),
                image(table, in),
                lobs(in),
                null,
                null,
                tokenFault(in));
    }

    private static void write(Transaction transaction, DataOutput out) throws IOException {
        Codec.writePosition(transaction.start(), out);
        out.writeBoolean(transaction.startSeen());
        Codec.writeText(transaction.csn(), out);
        Codec.writeText(transaction.xid(), out);
        Codec.writeText(transaction.whyNoCsn(), out);
    }

    private static Transaction transaction(DataInput in) throws IOException {
        return new Transaction(
                position(in), in.readBoolean(), Codec.readText(in), Codec.readText(in), Codec.readText(in));
    }

    private static void write(Map<String, String> tokens, DataOutput out) throws IOException {
        out.writeInt(tokens.size());
        for (Map.Entry<String, String> token : tokens.entrySet()) {
            Codec.writeText(token.getKey(), out);
            Codec.writeText(token.getValue(), out);
        }
    }

    private static Map<String, String> userTokens(DataInput in) throws IOException {
        int count = in.readInt();
        Map<String, String> tokens = count == 0 ? Map.of() : new LinkedHashMap<>();
        while (tokens.size() < count) {
            tokens.put(text(in), text(in));
        }
        return tokens;
    }

    private static void write(@Nullable Image image, DataOutput out) throws IOException {
        Codec.writeBytes(image == null ? null : image.bytes(), out);
        out.writeBoolean(image != null && image.isLittleEndian());
    }

    private static @Nullable Image image(Table table, DataInput in) throws IOException {
        byte[] bytes = Codec.readBytes(in);
        boolean little = in.readBoolean();
        return bytes == null ? null : Image.of(bytes, little, table);
    }

    private static void write(@Nullable Lobs lobs, DataOutput out) throws IOException {
        out.writeInt(lobs == null ? 0 : lobs.positions().size());
        if (lobs != null) {
            for (Position position : lobs.positions()) {
                Codec.writePosition(position, out);
            }
            out.writeLong(lobs.count());
            out.writeLong(lobs.bytes());
        }
    }

    private static @Nullable Lobs lobs(DataInput in) throws IOException {
        List<Position> positions = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            positions.add(position(in));
        }
        return positions.isEmpty() ? null : new Lobs(in.readLong(), in.readLong(), List.copyOf(positions));
    }

    private static @Nullable Fault tokenFault(DataInput in) throws IOException {
        String reason = Codec.readText(in);
        return reason == null ? null : new Fault(reason, text(in));
    }

    private static Position position(DataInput in) throws IOException {
        return requireNonNull(Codec.readPosition(in));
    }

    private static String text(DataInput in) throws IOException {
        return requireNonNull(Codec.readText(in));
    }
}
