package io.ggtrail.cli;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.index.Index;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the user's index is. */
final class IndexFolder {
    static final String VARIABLE = "GGTRAIL_INDEX";

    /** Stands before the variable, for a program that runs commands in its own JVM. */
    static final String PROPERTY = "ggtrail.index";

    private IndexFolder() {}

    static @Nullable Path path() {
        String own = System.getProperty(PROPERTY, variable(VARIABLE));
        String cache = variable("XDG_CACHE_HOME");
        String home = variable("HOME").isEmpty() ? variable("USERPROFILE") : variable("HOME");
        return !own.isEmpty()
                ? Path.of(own)
                : !cache.isEmpty()
                        ? Path.of(cache, "ggtrail", "index")
                        : home.isEmpty() ? null : Path.of(home, ".cache", "ggtrail", "index");
    }

    private static String variable(String name) {
        return requireNonNullElse(System.getenv(name), "");
    }

    /** Says that there is an index, the first time that it would have helped. */
    static void suggest(Trail trail, Streams streams) {
        Path folder = path();
        if (folder == null || new Index(folder).covers(trail)) {
            return;
        }
        try {
            OutputFiles.createFolder(folder);
            Files.createFile(folder.resolve("suggested"));
            streams.message("note: 'ggtrail index TRAIL' makes look-ups like this one answer at once");
        } catch (IOException | TrailException saidBeforeOrNoRoom) {
            // It is only a hint.
        }
    }
}
