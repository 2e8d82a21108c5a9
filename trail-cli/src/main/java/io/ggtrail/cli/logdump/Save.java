package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.write.SliceWriter;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One run of SAVE: the filtered records from the position on, as a file that stands alone. */
final class Save implements Navigator.Visitor {
    private final Navigator navigator;
    private final Filter filter;
    private final Path target;
    private boolean replace;
    private long recordsLeft = Long.MAX_VALUE;
    private long bytesLeft = Long.MAX_VALUE;
    private int transInd = -1;
    private @Nullable SliceWriter slice;
    private Position copiedTo = new Position(-1, 0);

    Save(Words words, Path folder, Navigator navigator, Filter filter) {
        this.navigator = navigator;
        this.filter = filter;
        String name = words.unquoted("a file's name");
        replace = name.endsWith("!");
        target = folder.resolve(replace ? name.substring(0, name.length() - 1) : name);
        while (!words.isEmpty()) {
            if (words.take("!", "TRUNCATE")) {
                replace = true;
            } else if (words.take("TRANSIND")) {
                transInd = FilterItems.transInd(words.next("FIRST, MIDDLE, END or ONLY"));
                if (transInd < 0) {
                    throw new TrailException("expected TRANSIND FIRST, MIDDLE, END or ONLY");
                }
            } else if (words.hasNumber()) {
                limit(words.number("a number"), words);
            } else {
                words.requireEnd();
            }
        }
    }

    private void limit(long count, Words words) {
        if (words.take("BYTE[S]")) {
            bytesLeft = count;
        } else {
            words.take("REC[ORDS]");
            recordsLeft = count;
        }
    }

    void run(Screen screen) throws IOException {
        Trail trail = navigator.file().trail;
        try (OutputFiles files = new OutputFiles(trail, replace, "SAVE with !");
                SliceWriter writer = new SliceWriter(trail, files.stream(target))) {
            slice = writer;
            writer.overrideTransInd(transInd);
            if (recordsLeft > 0 && bytesLeft > 0) {
                navigator.walk(false, false, this);
            }
            long saved = writer.finish();
            files.commit();
            screen.line("Saved " + saved + " records to " + target);
        }
    }

    /** The slice gets the header and the definitions that it needs by itself. */
    @Override
    public boolean wants(@Nullable TrailRecord record) {
        return record != null
                && record.type() != RecordType.METADATA
                && record.position().isAfter(copiedTo)
                && filter.passes(record, navigator.file());
    }

    @Override
    public boolean skim(PlainChange change) {
        return filter.screen(change) == Verdict.NO;
    }

    /** Half of a change would read back as another change, so its records are saved together. */
    @Override
    public boolean take(@Nullable TrailRecord record) throws IOException {
        TrailRecord chosen = requireNonNull(record);
        ChangeCursor change = navigator.file().changeOf(chosen);
        SliceWriter.Span span = change != null
                ? SliceWriter.Span.of(change)
                : new SliceWriter.Span(chosen.position(), chosen.position(), null, TransactionState.UNKNOWN);
        recordsLeft -= requireNonNull(slice).copy(span);
        bytesLeft -= change != null ? change.size() : chosen.length();
        copiedTo = span.last();
        return recordsLeft > 0 && bytesLeft > 0;
    }
}
