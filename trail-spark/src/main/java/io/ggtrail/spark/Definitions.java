package io.ggtrail.spark;

import io.ggtrail.format.analysis.Inventory;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.SparkSession;

/** A trail's table definitions, which are spread through its files. */
final class Definitions {
    private static final int CHANGES_AT_START = 200;

    private Definitions() {}

    /** Most tables are defined here, and reading that takes no job. */
    static Set<Table> atStart(TrailFiles files) {
        Set<Table> tables = new HashSet<>();
        try (Trail trail = files.open();
                ChangeCursor changes = new ChangeCursor(trail, TrailListener.SILENT)) {
            for (int count = 0; count < CHANGES_AT_START && changes.next(); count++) {
                tables.add(changes.definition());
            }
        }
        return tables;
    }

    /** What a job that walks every file makes of them all, in trail order. */
    static <T> List<T> map(TrailFiles files, SparkSession spark, FlatMapFunction<Table, T> mapper) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        List<FileGroup> groups = FileGroup.of(files, context.defaultParallelism());
        return context.parallelize(groups, groups.size())
                .flatMap(group -> {
                    Set<T> found = new LinkedHashSet<>();
                    for (Table table : in(group, files)) {
                        mapper.call(table).forEachRemaining(found::add);
                    }
                    return found.iterator();
                })
                .collect();
    }

    private static Set<Table> in(FileGroup group, TrailFiles files) {
        Set<Table> tables = new LinkedHashSet<>();
        try (Trail trail = files.open()) {
            for (long seqno : group.seqnos()) {
                new Inventory(new TrailScan(trail.only(trail.requireFile(seqno)), problem -> {}).threads(1))
                        .tables()
                        .values()
                        .forEach(versions -> versions.forEach(version -> tables.add(version.table())));
            }
        }
        return tables;
    }
}
