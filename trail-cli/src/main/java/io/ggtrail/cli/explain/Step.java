package io.ggtrail.cli.explain;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * Something to do.
 *
 * @param text what and why; not yet escaped
 * @param lines SQL, parameters or commands to copy, one a line
 */
public record Step(String text, List<String> lines) {

    /** Each piece may be several lines. */
    static Step of(String text, String... pieces) {
        return new Step(text, Stream.of(pieces).flatMap(String::lines).toList());
    }

    String onOneLine() {
        return lines.isEmpty()
                ? text
                : text + " " + lines.stream().map(String::strip).collect(joining(" "));
    }
}
