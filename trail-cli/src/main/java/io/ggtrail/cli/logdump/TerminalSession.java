package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.TrailException;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The shell on a terminal, with editing, history and completion. Only this class loads JLine. */
public final class TerminalSession {
    private TerminalSession() {}

    public static void run(Shell shell, Streams streams) throws IOException {
        streams.print("ggtrail's Logdump shell. HELP lists the commands, and Tab completes them.\n");
        streams.flush();
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .dumb(true)
                .graphemeCluster(false)
                .build()) {
            terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new DefaultParser().escapeChars(null))
                    .completer((unused, line, candidates) -> complete(shell, line, candidates))
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    // An exclamation mark belongs to SAVE.
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            while (!shell.hasExited()) {
                try {
                    shell.runLine(reader.readLine(shell.prompt()));
                } catch (UserInterruptException lineDropped) {
                    // Ctrl-C at the prompt only clears the line.
                } catch (EndOfFileException leaving) {
                    return;
                }
            }
        }
    }

    private static void complete(Shell shell, ParsedLine line, List<Candidate> candidates) {
        String typed = line.line().substring(0, line.cursor());
        String[] words =
                typed.substring(typed.lastIndexOf(';') + 1).stripLeading().split("\\s+", -1);
        if (words.length == 1) {
            Verb.names().forEach(name -> candidates.add(new Candidate(name)));
            return;
        }
        try {
            Verb verb = Verb.of(words[0]);
            boolean wantsTable = words[words.length - 2].matches("(?i)FILE(NAME)?|ANSINAME|.*,");
            if (verb.takesFile() && !wantsTable && verb != Verb.COUNT) {
                completeFile(shell.folder(), line.word(), candidates);
            } else {
                (verb == Verb.HELP ? Verb.names() : wantsTable ? shell.tableNames() : verb.keywords())
                        .forEach(word -> candidates.add(new Candidate(Printable.of(word))));
            }
        } catch (TrailException | InvalidPathException nothingToOffer) {
            candidates.clear();
        }
    }

    private static void completeFile(Path folder, String word, List<Candidate> candidates) {
        String parent = word.substring(0, word.lastIndexOf('/') + 1);
        for (File file : requireNonNullElse(
                folder.resolve(parent).toAbsolutePath().toFile().listFiles(), new File[0])) {
            String name = Printable.of(file.getName()) + (file.isDirectory() ? "/" : "");
            candidates.add(new Candidate(parent + name, name, null, null, null, null, !file.isDirectory()));
        }
    }
}
