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
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

final class LogdumpCommand extends Subcommand {
    private enum Format {
        TEXT
    }

    private final List<String> arguments = new ArrayList<>();

    @Override
    void declare(Options options) {
        options.describe(
                "A shell that speaks Logdump's language, typed, piped in or through OBEY.",
                "Examples:",
                "  ggtrail logdump dirdat/ea000000007",
                "  ggtrail logdump OPEN dirdat/ea000000007 < commands.txt",
                "  echo 'ghdr on; detail row; pos 5310; n' | ggtrail logdump dirdat/ea000000007");
        options.operands(
                "FILE|COMMAND",
                "0..*",
                String.class,
                arguments::add,
                "A trail file to open (of a prefix, folder or archive, the first), or a first command to run.");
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
            shell.start(arguments);
            if (streams.inputIsTerminal() && streams.outputIsTerminal()) {
                TerminalSession.run(shell, streams);
                return Report.ANSWERED;
            }
            shell.runLines(new BufferedReader(new InputStreamReader(streams.in(), UTF_8)));
            return shell.hadError() ? Report.FAILED : Report.ANSWERED;
        }
    }
}
