package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.io.Suggestions;
import io.ggtrail.format.TrailException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Starts the one subcommand that is asked for, and turns every failure into a message and an exit status. */
public final class Main {
    private static final List<String> COMMANDS = List.of(
            "show", "scan", "history", "explain", "compare", "diff", "stats", "locate", "info", "verify", "index",
            "logdump", "capture");

    private Main() {}

    public static void main(String[] args) {
        configureLibraries();
        System.exit(run(
                new Streams(
                        System.in,
                        new FileOutputStream(FileDescriptor.out),
                        new FileOutputStream(FileDescriptor.err),
                        System.getProperty("ggtrail.terminals", "")),
                args));
    }

    static void configureLibraries() {
        // Java 17 would write and load a class for the call that releases mappings, once it has made fifteen.
        System.setProperty("sun.reflect.inflationThreshold", Integer.toString(Integer.MAX_VALUE));
        // Left alone, picocli loads java.sql and much of java.time to offer converters that no option needs.
        System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
        System.setProperty("picocli.disable.closures", "true");
    }

    /** Runs a command line, and returns its exit status. */
    public static int run(Streams streams, String... args) {
        try {
            try {
                return dispatch(streams, args);
            } finally {
                streams.eraseStatus();
                streams.flush();
            }
        } catch (Streams.ClosedPipe readerHasEnough) {
            return Report.ANSWERED;
        } catch (ParameterException usage) {
            String message = usage.getCause() instanceof TrailException cause ? cause.getMessage() : usage.getMessage();
            List<String> near = usage instanceof CommandLine.UnmatchedArgumentException unmatched
                    ? unmatched.getSuggestions()
                    : List.of();
            streams.message(message + (near.isEmpty() ? "" : "; did you mean " + String.join(" or ", near) + "?")
                    + " (see " + usage.getCommandLine().getCommandName() + " --help)");
        } catch (TrailException | InvalidPathException refused) {
            streams.message(requireNonNull(refused.getMessage()));
        } catch (IOException failure) {
            streams.message(TrailException.reason(failure));
        } catch (UncheckedIOException failure) {
            streams.message(TrailException.reason(requireNonNull(failure.getCause())));
        } catch (OutOfMemoryError exhausted) {
            streams.message("out of memory with a heap of "
                    + (Runtime.getRuntime().maxMemory() >> 20) + " MB; give it more, as in GGTRAIL_OPTS=-Xmx2g");
        } catch (InternalError faultInMappedFile) {
            streams.message(requireNonNull(new TrailException(faultInMappedFile).getMessage()));
        } catch (RuntimeException | LinkageError | StackOverflowError bug) {
            streams.message("internal error, please report it: " + bug
                    + Arrays.stream(bug.getStackTrace())
                            .findFirst()
                            .map(frame -> " in " + frame)
                            .orElse(""));
        }
        return Report.FAILED;
    }

    private static int dispatch(Streams streams, String[] args) throws IOException {
        Subcommand command = args.length == 0 ? null : subcommand(args[0]);
        if (command == null) {
            return withoutSubcommand(streams, args);
        }
        Options options = new Options(command);
        CommandLine line = options.commandLine().setCommandName("ggtrail " + args[0]);
        if (line.parseArgs(Arrays.copyOfRange(args, 1, args.length)).isUsageHelpRequested()) {
            streams.print(line.getUsageMessage(CommandLine.Help.Ansi.OFF));
            return Report.ANSWERED;
        }
        options.deliver();
        return command.runAndAdvise(streams);
    }

    private static int withoutSubcommand(Streams streams, String[] args) throws IOException {
        String first = args.length == 0 ? "" : args[0];
        if (first.equals("help") && args.length == 2) {
            return dispatch(streams, new String[] {args[1], "--help"});
        }
        switch (first) {
            case "-V", "--version" -> streams.print(version() + "\n");
            case "", "-h", "--help", "help" ->
                streams.print(wholeCommandLine().getUsageMessage(CommandLine.Help.Ansi.OFF));
            default ->
                throw new TrailException("'" + first + "' is not a command" + Suggestions.nearest(first, COMMANDS)
                        + " (see ggtrail --help)");
        }
        return first.isEmpty() ? Report.FAILED : Report.ANSWERED;
    }

    /** Every subcommand at once, for the help, the man pages and completion. */
    static CommandLine wholeCommandLine() {
        CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create()
                .name("ggtrail")
                .version(version())
                .mixinStandardHelpOptions(true);
        spec.usageMessage()
                .synopsisSubcommandLabel("COMMAND")
                .description("Reads Oracle GoldenGate trail files.")
                .footer(
                        "",
                        "Examples:",
                        "  ggtrail show dirdat/ea --seqno 7 --rba 5310",
                        "  ggtrail scan dirdat/ea --key ID=9005",
                        "  ggtrail explain exceptions.csv --trail dirdat/ea",
                        "",
                        "Exit status: 0 answered, 1 nothing found, 2 bad input or an incomplete answer.");
        CommandLine line = new CommandLine(spec);
        COMMANDS.forEach(name -> line.addSubcommand(name, new Options(requireNonNull(subcommand(name))).commandLine()));
        return line;
    }

    private static @Nullable Subcommand subcommand(String name) {
        return switch (name) {
            case "show" -> new ShowCommand();
            case "scan" -> new ScanCommand();
            case "explain" -> new ExplainCommand();
            case "history" -> new HistoryCommand();
            case "compare" -> new CompareCommand();
            case "diff" -> new DiffCommand();
            case "stats" -> new StatsCommand();
            case "locate" -> new LocateCommand();
            case "info" -> new InfoCommand();
            case "verify" -> new VerifyCommand();
            case "index" -> new IndexCommand();
            case "logdump" -> new LogdumpCommand();
            case "capture" -> new CaptureCommand();
            default -> null;
        };
    }

    /** The version in the jar's manifest. */
    private static String version() {
        return "ggtrail " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
    }
}
