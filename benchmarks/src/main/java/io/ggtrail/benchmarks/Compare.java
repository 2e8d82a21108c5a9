package io.ggtrail.benchmarks;

import io.ggtrail.format.record.ByteOrders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times whole processes of ggtrail beside their yardsticks, turn and turn about, and prints the ratios of the medians. */
public final class Compare {
    static final long FILE_BYTES = 500_000_000;
    private static final int ROUNDS = 7;

    /** A headline job that takes longer than this in all is run fewer times; the many others get an eighth of it. */
    private static final double SECONDS_PER_JOB = 15;

    /** The launcher of another build, to time beside this one. */
    private static final @Nullable String BASELINE = System.getenv("GGTRAIL_BENCHMARK_BASELINE");

    private static final String NO_BASELINE = " | |";

    private final Path data;
    private final Pattern only;

    private Compare(Path data, Pattern only) {
        this.data = data;
        this.only = only;
    }

    /** Arguments: the folder for generated trails, and a regular expression for the jobs to time. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Compare compare = new Compare(Path.of(args[0]), Pattern.compile(args.length > 1 ? args[1] : "^(big|little)"));
        System.out.println(
                "| trail: work | seconds | yardstick | seconds | time / yardstick | yardstick / time | baseline, seconds | baseline / time |\n|---|--:|---|--:|--:|--:|--:|--:|");
        compare.all();
    }

    private void all() throws IOException, InterruptedException {
        if (only.matcher("growth").find()) {
            new Growth(data.resolve("growth")).run();
        }
        if (only.matcher("weekend").find()) {
            Weekends.run(data.resolve("weekend"));
        }
        Ledgers.run(data.resolve("ledger"), only);
        Generator big = new Generator(data.resolve("big"), Workload.Shape.MIXED, ByteOrders.BIG, 4, FILE_BYTES);
        for (Generator trail : List.of(
                big,
                new Generator(data.resolve("huge"), Workload.Shape.MIXED, ByteOrders.BIG, 20, FILE_BYTES),
                new Generator(data.resolve("files"), Workload.Shape.MIXED, ByteOrders.BIG, 2000, FILE_BYTES / 2000))) {
            if (only.matcher("index: " + trail.folder().getFileName()).find()) {
                Indexes.run(trail.folder().getFileName().toString(), trail);
            }
        }
        headline("big", big);
        headline(
                "little",
                new Generator(data.resolve("little"), Workload.Shape.MIXED, ByteOrders.LITTLE, 4, FILE_BYTES));
        time(
                "packed",
                big,
                "gzip",
                "scan PACKED.gz --keys KEYS",
                "sh|-c|ls PACKED.gz/* | xargs -P CORES -n 1 gzip -dc");
        time(
                "packed",
                big,
                "zstd",
                "scan PACKED.zst --keys KEYS",
                "sh|-c|ls PACKED.zst/* | xargs -P CORES -n 1 zstd -dc");
        shapes("one", new Generator(data.resolve("one"), Workload.Shape.MIXED, ByteOrders.BIG, 1, FILE_BYTES));
        shapes("tenth", new Generator(data.resolve("tenth"), Workload.Shape.MIXED, ByteOrders.BIG, 1, FILE_BYTES / 10));
        shapes("small", new Generator(data.resolve("small"), Workload.Shape.MIXED, ByteOrders.BIG, 1, 20_000));
        shapes(
                "files",
                new Generator(data.resolve("files"), Workload.Shape.MIXED, ByteOrders.BIG, 2000, FILE_BYTES / 2000));
        shapes("wide", new Generator(data.resolve("wide"), Workload.Shape.WIDE, ByteOrders.BIG, 1, FILE_BYTES));
        shapes("tables", new Generator(data.resolve("tables"), Workload.Shape.MANY, ByteOrders.BIG, 1, FILE_BYTES));
        shapes(
                "unicode",
                new Generator(data.resolve("unicode"), Workload.Shape.UNICODE, ByteOrders.BIG, 1, FILE_BYTES));
    }

    private void headline(String name, Generator trail) throws IOException, InterruptedException {
        String oneKey = "rg -aFc ID FILES";
        for (String kind : List.of("integer", "text", "composite")) {
            time(
                    name,
                    trail,
                    "10,000 " + kind + " keys",
                    "scan TRAIL --keys FOLDER/" + kind + "-keys.txt",
                    "rg -aF --count-matches -f FOLDER/" + kind + "-patterns.txt FILES");
        }
        time(name, trail, "count", "scan TRAIL --count", oneKey);
        time(name, trail, "info", "info TRAIL", oneKey);
        time(name, trail, "show, small file", "show testdata/lab/dirdat/ea --at 7:2733", "java -version");
        time(name, trail, "show, end of 500 MB", "show TRAIL --at LAST", "java -version");
        time(name, trail, "one number key", "scan TRAIL --key ORDER_ID=ID", oneKey);
        time(name, trail, "one text key", "scan TRAIL --key CUST_CODE=KEY", "rg -aFc KEY FILES");
        time(name, trail, "stats", "stats TRAIL", oneKey);
        time(name, trail, "verify", "verify TRAIL", oneKey);
        time(
                name,
                trail,
                "history of one key",
                "history TRAIL --table ORDERS --key ORDER_ID=ID",
                "scan TRAIL --key ORDER_ID=ID");
        time(name, trail, "diff", "diff TRAIL TRAIL", "verify TRAIL");
        time(name, trail, "locate", "locate TRAIL --csn CSN", oneKey);
        time(name, trail, "every change as JSON", "scan TRAIL --format json", oneKey);
        time(
                name,
                trail,
                "10,000 exceptions",
                "explain FOLDER/exceptions-10000.csv --trail TRAIL",
                "scan TRAIL --keys KEYS");
        time(
                name,
                trail,
                "100,000 exceptions",
                "explain FOLDER/exceptions-100000.csv --trail TRAIL",
                "scan TRAIL --keys KEYS");
        time(
                name,
                trail,
                "10,000 failures in ggserr.log",
                "explain FOLDER/ggserr.log --trail TRAIL",
                "scan TRAIL --keys KEYS");
        time(name, trail, "shell COUNT", "sh|-c|echo count | ./ggtrail logdump FIRST", "scan FIRST --count");
        time(
                name,
                trail,
                "shell NEXT, no match",
                "sh|-c|echo 'filter key CUST_CODE=none; n' | ./ggtrail logdump FIRST",
                "scan FIRST --key CUST_CODE=none");
    }

    private void shapes(String name, Generator trail) throws IOException, InterruptedException {
        List<String> jobs = new ArrayList<>(List.of(
                "stats TRAIL",
                "verify TRAIL",
                "diff TRAIL TRAIL",
                "history TRAIL --keys KEYS",
                "info TRAIL",
                "capture TRAIL",
                "locate TRAIL --csn CSN",
                "show TRAIL --at LAST --history",
                "explain FOLDER/exceptions-10000.csv --trail TRAIL"));
        for (String options : List.of(
                "--keys KEYS",
                "--count",
                "--where PRICE_1>99990",
                "--contains nowhere",
                "--changed NAME_0 --count",
                "--since 2030-01-01Z",
                "--after-csn CSN",
                "--format text",
                "--format json",
                "--format ogg-json",
                "--format sql",
                "--format undo-sql",
                "--format csv --force --output SCRATCH",
                "--format change-table --force --output SCRATCH",
                "--format trail --force --output SCRATCH/slice")) {
            jobs.add("scan TRAIL " + options);
        }
        for (String job : jobs) {
            time(name, trail, job.replaceAll(" (TRAIL|--force.*|FOLDER.*|CSN|LAST|KEYS)", ""), job, "rg -aFc ID FILES");
        }
    }

    private void time(String name, Generator trail, String work, String job, String yardstick)
            throws IOException, InterruptedException {
        if (!only.matcher(name + ": " + work).find()) {
            return;
        }
        Commands commands = new Commands(trail.generateIfAbsent());
        List<String> theirs = commands.expand(yardstick);
        List<List<String>> runners = new ArrayList<>(List.of(commands.expand(job), theirs));
        if (theirs.get(0).equals("rg")) {
            runners.add(commands.expand(yardstick.replace("rg ", "rg --mmap ")));
        }
        int yardsticks = runners.size();
        if (BASELINE != null) {
            runners.add(runners.get(0).stream()
                    .map(word -> word.replace("./ggtrail", BASELINE))
                    .toList());
        }
        double[] seconds = medians(runners, trail.files() == 4);
        double their = Arrays.stream(seconds, 1, yardsticks).min().orElseThrow();
        String label = yardstick.replaceAll(".* -n 1 | [A-Z].*", "") + (their < seconds[1] ? " --mmap" : "");
        System.out.println(cells(name + ": " + work, seconds[0], "`" + label + "`", their)
                + (BASELINE == null
                        ? NO_BASELINE
                        : String.format(
                                Locale.ROOT, " %.3f | %.2f |", seconds[yardsticks], seconds[yardsticks] / seconds[0])));
    }

    /** A first round warms the caches, and counts only if the job is too slow for another. */
    static double[] medians(List<List<String>> commands, boolean headline) throws IOException, InterruptedException {
        double[] first = new double[commands.size()];
        for (int index = 0; index < first.length; index++) {
            first[index] = Commands.seconds(commands.get(index));
        }
        int rounds = (int) Math.min(
                ROUNDS,
                (headline ? SECONDS_PER_JOB : SECONDS_PER_JOB / 8)
                        / Arrays.stream(first).sum());
        double[][] times = new double[first.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int index = 0; index < first.length; index++) {
                times[index][round] = Commands.seconds(commands.get(index));
            }
        }
        return rounds == 0
                ? first
                : Arrays.stream(times).mapToDouble(Compare::median).toArray();
    }

    /** A line of the table, for work that is not timed against a baseline. */
    static void print(String work, double our, String yardstick, double their) {
        System.out.println(cells(work, our, yardstick, their) + NO_BASELINE);
    }

    private static String cells(String work, double our, String yardstick, double their) {
        return String.format(
                Locale.ROOT,
                "| %s | %.3f | %s | %.3f | %.2f | %.2f |",
                work,
                our,
                yardstick,
                their,
                our / their,
                their / our);
    }

    static double median(double[] times) {
        Arrays.sort(times);
        return times[times.length / 2];
    }
}
