package io.ggtrail.benchmarks;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in a command's capitalised words for one generated trail, and runs it. */
final class Commands {
    private static final Set<String> YARDSTICKS = Set.of("rg", "cat", "java", "sh");

    /** Every other benchmark runs without an index, whatever the user has. */
    private static @Nullable Path index;

    private final Generator trail;
    private final List<String> files;

    Commands(Generator trail) {
        this.trail = trail;
        try (Trail opened = Trail.open(trail.prefix())) {
            this.files = opened.files().stream().map(TrailFile::name).toList();
        }
    }

    static void useIndexIn(@Nullable Path folder) {
        index = folder;
    }

    /** Words are split at blanks, or for {@code sh|-c|script} at its first two bars. Anything else is ggtrail's. */
    List<String> expand(String template) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        for (String word : template.startsWith("sh|") ? template.split("\\|", 3) : template.split(" ", -1)) {
            command.addAll(word.equals("FILES") ? files : List.of(fill(word)));
        }
        if (!YARDSTICKS.contains(command.get(0))) {
            command.add(0, "./ggtrail");
        }
        return command;
    }

    private String fill(String word) throws IOException, InterruptedException {
        Path folder = trail.folder();
        if (word.startsWith("PACKED")) {
            pack(word.endsWith("gz") ? "gzip" : "zstd", word.substring("PACKED".length()));
        }
        Map<String, String> values = Map.ofEntries(
                Map.entry("TRAIL", trail.prefix().toString()),
                Map.entry("FIRST", files.get(0)),
                Map.entry("FOLDER", folder.toString()),
                Map.entry("KEYS", folder.resolve("text-keys.txt").toString()),
                Map.entry("PATTERNS", folder.resolve("text-patterns.txt").toString()),
                Map.entry("KEY", trail.shape().code(100)),
                Map.entry("ID", Workload.id(100)),
                Map.entry("LAST", trail.lastOfFirstFile()),
                Map.entry("CSN", trail.lateCsn()),
                Map.entry("PACKED", folder.resolve("packed").toString()),
                Map.entry(
                        "SCRATCH",
                        Files.createDirectories(folder.resolve("scratch")).toString()),
                Map.entry("CORES", Integer.toString(Runtime.getRuntime().availableProcessors())));
        return Pattern.compile("\\b[A-Z]+\\b")
                .matcher(word)
                .replaceAll(found -> Matcher.quoteReplacement(values.getOrDefault(found.group(), found.group())));
    }

    private void pack(String compressor, String suffix) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(trail.folder().resolve("packed" + suffix));
        for (String file : files) {
            Path packed = folder.resolve(Path.of(file).getFileName() + suffix);
            if (!Files.exists(packed)) {
                seconds(List.of(
                        "sh",
                        "-c",
                        compressor + " -3 -c \"$0\" > \"$1.part\" && mv \"$1.part\" \"$1\"",
                        file,
                        packed.toString()));
            }
        }
    }

    /** A small comparison runs as a user's would, and a large one in the heap that the manual states. */
    private static String heapOf(List<String> command) {
        if (command.contains("compare") || command.contains("--as-of-csn")) {
            return command.stream().anyMatch(word -> word.contains("/100000/")) ? "" : "-Xmx512m";
        }
        return command.contains("explain") || command.contains("--history") ? "-Xmx1g" : "-Xmx128m";
    }

    /** Output is dropped; ripgrep's through a pipe, so that it cannot tell that nobody reads it. */
    static double seconds(List<String> command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        if (!command.get(0).equals("rg")) {
            builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
        }
        builder.environment().put("GGTRAIL_OPTS", heapOf(command));
        builder.environment()
                .put(
                        "GGTRAIL_INDEX",
                        requireNonNullElse(index, Path.of("/nonexistent")).toString());
        long start = System.nanoTime();
        Process process = builder.start();
        process.getInputStream().transferTo(OutputStream.nullOutputStream());
        if (process.waitFor() > 1) {
            throw new IOException("exit status " + process.exitValue() + " from " + String.join(" ", command));
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
