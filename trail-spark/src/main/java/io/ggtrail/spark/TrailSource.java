package io.ggtrail.spark;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The data source {@code ggtrail}. Spark makes one for each {@code load}. */
public final class TrailSource implements TableProvider, DataSourceRegister {
    private @Nullable Source source;

    public TrailSource() {}

    @Override
    public String shortName() {
        return "ggtrail";
    }

    /** The user's schema then gives some of a table's columns other types. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return source(options).schema(null);
    }

    @Override
    public org.apache.spark.sql.connector.catalog.Table getTable(
            StructType schema, Transform[] partitioning, Map<String, String> properties) {
        Source own = source(new CaseInsensitiveStringMap(properties));
        return new TrailTable(own, own.schema(schema));
    }

    private Source source(CaseInsensitiveStringMap options) {
        if (source == null) {
            source = Source.of(options, SparkSession.active());
        }
        return source;
    }

    private record TrailTable(Source source, StructType struct) implements SupportsRead {
        @Override
        public String name() {
            return "ggtrail " + source.name();
        }

        @Override
        @SuppressWarnings("deprecation") // Spark 4.0 deprecates it, and still requires it.
        public StructType schema() {
            return struct;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.BATCH_READ);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            return new TrailScanBuilder(source, struct);
        }
    }
}
