package io.ggtrail.cli.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Omission;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.ChangeJson;
import io.ggtrail.cli.output.Evidence;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.TextTable;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Effect;
import io.ggtrail.format.analysis.RowKeys;
import io.ggtrail.format.analysis.Version;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Sorter;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The versions of rows, put back into trail order. */
public final class VersionReport implements Consumer<Version>, AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent")
    private record Block(Position position, byte[] text) {}

    private final boolean json;
    private final RowKeys keys;
    private final Times times;
    private final Omissions omissions;
    private final Sorter<Block> blocks = new Sorter<>(comparing(Block::position), new BlockCodec());
    private @Nullable Position written;

    public VersionReport(boolean json, RowKeys keys, Times times, Omissions omissions) {
        this.json = json;
        this.keys = keys;
        this.times = times;
        this.omissions = omissions;
    }

    @Override
    public void accept(Version version) {
        Change change = version.change();
        if (version.effect() == Effect.COPY) {
            omissions.add(Omission.SENT_TWICE, change, null);
        } else if (version.effect() == Effect.ABANDONED) {
            omissions.add(Omission.UNCOMMITTED, change, "its transaction is abandoned");
        } else {
            omissions.check(change);
            omissions.checkValues(change);
            blocks.add(new Block(
                    change.position(), json ? json(version) : text(version).getBytes(UTF_8)));
        }
    }

    /** Returns whether there was any. */
    public boolean write(OutputStream out) {
        blocks.forEach(block -> {
            try {
                if (!block.position.equals(written)) {
                    out.write(json || written == null ? new byte[0] : new byte[] {'\n'});
                    out.write(block.text);
                }
                written = block.position;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        return written != null;
    }

    private byte[] json(Version version) {
        Map<String, @Nullable Object> more = Json.object("changed", version.changed());
        List<String> notes = notes(version);
        more.computeIfAbsent("notes", absent -> notes.isEmpty() ? null : notes);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            Json.line(line, ChangeJson.of(version.row(), more, times));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return line.toByteArray();
    }

    private String text(Version version) {
        Change change = version.change();
        List<Column> key =
                change.operation().hasRow() && keys.isUnique(change.table()) ? keys.columns(change.table()) : List.of();
        String heading = times.toSeconds(change.time()) + "  " + change.operation() + " "
                + change.table().name()
                + (key.isEmpty() ? "" : " " + RowText.of(key, change::value))
                + "  at " + change.position() + (change.csn() == null ? "" : "  CSN " + change.csn())
                + (change.xid() == null ? "" : "  XID " + change.xid());
        TextTable lines = new TextTable();
        change.userTokens().forEach((name, value) -> lines.row("token " + name, value));
        for (Column column :
                change.operation() == Operation.DELETE ? change.table().columns() : version.changed()) {
            Value old = version.prior().value(column);
            Change seen = change.operation() == Operation.DELETE
                    ? version.row().lastSeen().get(column)
                    : version.prior().lastSeen(column);
            String was = RowText.of(old) + (seen == null ? "" : " (last seen at " + seen.position() + ")");
            if (change.operation() == Operation.UPDATE) {
                lines.row(column, was + " → " + RowText.of(change.value(column)));
            } else if (change.operation() != Operation.DELETE && !key.contains(column)) {
                lines.row(column, RowText.of(change.value(column)));
            } else if (old.isKnown() && !key.contains(column)) {
                lines.row(column, "was " + was);
            }
        }
        if (version.contradicted() != null && change.operation() == Operation.UPDATE) {
            // What the row held before is no guide to the columns that the update left alone.
            change.table().columns().stream()
                    .filter(column -> !key.contains(column)
                            && !version.changed().contains(column)
                            && change.value(column).isKnown())
                    .forEach(column ->
                            lines.row(column, RowText.of(change.value(column)) + " (as the update found it)"));
        }
        return Printable.of(heading) + "\n" + lines.indented("  ")
                + notes(version).stream()
                        .map(note -> "  (" + Printable.of(note) + ")\n")
                        .collect(joining());
    }

    private static List<String> notes(Version version) {
        Change change = version.change();
        List<String> notes = new ArrayList<>(0);
        if (version.doubt() != null) {
            notes.add("the row may have changed unseen since its previous version: " + Evidence.of(version.doubt()));
        }
        if (version.contradicted() != null) {
            notes.add(Evidence.ofMisfit(change, version.contradicted()));
        }
        if (version.effect() != Effect.APPLIED) {
            notes.add(
                    version.effect() == Effect.LATE
                            ? "it was sent after work that the source committed later"
                            : "the trail does not hold its transaction whole");
        }
        if (change.lobs() != null) {
            notes.add("it has " + Printable.count(change.lobs().count(), "LOB fragment")
                    + ", so a column that is not listed may have changed too");
        }
        if (change.ddl() != null) {
            notes.add(Evidence.of(change) + " removed every row");
        }
        return notes;
    }

    @Override
    public void close() {
        blocks.close();
    }

    private static final class BlockCodec implements Codec<Block> {
        @Override
        public long weight(Block block) {
            return 100L + block.text.length;
        }

        @Override
        public void write(Block block, DataOutput out) throws IOException {
            Codec.writePosition(block.position, out);
            Codec.writeBytes(block.text, out);
        }

        @Override
        public Block read(DataInput in) throws IOException {
            return new Block(requireNonNull(Codec.readPosition(in)), requireNonNull(Codec.readBytes(in)));
        }
    }
}
