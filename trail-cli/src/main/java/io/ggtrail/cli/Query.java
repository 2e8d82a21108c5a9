package io.ggtrail.cli;

import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import java.io.IOException;

/** One go at a selection of a trail: its scan, and the check that what was typed made sense. */
record Query(Trail trail, Selection selection, Range range, KeyFiles keyFiles, Streams streams, Report report) {
    /** What a command does with it. Returns the exit status. */
    interface Answer {
        int to(Query query) throws IOException;
    }

    TrailScan scan() {
        return new TrailScan(trail, report)
                .within(range)
                .onProgress(new Progress(streams, trail, range).andThen(bytes -> keyFiles.checkGuess()));
    }

    /** Call after the scan, with whether it reached its end, and before its answer is made final. */
    void requireSense(boolean ended) {
        keyFiles.confirm(ended && range.isAll());
        new KnownNames(trail).requireSense(selection, ended && range.isAll());
    }
}
