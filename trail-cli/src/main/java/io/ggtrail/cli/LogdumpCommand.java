package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.logdump.Shell;
import io.ggtrail.cli.logdump.TerminalSession;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "A shell that speaks Logdump's language, typed, piped in or through OBEY.",
        footer = {
            "",
            "Examples:",
            "  ggtrail logdump dirdat/ea000000007",
            "  echo 'ghdr on; detail row; pos 5310; n' | ggtrail logdump dirdat/ea000000007"
        })
final class LogdumpCommand extends Subcommand {
    private enum Format {
        TEXT
    }

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "A trail file to open; of a prefix, folder or archive, the first.")
    private @Nullable Path file;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 1,
            description = "text: the shell has Logdump's layout only.")
    private String typedFormat = "text";

    @Override
    int run(Streams streams) throws IOException {
        format(typedFormat, Format.values());
        try (Shell shell = new Shell(streams, this::tables, requireNonNullElse(statedZone(), ZoneId.systemDefault()))) {
            if (file != null) {
                shell.open(file);
            }
            if (streams.inputIsTerminal() && streams.outputIsTerminal()) {
                TerminalSession.run(shell, streams);
                return Report.ANSWERED;
            }
            shell.runLines(new BufferedReader(new InputStreamReader(streams.in(), UTF_8)));
            return shell.hadError() ? Report.FAILED : Report.ANSWERED;
        }
    }
}
