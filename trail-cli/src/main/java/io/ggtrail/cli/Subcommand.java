package io.ggtrail.cli;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.index.Index;
import io.ggtrail.format.table.DefinitionsFile;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The options that every command has, and the trail that they open. */
abstract class Subcommand {
    static final String TRAIL_HELP = "A prefix such as dirdat/ea, a folder, one or more files, or an archive.";

    private static final long LONG_WAIT_NANOS = 5_000_000_000L;

    private @Nullable Path definitions;
    private @Nullable String charset;
    private @Nullable String zone;
    private boolean trustDefinitions;
    private boolean withoutIndex;
    private @Nullable Trail opened;

    /** Declares the command's own options. */
    abstract void declare(Options options);

    final void declareCommon(Options options) {
        options.text(
                "--defs",
                "FILE",
                typed -> definitions = Path.of(typed),
                "A DEFGEN file, for trails that hold no definitions (before 12.2).");
        options.text(
                "--charset",
                "NAME",
                typed -> charset = typed,
                "The character set of text columns, whatever the trail says.");
        options.text(
                "--zone",
                "ZONE",
                typed -> zone = typed,
                "The zone of times shown and typed: Europe/Oslo, -05:00, local. Times are shown in UTC otherwise.");
        options.flag(
                "--trust-definitions",
                () -> trustDefinitions = true,
                "Keep using a table's definition behind damage that could hide a newer one.");
        options.flag("--no-index", () -> withoutIndex = true, "Read everything, even if the trail has an index.");
    }

    /** Returns the exit status. */
    abstract int run(Streams streams) throws IOException;

    final Trail open(List<Path> sources) {
        opened = open(sources, tables(definitions));
        return opened;
    }

    final Trail open(List<Path> sources, Tables tables) {
        Trail trail = Trail.open(sources, tables);
        Path folder = withoutIndex || !usesIndex() ? null : IndexFolder.path();
        return folder == null ? trail : new Index(folder).attachTo(trail);
    }

    boolean usesIndex() {
        return true;
    }

    /** Whether an index would have shortened this run. */
    boolean isLookUp() {
        return false;
    }

    /** Runs it, and mentions the index to someone who has waited for want of one. */
    final int runAndAdvise(Streams streams) throws IOException {
        long started = System.nanoTime();
        int status = run(streams);
        if (streams.errorIsTerminal()
                && isLookUp()
                && !withoutIndex
                && opened != null
                && System.nanoTime() - started > LONG_WAIT_NANOS) {
            IndexFolder.suggest(opened, streams);
        }
        return status;
    }

    final Tables tables(@Nullable Path definitionsFile) {
        Path file = definitionsFile != null ? definitionsFile : definitions;
        return new Tables(
                file == null ? null : DefinitionsFile.read(file),
                charset == null ? null : Encodings.charset(charset),
                trustDefinitions,
                new Tables.Remedies(
                        "; give a DEFGEN file with --defs",
                        "; name the set with --charset",
                        "; --trust-definitions reads on with the old one"));
    }

    final ZoneId zone() {
        return requireNonNullElse(statedZone(), ZoneOffset.UTC);
    }

    final @Nullable ZoneId statedZone() {
        return zone == null ? null : TypedTime.zone(zone);
    }

    /** The format that was typed, in any letter case and with a dash for each underscore. */
    static <F extends Enum<F>> F format(String typed, F[] known) {
        List<String> names = new ArrayList<>();
        for (F format : known) {
            names.add(format.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        }
        int index = names.indexOf(typed.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new TrailException("unknown format '" + typed + "'; this command has " + String.join(", ", names));
        }
        return known[index];
    }
}
