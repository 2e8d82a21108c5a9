package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.table.ColumnDefinition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Runs ggtrail in this JVM, and keeps what it printed. */
record Cli(int status, String out, String err) {
    static final Path ROOT =
            Path.of(System.getProperty("ggtrail.root")).toAbsolutePath().normalize();
    static final ObjectMapper JSON = new ObjectMapper();
    static final ColumnDefinition ID = ColumnDefinition.of("ID", 64, 2, 50, 0).asKey();

    static Cli run(Object... args) {
        return typing("", args);
    }

    /** A string of blank-separated words stands for several arguments if it starts with two dashes. */
    static Cli typing(String input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] words = Arrays.stream(args)
                .map(String::valueOf)
                .flatMap(arg -> arg.startsWith("--") ? Stream.of(arg.split(" ", -1)) : Stream.of(arg))
                .toArray(String[]::new);
        int status = Main.run(new Streams(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, ""), words);
        Cli result = new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
        assertThat(result.err).doesNotContain("internal error");
        return result;
    }

    /** Skips the test where ../shared is absent, except in CI. */
    static Path shared(String name) {
        Path shared = ROOT.resolveSibling("shared");
        Assumptions.assumeTrue(
                Files.isDirectory(shared.resolve("trails")) || System.getenv("CI") != null,
                "skipped: ../shared/trails is absent");
        return shared.resolve(name);
    }

    static Path real() {
        return shared("trails/real/tr000000000");
    }

    static ColumnDefinition text(String name) {
        return ColumnDefinition.of(name, 64, 0, 4000, 0);
    }

    static JsonNode parse(String line) {
        try {
            return JSON.readTree(line);
        } catch (IOException notJson) {
            throw new UncheckedIOException(notJson);
        }
    }

    List<JsonNode> json() {
        return out.lines().map(Cli::parse).toList();
    }

    /** One field of each line, by its JSON pointer. */
    List<String> each(String pointer) {
        return json().stream().map(line -> line.at(pointer).asText()).toList();
    }
}
