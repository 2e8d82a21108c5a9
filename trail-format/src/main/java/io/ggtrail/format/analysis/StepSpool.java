package io.ggtrail.format.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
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
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(block);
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
            if (block.size() >= BLOCK_BYTES) {
                block.writeTo(Channels.newOutputStream(file));
                blockSizes.push(block.size());
                block.reset();
            }
        } catch (IOException failure) {
            throw new TrailException("cannot write to " + System.getProperty("java.io.tmpdir"), failure);
        }
    }

    void forEachBackwards(Consumer<Step> action) throws IOException {
        readBackwards(block.toByteArray(), action);
        long at = file.size();
        for (int size : blockSizes) {
            at -= size;
            readBackwards(Channels.newInputStream(file.position(at)).readNBytes(size), action);
        }
    }

    private void readBackwards(byte[] bytes, Consumer<Step> action) {
        Deque<Step> steps = new ArrayDeque<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
            steps.push(read(in));
        }
        steps.forEach(action);
    }

    private void write(Step step) throws IOException {
        write(step.position());
        write(step.transaction());
        out.writeInt(nameIndexes.computeIfAbsent(step.table(), name -> {
            names.add(name);
            return names.size() - 1;
        }));
        out.write(step.effect.ordinal());
        out.write(step.reach.ordinal());
        out.writeLong(step.oldKey);
        out.writeLong(step.newKey);
        out.write(step.obstacle == null ? -1 : step.obstacle.kind().ordinal());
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

    private void write(Position position) throws IOException {
        out.writeLong(position.seqno());
        out.writeLong(position.rba());
    }

    private static Position position(ByteBuffer in) {
        return new Position(in.getLong(), in.getLong());
    }

    private void write(byte @Nullable [] bytes) throws IOException {
        out.writeInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.write(bytes);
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
