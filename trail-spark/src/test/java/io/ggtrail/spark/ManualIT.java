package io.ggtrail.spark;

import static io.ggtrail.spark.LocalSpark.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Runs docs/spark.md with the jar that users get, on two executor processes that read from HDFS. */
@EnabledIfEnvironmentVariable(
        named = "SPARK_HOME",
        matches = ".+",
        disabledReason = ".ci/run installs a Spark for this test")
class ManualIT {
    private static final Path BIN = Path.of(System.getenv().getOrDefault("SPARK_HOME", ""), "bin");

    @TempDir
    Path folder;

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(ROOT.resolve("docs/spark.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void theShellPrintsWhatTheManualShows() throws IOException, InterruptedException {
        Configuration hadoop = new Configuration();
        hadoop.set(MiniDFSCluster.HDFS_MINIDFS_BASEDIR, folder.resolve("hdfs").toString());
        try (MiniDFSCluster hdfs = new MiniDFSCluster.Builder(hadoop).build()) {
            hdfs.getFileSystem()
                    .copyFromLocalFile(
                            new org.apache.hadoop.fs.Path(
                                    ROOT.resolve("testdata/lab/dirdat").toUri()),
                            new org.apache.hadoop.fs.Path("/dirdat"));
            String script = String.join("", blocks("scala"))
                    .replace("testdata/lab/dirdat", hdfs.getURI() + "/dirdat")
                    .replace("\"accounts.parquet", "\"" + hdfs.getURI() + "/accounts.parquet");

            String printed = run("spark-shell", "local-cluster[2,1,1024]", script);

            assertThat(blocks("text"))
                    .isNotEmpty()
                    .allSatisfy(shown -> assertThat(printed).contains(shown.strip()));
            assertThat(hdfs.getFileSystem().exists(new org.apache.hadoop.fs.Path("/accounts.parquet/_SUCCESS")))
                    .isTrue();
        }
    }

    @Test
    void soDoesPySpark() throws IOException, InterruptedException {
        String script = String.join("", blocks("python")).replace("testdata/", ROOT + "/testdata/");

        assertThat(run("pyspark", "local[2]", script))
                .contains(blocks("text").get(1).strip());
        assertThat(folder.resolve("accounts.parquet/_SUCCESS")).exists();
    }

    private String run(String shell, String master, String script) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        BIN.resolve(shell).toString(),
                        "--master",
                        master,
                        "--jars",
                        System.getProperty("ggtrail.jar"),
                        "--conf",
                        "spark.ui.enabled=false",
                        "--conf",
                        "spark.ui.showConsoleProgress=false")
                .directory(folder.toFile())
                .redirectInput(
                        Files.writeString(folder.resolve("script"), script).toFile())
                .redirectErrorStream(true);
        command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        command.environment().put("SPARK_SCALA_VERSION", "2.13");
        // Python makes the session only for a prompt.
        command.environment().put("PYSPARK_DRIVER_PYTHON_OPTS", "-i");
        Process process = command.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }
}
