package io.ggtrail.format.record;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.View;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the frames of one file, reporting and skipping what is not sound. Allocates nothing per sound frame. */
final class FrameReader implements AutoCloseable {
    final FileCatalog catalog;

    private final Window window;
    private final Consumer<Problem> problems;
    private int next;
    private boolean failed;

    FrameReader(FileCatalog catalog, long rba, @Nullable FrameReader spare, Consumer<Problem> problems) {
        this(catalog, catalog.file, rba, spare, problems);
    }

    /** Reads {@code file}, which is the catalog's file as it is now. */
    FrameReader(
            FileCatalog catalog, TrailFile file, long rba, @Nullable FrameReader spare, Consumer<Problem> problems) {
        this.catalog = catalog;
        this.window = new Window(file, spare == null ? null : spare.window);
        this.problems = problems;
        moveTo(rba);
    }

    /** Where the next frame is expected. */
    long rba() {
        return window.base + next;
    }

    @Nullable
    View view(int length) {
        return window.view(rba(), length);
    }

    void moveTo(long rba) {
        next = window.slideTo(rba);
        failed = false;
    }

    void expect(long bytes) {
        window.expect(bytes);
    }

    /** Points {@code record} at the next sound frame. False at the end of the file, or at a torn record there. */
    boolean next(TrailRecord record) {
        if ((next >= Window.SPAN
                        || FrameCheck.check(window.bytes, next, window.limit, catalog.dialect, record)
                                != FrameCheck.NONE)
                && !reachSoundFrame(record)) {
            return false;
        }
        aim(record, next);
        next += record.length;
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private void aim(TrailRecord record, int at) {
        record.rba = window.base + at;
        record.little = catalog.dialect.fields.isLittle();
        // Storing a reference costs a write barrier, and these two rarely change.
        if (record.catalog != catalog || record.bytes != window.bytes) {
            record.catalog = catalog;
            record.bytes = window.bytes;
        }
    }

    /** The type of the next frame, unchecked; null at the end of the file. It must not depend on what is in memory. */
    @Nullable
    RecordType peekType() {
        if (next + TrailRecord.IO_TYPE >= window.limit) {
            window.extendTo(next + TrailRecord.IO_TYPE + 1);
        }
        return next + TrailRecord.IO_TYPE < window.limit
                ? RecordType.of(window.bytes[next + TrailRecord.IO_TYPE])
                : null;
    }

    /** Points {@code record} at the frame {@code ahead} bytes on without moving. False if that takes more than a look. */
    boolean peek(int ahead, TrailRecord record) {
        boolean sound = check(next + ahead, record) == FrameCheck.NONE;
        aim(record, next + ahead);
        return sound;
    }

    private FrameCheck check(int at, TrailRecord record) {
        FrameCheck flaw = FrameCheck.check(window.bytes, at, window.limit, catalog.dialect, record);
        while (flaw == FrameCheck.CUT_OFF && window.extend()) {
            flaw = FrameCheck.check(window.bytes, at, window.limit, catalog.dialect, record);
        }
        return flaw;
    }

    private boolean reachSoundFrame(TrailRecord record) {
        while (!failed) {
            next = window.slideTo(rba());
            if (rba() == 0) {
                readHeader();
            }
            FrameCheck flaw = check(next, record);
            if (flaw == FrameCheck.NONE) {
                return true;
            }
            IOException failure = window.failure();
            if (failure != null && (flaw == FrameCheck.CUT_OFF || rba() == 0)) {
                failed = true;
                report(Long.MAX_VALUE, "cannot be read from here on: " + TrailException.reason(failure));
            } else if (flaw == FrameCheck.CUT_OFF && next == window.limit) {
                return false;
            } else if (!skipDamage(flaw)) {
                return false;
            }
        }
        return false;
    }

    /** Reads the file header, if the file starts with a sound one, and stands behind it. */
    void readHeader() {
        window.extendTo(FrameCheck.SMALLEST_FRAME);
        if (window.limit >= 4 && window.bytes[0] == 'F') {
            window.extendTo(FileHeader.statedLength(window.bytes, window.limit));
            FileHeader header = FileHeader.parse(window.bytes, 0, window.limit);
            if (header != null) {
                catalog.file.requireSoleClaim(header);
                catalog.header = header;
                next = header.length();
            }
        }
    }

    private boolean skipDamage(FrameCheck flaw) {
        long from = rba();
        Resync resync = new Resync(window, catalog, from);
        boolean header = from == 0 && window.bytes[0] == 'F';
        if (!header && flaw == FrameCheck.CUT_OFF && resync.isTorn()) {
            return false;
        }
        String cause = header
                ? "expected a file header with its signature and closing token, found neither or only one"
                : flaw.describe(window.bytes, next, window.limit, resync.isLittleEndian());
        boolean headerCutOff = header && isStartOfHeader();
        long to = resync.nextSoundRecord();
        if (headerCutOff && window.endsAt(window.slideTo(to))) {
            next = window.slideTo(0);
            return false;
        }
        next = window.slideTo(to);
        catalog.skipped(from, resync.unaccountedBytes(to));
        problems.accept(damage(from, to, cause + "; skipped " + (to - from) + " bytes, to RBA " + to));
        return true;
    }

    private boolean isStartOfHeader() {
        return FileHeader.statedLength(window.bytes, window.limit) > window.limit;
    }

    /** After {@link #next} returned false: the bytes of a partly written record that the file ends with. */
    int tornBytes() {
        return failed ? 0 : window.limit - next;
    }

    boolean hasFailed() {
        return failed;
    }

    private void report(long to, String message) {
        problems.accept(damage(rba(), to, message));
    }

    Problem damage(long from, long to, String message) {
        return new Problem(
                Problem.Kind.DAMAGE,
                new Position(catalog.seqno, from),
                new Position(catalog.seqno, to),
                catalog.file + " at RBA " + from + ": " + message);
    }

    @Override
    public void close() {
        window.close();
    }
}
