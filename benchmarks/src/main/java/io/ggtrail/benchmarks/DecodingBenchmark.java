package io.ggtrail.benchmarks;

import io.ggtrail.format.Position;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.ValueVisitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One thread over one generated file of 50 MB: each operation is a whole pass. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init")
public class DecodingBenchmark {
    @Param({"big", "little"})
    public String order;

    private Trail trail;
    private Selection keys;
    private Position last;

    @Setup
    public void generate() throws IOException {
        Path folder = Path.of(System.getProperty("ggtrail.data"), "jmh-" + order);
        Generator generator = new Generator(
                        folder,
                        Workload.Shape.MIXED,
                        order.equals("big") ? ByteOrders.BIG : ByteOrders.LITTLE,
                        1,
                        50_000_000)
                .generateIfAbsent();
        trail = Trail.open(generator.prefix());
        keys = new Selection()
                .keys(new Keys(Files.readAllLines(folder.resolve("text-keys.txt")).stream()
                        .map(Key::parse)
                        .toList()));
        last = Position.parse(generator.lastOfFirstFile());
    }

    @Benchmark
    public long frames() {
        long count = 0;
        try (RecordCursor records = new RecordCursor(trail, TrailListener.STRICT::problem)) {
            while (records.next()) {
                count++;
            }
        }
        return count;
    }

    @Benchmark
    public long allColumns() {
        Lengths lengths = new Lengths();
        return sum(change -> {
            lengths.sum = 0;
            List<Column> columns = change.table().columns();
            for (int index = 0; index < columns.size(); index++) {
                Column column = columns.get(index);
                Image source = change.sourceOf(column);
                if (source != null) {
                    source.visit(column, lengths);
                }
            }
            return lengths.sum;
        });
    }

    @Benchmark
    public long keyLookup() {
        return sum(change -> keys.test(change) == Verdict.YES ? 1 : 0);
    }

    @Benchmark
    public Change seekLastRecord() {
        return new Seek(trail).change(last);
    }

    private long sum(ToLongFunction<ChangeCursor> work) {
        long total = 0;
        try (ChangeCursor changes = new ChangeCursor(trail, TrailListener.STRICT)) {
            while (changes.next()) {
                total += work.applyAsLong(changes);
            }
        }
        return total;
    }

    private static final class Lengths implements ValueVisitor<RuntimeException> {
        long sum;

        @Override
        public void text(Column column, byte[] bytes, int offset, int length) {
            sum += length;
        }

        @Override
        public void number(Column column, byte[] bytes, int offset, int length) {
            sum += length;
        }

        @Override
        public void time(Column column, byte[] bytes, int offset, int length) {
            sum += length;
        }

        @Override
        public void bytes(Column column, byte[] bytes, int offset, int length) {
            sum += length;
        }

        @Override
        public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) {
            sum += length;
        }

        @Override
        public void nullValue(Column column) {}

        @Override
        public void missing(Column column, boolean possiblyLob) {}
    }
}
