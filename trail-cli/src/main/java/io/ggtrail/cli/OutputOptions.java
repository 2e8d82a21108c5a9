package io.ggtrail.cli;

import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.format.file.Trail;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's data goes. */
final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            order = 80,
            description = "Write here instead of to standard output.")
    @Nullable
    Path path;

    @Option(names = "--force", order = 81, description = "Replace an output file that exists.")
    private boolean force;

    @Option(
            names = "--raw-cells",
            order = 82,
            description = "In CSV, leave text that a spreadsheet would run as a formula as it is.")
    private boolean rawCells;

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
