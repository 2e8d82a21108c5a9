package io.ggtrail.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.date_format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One session for all tests, and the command line to hold it against. */
final class LocalSpark {
    static final Path ROOT = Path.of(System.getProperty("ggtrail.root")).normalize();

    private static final List<String> SHARED_FIELDS = List.of(
            "seqno",
            "rba",
            "table",
            "op",
            "commit_ts",
            "csn",
            "xid",
            "state",
            "key",
            "before",
            "after",
            "row",
            "missing");

    private LocalSpark() {}

    static SparkSession session() {
        return SparkSession.builder()
                .master("local[3]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.warehouse.dir", "target/warehouse")
                .getOrCreate();
    }

    static DataFrameReader read() {
        return session().read().format("ggtrail");
    }

    /** In the fields and the spelling that {@code scan --format json} has too. */
    static List<JsonNode> changes(Dataset<Row> changes) {
        return changes
                .withColumn("commit_ts", date_format(changes.col("commit_ts"), "yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'"))
                .toJSON()
                .collectAsList()
                .stream()
                .map(LocalSpark::sharedFields)
                .toList();
    }

    static List<JsonNode> scan(Path trail, String... options) throws IOException {
        ProcessBuilder command = new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        ROOT.resolve("ggtrail").toString(),
                                        "scan",
                                        trail.toString(),
                                        "--format",
                                        "json"),
                                Stream.of(options))
                        .toList())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment()
                .put("XDG_CACHE_HOME", Path.of("target/cache").toAbsolutePath().toString());
        return new String(command.start().getInputStream().readAllBytes(), UTF_8)
                .lines()
                .map(LocalSpark::sharedFields)
                .toList();
    }

    /** Spark leaves out a field that is null. */
    static JsonNode sharedFields(String line) {
        try {
            ObjectNode change = ((ObjectNode) new ObjectMapper().readTree(line)).retain(SHARED_FIELDS);
            change.properties().removeIf(field -> field.getValue().isNull());
            return change;
        } catch (JsonProcessingException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    static List<String> lines(Dataset<Row> rows) {
        return rows.collectAsList().stream().map(row -> row.mkString("|")).toList();
    }
}
