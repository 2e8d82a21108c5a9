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

final class LogdumpCommand extends Subcommand {
    private enum Format {
        TEXT
    }

    private @Nullable Path file;

    @Override
    void declare(Options options) {
        options.describe(
                "A shell that speaks Logdump's language, typed, piped in or through OBEY.",
                "Examples:",
                "  ggtrail logdump dirdat/ea000000007",
                "  echo 'ghdr on; detail row; pos 5310; n' | ggtrail logdump dirdat/ea000000007");
        options.operands(
                "FILE",
                "0..1",
                typed -> file = typed,
                "A trail file to open; of a prefix, folder or archive, the first.");
        options.text(
                "--format",
                "FORMAT",
                typed -> format(typed, Format.values()),
                "text: the shell has Logdump's layout only.");
    }

    @Override
    int run(Streams streams) throws IOException {

        try (Shell shell = new Shell(
                streams, this::tables, this::open, requireNonNullElse(statedZone(), ZoneId.systemDefault()))) {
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
