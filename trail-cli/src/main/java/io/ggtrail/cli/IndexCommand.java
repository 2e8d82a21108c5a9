package io.ggtrail.cli;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Json;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.index.Index;
import io.ggtrail.format.scan.Range;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

final class IndexCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON
    }

    private Format format = Format.TEXT;

    @Override
    void declare(Options options) {
        options.describe(
                "Write or refresh a trail's index, which other commands then use by themselves.",
                "It is kept in $" + IndexFolder.VARIABLE
                        + ", or else in ggtrail/index under $XDG_CACHE_HOME or ~/.cache.",
                "",
                "Examples:",
                "  ggtrail index dirdat/ea",
                "  */10 * * * * ggtrail index /ogg/dirdat/ea >/dev/null");
        super.declare(options);
        options.text("--format", "FORMAT", typed -> format = format(typed, Format.values()), "text or json.");
    }

    @Override
    int run(Streams streams) throws IOException {
        Path folder = IndexFolder.path();
        if (folder == null) {
            throw new TrailException("there is no home folder to keep an index in; set " + IndexFolder.VARIABLE);
        }
        try (Trail trail = openTrail()) {
            Index.Update update = new Index(folder).update(trail, new Progress(streams, trail, Range.ALL));
            if (format == Format.JSON) {
                Json.line(
                        streams.out(),
                        Json.object(
                                "indexed",
                                update.written(),
                                "up_to_date",
                                update.current(),
                                "dropped",
                                update.dropped(),
                                "trail_bytes",
                                update.trailBytes(),
                                "index_bytes",
                                update.indexBytes(),
                                "folder",
                                folder));
            } else {
                streams.print("Indexed " + Printable.count(update.written(), "file") + "; " + update.current()
                        + " up to date, " + update.dropped() + " dropped for files that are gone.\n"
                        + String.format(
                                Locale.ROOT,
                                "This trail's index takes %,d KB, %.1f%% of its files, in %s\n",
                                (update.indexBytes() + 1023) / 1024,
                                100.0 * update.indexBytes() / Math.max(1, update.trailBytes()),
                                Printable.of(folder.toString())));
            }
            long missing = trail.lastFile().seqno()
                    - trail.files().get(0).seqno()
                    + 1
                    - trail.files().size();
            if (update.unsound() > 0 || missing > 0) {
                streams.message("note: the trail has " + Printable.count(update.unsound(), "file")
                        + " with something unreadable, and lacks " + missing + "; ggtrail verify says more");
            }
            return Report.ANSWERED;
        }
    }
}
