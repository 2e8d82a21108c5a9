package io.ggtrail.cli;

import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.format.file.Trail;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a command's data goes. */
final class OutputOptions {
    @Nullable
    Path path;

    private boolean force;
    private boolean rawCells;

    /** For a command that writes no CSV. */
    void declareFile(Options options) {
        options.text(
                "-o --output", "PATH", typed -> path = Path.of(typed), "Write here instead of to standard output.");
        options.flag("--force", () -> force = true, "Replace an output file that exists.");
    }

    void declare(Options options) {
        declareFile(options);
        options.flag(
                "--raw-cells",
                () -> rawCells = true,
                "In CSV, leave text that a spreadsheet would run as a formula as it is.");
    }

    OutputFiles files(Trail trail) {
        return new OutputFiles(trail, force, "--force");
    }

    OutputStream stream(OutputFiles files, Streams streams) {
        return path == null ? streams.out() : files.stream(path);
    }

    Csv.Style csvStyle(Streams streams) {
        return new Csv.Style(rawCells, path == null && streams.outputIsTerminal());
    }
}
