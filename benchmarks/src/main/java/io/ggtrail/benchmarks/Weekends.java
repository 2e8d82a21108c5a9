package io.ggtrail.benchmarks;

import io.ggtrail.testdata.Chromium;
import io.ggtrail.testdata.simulation.Weekend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Times explain on simulated weekends of two sizes, and a browser on the report of the smaller. */
final class Weekends {

    private static final int SEED = 53;

    /** Enough for more than 10,000 exceptions. */
    private static final int TRANSACTIONS = 100_000;

    private Weekends() {}

    static void run(Path folder) throws IOException, InterruptedException {
        Path small = Files.createDirectories(folder.resolve("small"));
        Path large = Files.createDirectories(folder.resolve("large"));
        int few = new Weekend(SEED, TRANSACTIONS, small).failures().size();
        int many = new Weekend(SEED, 10 * TRANSACTIONS, large).failures().size();
        // The first run after a build makes the class-data archive.
        Commands.seconds(explain(small, "--summary"));
        for (String output : List.of("--summary", "--format=json", "--format=html")) {
            print(
                    "weekend: " + output + ", " + many + " exceptions",
                    explain(large, output),
                    few + " exceptions",
                    explain(small, output));
        }
        Path report = small.resolve("report.html");
        Commands.seconds(explain(small, "--format=html", "--force", "--output", report.toString()));
        print(
                "weekend: Chromium starts and draws the report of " + few,
                browse(report.toUri().toString(), folder),
                "an empty page",
                browse("about:blank", folder));
    }

    private static void print(String work, List<String> command, String yardstick, List<String> beside)
            throws IOException, InterruptedException {
        Compare.print(work, Commands.seconds(command), yardstick, Commands.seconds(beside));
    }

    private static List<String> explain(Path folder, String... options) {
        return Stream.concat(
                        Stream.of(
                                "./ggtrail",
                                "explain",
                                folder.resolve("exceptions.csv").toString(),
                                "--trail",
                                folder.resolve("rt").toString()),
                        Stream.of(options))
                .toList();
    }

    private static List<String> browse(String address, Path folder) throws IOException {
        List<String> command = new ArrayList<>(List.of("chromium"));
        command.addAll(Chromium.headlessFlags());
        command.addAll(List.of(
                "--log-level=3",
                "--user-data-dir=" + Files.createTempDirectory(folder, "profile"),
                "--screenshot=" + folder.resolve("page.png"),
                address));
        return command;
    }
}
