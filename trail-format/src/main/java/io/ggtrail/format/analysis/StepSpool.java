package io.ggtrail.format.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Any number of steps, kept in blocks in a private temporary file and read back from the last to the first. */
@SuppressWarnings("EnumOrdinal") // The file lives no longer than this object.
final class StepSpool implements Closeable {
    private static final int BLOCK_BYTES = 1 << 20;

    private final FileChannel file;
    private final Deque<Integer> blockSizes = new ArrayDeque<>();
    private final ByteBuf out = Unpooled.buffer();
    private final Map<String, Integer> nameIndexes = new HashMap<>();
    private final List<String> names = new ArrayList<>();

    StepSpool() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("ggtrail", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    void add(Step step) {
        try {
            write(step);
            if (out.readableBytes() >= BLOCK_BYTES) {
    blockSizes.push(out.readableBytes());
    while (out.isReadable()) {
        out.readBytes(file, out.readableBytes());
    }
    out.clear();
            }
        } catch (IOException failure) {
            throw new TrailException("cannot write to " + System.getProperty("java.io.tmpdir"), failure);
        }
    }

    void forEachBackwards(Consumer<Step> action) throws IOException {
        readBackwards(action);
        long at = file.size();
        for (int size : blockSizes) {
            at -= size;
            out.clear();
while (out.writerIndex() < size) {
    if (out.writeBytes(file, at + out.writerIndex(), size - out.writerIndex()) < 0) {
        throw new EOFException("a temporary file was cut short");
    }
}
readBackwards(action);
        }
    }

    private void readBackwards(Consumer<Step> action) {
        Deque<Step> steps = new ArrayDeque<>();
        for (ByteBuffer in = out.nioBuffer(); in.hasRemaining(); ) {
            steps.push(read(in));
        }
        steps.forEach(action);
    }

    private void write(Step step) {
        write(step.position());
        write(step.transaction());
        out.writeInt(nameIndexes.computeIfAbsent(step.table(), name -> {
            names.add(name);
            return names.size() - 1;
        }));
        out.writeByte(step.effect.ordinal());
        out.writeByte(step.reach.ordinal());
        out.writeLong(step.oldKey);
        out.writeLong(step.newKey);
        out.writeByte(step.obstacle == null ? -1 : step.obstacle.kind().ordinal());
        if (step.obstacle != null) {
            write(step.obstacle.position());
        }
        String flaw = step.draft == null ? null : step.draft.flaw();
        write(step.draft == null ? null : step.draft.text());
        write(flaw == null ? null : flaw.getBytes(UTF_8));
    }

    private Step read(ByteBuffer in) {
        Step step = new Step(
                position(in),
                position(in),
                names.get(in.getInt()),
                Effect.values()[in.get()],
                Step.Reach.values()[in.get()]);
        step.oldKey = in.getLong();
        step.newKey = in.getLong();
        int obstacle = in.get();
        if (obstacle >= 0) {
            step.obstruct(Obstacle.Kind.values()[obstacle], position(in));
        }
        byte[] text = bytes(in);
        byte[] flaw = bytes(in);
        step.draft = text == null ? null : new Step.Draft(text, flaw == null ? null : new String(flaw, UTF_8));
        return step;
    }

    private void write(Position position) {
        out.writeLong(position.seqno());
        out.writeLong(position.rba());
    }

    private static Position position(ByteBuffer in) {
        return new Position(in.getLong(), in.getLong());
    }

    private void write(byte @Nullable [] bytes) {
        out.writeInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.writeBytes(bytes);
        }
    }

    private static byte @Nullable [] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
