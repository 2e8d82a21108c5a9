package io.ggtrail.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the commands that the manual shows with their output. A line of three dots stands for any lines. */
class ManualTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^\\$ ggtrail (.*)\n((?:(?!\\$ |```).*\n)*)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");
    private static final List<String> WRITTEN_FILES = List.of("pumped", "fix.sql");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/guide.md", "docs/commands.md", "docs/past.md"})
    void printsWhatThePageShows(String page) throws IOException {
        List<MatchResult> examples = EXAMPLE.matcher(Files.readString(Cli.ROOT.resolve(page)))
                .results()
                .toList();

        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(example -> assertThat(run(example.group(1)))
                        .as(example.group(1))
                        .matches(example.group(2)
                                .lines()
                                .map(line -> line.equals("...") ? "(?s:.*)" : Pattern.quote(line + "\n"))
                                .collect(joining("", "", "\n*"))));
    }

    private String run(String command) {
        Object[] words = WORD.matcher(command)
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : word.group())
                .map(word -> word.startsWith("testdata/")
                        ? Cli.ROOT.resolve(word)
                        : WRITTEN_FILES.contains(word) ? folder.resolve(word) : word)
                .toArray();
        // A table pads its columns to the paths in them.
        String printed = Cli.run(words)
                .out()
                .replace("FILE" + " ".repeat(Cli.ROOT.toString().length() + 1), "FILE");
        return printed.replace(Cli.ROOT + "/", "").replace(folder + "/", "");
    }
}
