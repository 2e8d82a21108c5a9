package io.ggtrail.benchmarks;

import io.ggtrail.format.record.ByteOrders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** Times Spark's jobs on 2 GB, each from its {@code load} on, in a session that has started and run it once. */
public final class SparkJobs {
    private static final int ROUNDS = 3;
    private static final String TABLE = "SHOP.ORDERS";

    private final Generator trail;
    private final String jar;
    private final Commands commands;

    private SparkJobs(Generator trail, String jar) {
        this.trail = trail;
        this.jar = jar;
        this.commands = new Commands(trail);
    }

    /** Arguments: the folder for generated trails, and the data source's jar. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Generator big =
                new Generator(Path.of(args[0], "big"), Workload.Shape.MIXED, ByteOrders.BIG, 4, Compare.FILE_BYTES);
        SparkJobs jobs = new SparkJobs(big.generateIfAbsent(), args[1]);
        jobs.besideTheCommandLine();
        Compare.print("Parquet on two executors", jobs.onExecutors(2), "on one", jobs.onExecutors(1));
    }

    private void besideTheCommandLine() throws IOException, InterruptedException {
        SparkSession spark = start("local[*]");
        String key = Workload.id(100);
        Compare.print(
                "count",
                seconds(() -> spark.read()
                        .format("ggtrail")
                        .load(trail.prefix().toString())
                        .count()),
                "`scan --count`",
                command("scan TRAIL --count"));
        double scanning = command("scan TRAIL --key ORDER_ID=ID");
        Compare.print(
                "one key, by the option `keys`",
                seconds(() -> spark.read()
                        .format("ggtrail")
                        .option("keys", "ORDER_ID=" + key)
                        .load(trail.prefix().toString())
                        .collectAsList()),
                "`scan --key`",
                scanning);
        Dataset<Row> orders = orders(spark);
        Compare.print(
                "one key, by `where` on a loaded table",
                seconds(() -> orders.where("ORDER_ID = " + key).collectAsList()),
                "`scan --key`",
                scanning);
        Compare.print("`load` of a table", seconds(() -> orders(spark)), "`info`", command("info TRAIL"));
        Path json = trail.folder().resolve("scratch/orders.json");
        Compare.print(
                "Parquet of one table",
                seconds(() -> export(orders(spark))),
                "`scan --format json`, then Spark's JSON reader with a schema",
                command("scan TRAIL --table " + TABLE + " --format json --force --output SCRATCH/orders.json")
                        + seconds(() -> export(fromJson(spark, json, orders))));
        spark.stop();
    }

    private static Dataset<Row> fromJson(SparkSession spark, Path json, Dataset<Row> like) {
        Dataset<Row> own = like.drop("_seqno", "_rba", "_op", "_commit_ts", "_csn", "_xid", "_missing");
        return spark.read()
                .schema(
                        "seqno bigint, rba bigint, op string, commit_ts timestamp, csn string, xid string, missing array<string>, row "
                                + own.schema().catalogString())
                .json(json.toString())
                .selectExpr("row.*", "seqno", "rba", "op", "commit_ts", "csn", "xid", "missing");
    }

    private double onExecutors(int executors) {
        SparkSession spark = start("local-cluster[" + executors + ",1,1024]");
        double seconds = seconds(() -> export(orders(spark)));
        spark.stop();
        return seconds;
    }

    private SparkSession start(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.jars", jar)
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "ERROR")
                .config("spark.executorEnv.SPARK_SCALA_VERSION", "2.13")
                .getOrCreate();
    }

    private Dataset<Row> orders(SparkSession spark) {
        return spark.read()
                .format("ggtrail")
                .option("table", TABLE)
                .load(trail.prefix().toString());
    }

    private void export(Dataset<Row> rows) {
        rows.write()
                .mode(SaveMode.Overwrite)
                .parquet(trail.folder().resolve("scratch/orders.parquet").toString());
    }

    private double command(String job) throws IOException, InterruptedException {
        return Compare.medians(List.of(commands.expand(job)), true)[0];
    }

    private static double seconds(Runnable job) {
        job.run();
        double[] times = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            job.run();
            times[round] = (System.nanoTime() - start) / 1e9;
        }
        return Compare.median(times);
    }
}
