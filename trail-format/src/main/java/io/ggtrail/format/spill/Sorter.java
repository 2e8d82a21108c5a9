package io.ggtrail.format.spill;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of items, keeping equal ones as they came. What doesn't fit in memory waits in a {@link Spool}, in
 * sorted runs that are merged as they are read. For one thread.
 *
 * @param <T> the items
 */
public final class Sorter<T> implements AutoCloseable {
    private static final int BLOCK_BYTES = 32 << 10;

    private final long budget = Math.min(Runtime.getRuntime().maxMemory() / 10, 96 << 20);
    private final Comparator<? super T> order;
    private final Codec<T> codec;
    private final List<T> held = new ArrayList<>();
    private final List<Stored> stored = new ArrayList<>();
    private long weight;
    private @Nullable Spool spool;

    private record Stored(long start, int items) {}

    public Sorter(Comparator<? super T> order, Codec<T> codec) {
        this.order = order;
        this.codec = codec;
    }

    public void add(T item) {
        held.add(item);
        weight += codec.weight(item);
        if (weight > budget) {
            spill();
        }
    }

    private void spill() {
        Spool file = spool != null ? spool : new Spool();
        spool = file;
        held.sort(order);
        stored.add(new Stored(file.endBlock(), held.size()));
        for (T item : held) {
            boolean full = file.append(out -> {
                        out.writeBoolean(true);
                        codec.write(item, out);
                    })
                    >= BLOCK_BYTES;
            if (full) {
                file.append(out -> out.writeBoolean(false));
                file.endBlock();
            }
        }
        file.endBlock();
        held.clear();
        weight = 0;
    }

    /** Gives the items in order, as often as it is called. */
    public void forEach(Consumer<? super T> action) {
        if (spool == null) {
            held.sort(order);
            held.forEach(action);
            return;
        }
        if (!held.isEmpty()) {
            spill();
        }
        Queue<Run> runs = new PriorityQueue<>(
                Comparator.<Run, T>comparing(run -> run.item, order).thenComparingLong(run -> run.start));
        try {
            for (Stored run : stored) {
                runs.add(new Run(run));
            }
            while (!runs.isEmpty()) {
                Run first = runs.remove();
                action.accept(first.item);
                if (first.advance()) {
                    runs.add(first);
                }
            }
        } catch (IOException failure) {
            throw Spool.failed(failure);
        }
    }

    @Override
    public void close() {
        held.clear();
        if (spool != null) {
            spool.close();
        }
    }

    private final class Run {
        final long start;
        T item;
        private Spool.Block block;
        private int left;

        Run(Stored run) throws IOException {
            start = run.start;
            left = run.items;
            block = requireNonNull(spool).read(start);
            item = read();
        }

        boolean advance() throws IOException {
            if (left == 0) {
                return false;
            }
            item = read();
            return true;
        }

        private T read() throws IOException {
            while (!block.in().readBoolean()) {
                block = requireNonNull(spool).read(block.next());
            }
            left--;
            return codec.read(block.in());
        }
    }
}
