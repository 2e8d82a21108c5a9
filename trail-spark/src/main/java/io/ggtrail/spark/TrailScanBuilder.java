package io.ggtrail.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Takes the filters and the columns that Spark pushes down. */
final class TrailScanBuilder implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
    private final Source source;
    private final List<Narrowing> narrowings = new ArrayList<>();
    private final List<Predicate> pushed = new ArrayList<>();
    private final StructType all;
    private StructType columns;

    TrailScanBuilder(Source source, StructType columns) {
        this.source = source;
        this.all = columns;
        this.columns = columns;
    }

    /** Spark gets every filter back, since a narrowing need not be exact. */
    @Override
    public Predicate[] pushPredicates(Predicate[] filters) {
        for (Predicate filter : filters) {
            Narrowing narrowing = Narrowing.of(filter, source);
            if (narrowing != null) {
                narrowings.add(narrowing);
                pushed.add(filter);
            }
        }
        return filters;
    }

    @Override
    public Predicate[] pushedPredicates() {
        return pushed.toArray(Predicate[]::new);
    }

    @Override
    public void pruneColumns(StructType required) {
        columns = new StructType(
                Arrays.stream(required.fieldNames()).map(all::apply).toArray(StructField[]::new));
    }

    @Override
    public Scan build() {
        return new Reading(source, List.copyOf(narrowings), all, columns);
    }

    private record Reading(Source source, List<Narrowing> narrowings, StructType all, StructType readSchema)
            implements Scan, Batch, PartitionReaderFactory {
        @Override
        public String description() {
            return "PushedFilters: " + narrowings + ", ReadSchema: " + readSchema.catalogString();
        }

        @Override
        public Batch toBatch() {
            return this;
        }

        @Override
        public InputPartition[] planInputPartitions() {
            return FileGroup.of(
                            source.files(), SparkSession.active().sparkContext().defaultParallelism())
                    .toArray(InputPartition[]::new);
        }

        @Override
        public PartitionReaderFactory createReaderFactory() {
            return this;
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            return new ChangeReader(
                    source,
                    (FileGroup) partition,
                    Narrowing.selection(narrowings, source),
                    new ChangeRows(source, all, readSchema));
        }
    }
}
