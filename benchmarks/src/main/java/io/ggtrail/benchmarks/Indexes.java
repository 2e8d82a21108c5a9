package io.ggtrail.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times look-ups with an index and without, from the page cache and from the disk. It needs Linux. */
final class Indexes {
    private Indexes() {}

    static void run(String name, Generator trail) throws IOException, InterruptedException {
        Commands commands = new Commands(trail.generateIfAbsent());
        Path index = trail.folder().resolve("index");
        Commands.useIndexIn(index);
        Path exceptions = trail.folder().resolve("exceptions-10.csv");
        Files.write(
                exceptions,
                Files.readAllLines(trail.folder().resolve("exceptions-10000.csv"))
                        .subList(0, 11));
        List<String> count = commands.expand("scan TRAIL --count --no-index");
        List<String> rebuild =
                commands.expand("sh|-c|rm -rf " + index + " && GGTRAIL_OPTS=-Xmx256m ./ggtrail index TRAIL");
        double[] building = Compare.medians(List.of(rebuild, count), true);
        Compare.print(
                name + ": `index`, "
                        + String.format(
                                Locale.ROOT,
                                "%.1f%% of the trail",
                                100.0 * size(index, "") / size(trail.folder(), "bm0")),
                building[0],
                "`scan --count`",
                building[1]);
        System.out.println(
                "\n| " + name
                        + " | seconds | times a small `show` | `--no-index`, times as long | uncached, seconds | MB read | `--no-index` uncached, seconds | MB read |\n|---|--:|--:|--:|--:|--:|--:|--:|");
        List<String> small = commands.expand("show testdata/lab/dirdat/ea --at 7:2733");
        for (String job : List.of(
                "scan TRAIL --key ORDER_ID=ID",
                "history TRAIL --key ORDER_ID=ID",
                "locate TRAIL --csn CSN",
                "show TRAIL --at LAST",
                "explain " + exceptions + " --trail TRAIL",
                "scan TRAIL --keys FOLDER/integer-keys.txt")) {
            List<String> with = commands.expand(job);
            List<String> without = commands.expand(job + " --no-index");
            double[] seconds = Compare.medians(List.of(with, small, without), true);
            System.out.printf(
                    Locale.ROOT,
                    "| `%s` | %.2f | %.1f | %.1f | %s | %s |%n",
                    job.replaceAll(" (TRAIL|--trail|\\S*[/=]\\S*|CSN|LAST)", ""),
                    seconds[0],
                    seconds[0] / seconds[1],
                    seconds[2] / seconds[0],
                    uncached(with, trail),
                    uncached(without, trail));
        }
        Commands.useIndexIn(null);
        timeMatchesAlone(name, commands);
    }

    /** What no index could beat: the same look-up in a trail that holds nothing but its matches. */
    private static void timeMatchesAlone(String name, Commands commands) throws IOException, InterruptedException {
        String keys = " --keys FOLDER/integer-keys.txt";
        Commands.seconds(commands.expand("scan TRAIL" + keys + " --format trail --force --output SCRATCH/matches"));
        double[] seconds = Compare.medians(
                List.of(commands.expand("scan SCRATCH/matches" + keys), commands.expand("scan TRAIL" + keys)), true);
        System.out.println();
        Compare.print(
                name + ": `scan --keys` of only the matches", seconds[0], "of the trail, `--no-index`", seconds[1]);
    }

    private static long size(Path folder, String prefix) throws IOException {
        try (Stream<Path> files = Files.walk(folder, prefix.isEmpty() ? Integer.MAX_VALUE : 1)) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    /** One run after the trail and its index were dropped from the page cache, which it then fills again. */
    private static String uncached(List<String> command, Generator trail) throws IOException, InterruptedException {
        String files =
                "find '" + trail.folder() + "' -type f \\( -name 'bm0*' -o -name '*.ggx' \\) -print0 | xargs -0 ";
        Commands.seconds(List.of("sh", "-c", "sync; " + files + "-I {} dd if={} iflag=nocache count=0"));
        long before = bytesFromDisk();
        double seconds = Commands.seconds(command);
        String cells = String.format(Locale.ROOT, "%.2f | %.1f", seconds, (bytesFromDisk() - before) / 1e6);
        Commands.seconds(List.of("sh", "-c", files + "cat"));
        return cells;
    }

    /** By this process and by its children that have ended. */
    private static long bytesFromDisk() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/io")).stream()
                .filter(line -> line.startsWith("read_bytes:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
