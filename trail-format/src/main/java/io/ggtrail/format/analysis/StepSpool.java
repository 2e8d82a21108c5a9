package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.spill.Codec;
import io.ggtrail.format.spill.Numbering;
import io.ggtrail.format.spill.Spool;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Any number of steps, kept in a temporary file and read back from the last to the first. */
@SuppressWarnings("EnumOrdinal") // The file lives no longer than this object.
final class StepSpool implements Closeable {
    private static final int BLOCK_BYTES = 256 << 10;

    private record Stored(long start, int steps) {}

    private final Spool spool = new Spool();
    private final Deque<Stored> blocks = new ArrayDeque<>();
    private final Numbering<String> tables = new Numbering<>();
    private long blockStart;
    private int stepsInBlock;

    void add(Step step) {
        stepsInBlock++;
        if (spool.append(out -> write(step, out)) >= BLOCK_BYTES) {
            endBlock();
        }
    }

    private void endBlock() {
        if (stepsInBlock > 0) {
            blocks.push(new Stored(blockStart, stepsInBlock));
            blockStart = spool.endBlock();
            stepsInBlock = 0;
        }
    }

    void forEachBackwards(Consumer<Step> action) throws IOException {
        endBlock();
        for (Stored block : blocks) {
            DataInput in = spool.read(block.start).in();
            Deque<Step> steps = new ArrayDeque<>();
            while (steps.size() < block.steps) {
                steps.push(read(in));
            }
            steps.forEach(action);
        }
    }

    private void write(Step step, DataOutput out) throws IOException {
        Codec.writePosition(step.position(), out);
        Codec.writePosition(step.transaction(), out);
        out.writeInt(tables.numberOf(step.table()));
        out.write(step.effect.ordinal());
        out.write(step.reach.ordinal());
        out.writeLong(step.oldKey);
        out.writeLong(step.newKey);
        Obstacle obstacle = step.obstacle;
        Codec.writePosition(obstacle == null ? null : obstacle.position(), out);
        out.write(obstacle == null ? 0 : obstacle.kind().ordinal());
        Codec.writeBytes(step.draft == null ? null : step.draft.text(), out);
        Codec.writeText(step.draft == null ? null : step.draft.flaw(), out);
    }

    private Step read(DataInput in) throws IOException {
        Step step = new Step(
                requireNonNull(Codec.readPosition(in)),
                requireNonNull(Codec.readPosition(in)),
                tables.get(in.readInt()),
                Effect.values()[in.readByte()],
                Step.Reach.values()[in.readByte()]);
        step.oldKey = in.readLong();
        step.newKey = in.readLong();
        Position inTheWay = Codec.readPosition(in);
        int kind = in.readByte();
        if (inTheWay != null) {
            step.obstruct(Obstacle.Kind.values()[kind], inTheWay);
        }
        byte[] text = Codec.readBytes(in);
        String flaw = Codec.readText(in);
        step.draft = text == null ? null : new Step.Draft(text, flaw);
        return step;
    }

    @Override
    public void close() {
        spool.close();
    }
}
