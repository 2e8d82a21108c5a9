package io.ggtrail.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man pages and the shell completion for the archive, from the same model as {@code --help}. */
public final class Manuals {
    private Manuals() {}

    /** The one argument is the archive's {@code share} folder. */
    public static void main(String[] args) throws IOException {
        CommandLine whole = Main.wholeCommandLine();
        Path completions = Files.createDirectories(Path.of(args[0], "bash-completion", "completions"));
        Files.writeString(completions.resolve("ggtrail"), AutoComplete.bash("ggtrail", whole));
        Path pages = Files.createDirectories(Path.of(args[0], "man", "man1"));
        for (CommandLine command : Stream.concat(Stream.of(whole), whole.getSubcommands().values().stream())
                .toList()) {
            String name = command.getCommandSpec().qualifiedName("-");
            Files.writeString(pages.resolve(name + ".1"), page(name, command));
        }
    }

    private static String page(String name, CommandLine command) {
        CommandLine.Help help = command.setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .getHelp();
        StringBuilder page = new StringBuilder(".TH " + name.toUpperCase(Locale.ROOT) + " 1\n.SH NAME\n");
        page.append(roff(name + " - " + help.description()))
                .append(".SH SYNOPSIS\n")
                .append(roff(help.synopsis(0)))
                .append(".SH OPTIONS\n");
        for (CommandLine.Model.ArgSpec argument : command.getCommandSpec().args()) {
            String label = argument instanceof CommandLine.Model.OptionSpec option
                    ? String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                    : argument.paramLabel();
            page.append(".TP\n.B ").append(roff(label)).append(roff(String.join(" ", argument.description())));
        }
        return page.append(".SH USE\n.nf\n")
                .append(roff(help.commandList() + help.footer()))
                .append(".fi\n")
                .toString();
    }

    private static String roff(String text) {
        return text.stripTrailing().replace("\\", "\\e").replace("-", "\\-").replaceAll("(?m)^[.']", "\\\\&$0") + "\n";
    }
}
