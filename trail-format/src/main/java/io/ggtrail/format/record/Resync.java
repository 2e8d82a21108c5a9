package io.ggtrail.format.record;

import io.ggtrail.format.Token;
import io.ggtrail.format.internal.Bytes;

/**
 * Finds the next sound record behind damage, in linear time, without taking bytes inside a value for one.
 */
final class Resync {
    /** How many runs of record-like bytes one damaged record is searched for. */
    private static final int MAX_EMBEDDED_RUNS = 8;

    /** The longest run of GGS tokens that is looked for at the end of a damaged record. */
    private static final int TOKENS_REACH = 400;

    private final Window window;
    private final byte[] bytes;
    private final Dialect dialect;
    private final TrailRecord probe;
    private final long start;
    private final boolean little;
    private long accountedFor;

    Resync(Window window, FileCatalog catalog, long start) {
        this.window = window;
        this.bytes = window.bytes;
        this.dialect = catalog.dialect;
        this.probe = new TrailRecord(catalog);
        this.start = start;
        int at = window.slideTo(start);
        window.extendTo(at + FrameCheck.LARGEST_FRAME + 1);
        this.little = dialect.frames.or(FrameCheck.looksLittle(bytes, at, window.limit));
    }

    boolean isLittleEndian() {
        return little;
    }

    /** Whether the bytes up to the end of the file are the beginning of one record, as a writer leaves them. */
    boolean isTorn() {
        int at = window.slideTo(start);
        int limit = window.limit;
        if (bytes[at] != 'G' || (limit - at > 4 && bytes[at + 4] != 'H')) {
            return false;
        }
        if (limit - at < TrailRecord.HEADER) {
            return limit - at < 4
                    || !dialect.frames.isSettled()
                    || Bytes.u16(bytes, at + 2, little) >= FrameCheck.SMALLEST_FRAME;
        }
        int close = at + Bytes.u16(bytes, at + 2, little) - 4;
        int next = at + 4;
        for (int parts = 0;
                parts < FrameCheck.MAX_PARTS && limit - next >= 4 && next < close && bytes[next] != 'Z';
                parts++) {
            next += 4 + Bytes.u16(bytes, next + 2, little);
        }
        return limit - next < 4 && next <= close && close + 4 > limit;
    }

    /** The RBA of the next sound record, or of the end of the file. */
    long nextSoundRecord() {
        int at = window.slideTo(start);
        int claimed = claimedEnd(at);
        accountedFor = rowAtStart(at);
        long found = claimed >= 0 ? window.base + claimed : search();
        int end = window.slideTo(found);
        accountedFor = claimed >= 0 && accountedFor > 0 ? found - start : accountedFor + rowAtEnd(end, found - start);
        return found;
    }

    /** How many of the skipped bytes are not shown to belong to rows, and so could have been a definition. */
    long unaccountedBytes(long resumedAt) {
        return Math.max(0, resumedAt - start - accountedFor);
    }

    /** Where the damaged record ends, if two of its opening length, its tokens and its closing length agree. */
    private int claimedEnd(int at) {
        if (window.limit - at < FrameCheck.SMALLEST_FRAME) {
            return -1;
        }
        int opening = Bytes.u16(bytes, at + 2, little);
        if (opening >= FrameCheck.SMALLEST_FRAME && at + opening <= window.limit && closes(at + opening, opening)) {
            return resumesAt(at + opening) ? at + opening : -1;
        }
        int next = at + 4;
        for (int parts = 0;
                parts < FrameCheck.MAX_PARTS
                        && next >= 0
                        && next + 4 <= window.limit
                        && next - at < FrameCheck.LARGEST_FRAME;
                parts++) {
            int length = next + 4 - at;
            if (length >= FrameCheck.SMALLEST_FRAME && (length == opening || closes(next + 4, length))) {
                return resumesAt(next + 4) ? next + 4 : -1;
            }
            next = Token.end(bytes, next, window.limit, little);
        }
        return -1;
    }

    private long search() {
        long rba = start + 1;
        while (true) {
            int at = window.slideTo(rba);
            window.extendTo(at + 1);
            int limit = Math.min(window.limit, Window.SPAN);
            while (at < limit && !(bytes[at] == 'G' && isSound(at))) {
                at++;
            }
            if (at < limit) {
                return window.base + behindEnclosingRecord(at);
            }
            rba = window.base + at;
            if (window.endsAt(at)) {
                return rba;
            }
        }
    }

    /**
     * Record-like bytes inside a value are followed by the rest of their row, and its closing token reaches back over
     * them. Returns the end of that row, or {@code candidate} if there is none.
     */
    private int behindEnclosingRecord(int candidate) {
        int reach = candidate + FrameCheck.LARGEST_FRAME;
        int at = candidate;
        for (int runs = 0; runs < MAX_EMBEDDED_RUNS; runs++) {
            while (at < reach && isSound(at)) {
                at += probe.length;
            }
            if (at >= reach || window.endsAt(at)) {
                return candidate;
            }
            do {
                at++;
            } while (at < reach && !resumesAt(at));
            if (at < reach && bytes[at - 4] == 'Z') {
                int opening = at - Bytes.u16(bytes, at - 2, dialect.frames.isLittle());
                if (opening < candidate && window.base + opening >= start) {
                    return at;
                }
            }
        }
        return candidate;
    }

    /** The size of the row that the range starts with, if its header is legible; else 0. */
    private int rowAtStart(int at) {
        boolean legible = dialect.fields.isSettled()
                && window.limit - at >= TrailRecord.TAIL
                && bytes[at + TrailRecord.HEADER] == 'E'
                && bytes[at + TrailRecord.ORIG_NODE] == (byte) 0xff
                && RecordType.of(bytes[at + TrailRecord.IO_TYPE]).isChange();
        if (!legible) {
            return 0;
        }
        int byData =
                FrameCheck.SMALLEST_FRAME + Bytes.u16(bytes, at + TrailRecord.HEADER + 4, dialect.fields.isLittle());
        return Math.max(1, Math.min(byData, Bytes.u16(bytes, at + 2, little)));
    }

    /** The size of the row that the range ends with, if it ends in a ROWID and a closing token; else 0. */
    private int rowAtEnd(int end, long range) {
        int close = end - 4;
        if (close < 0 || bytes[close] != 'Z' || Bytes.u16(bytes, close + 2, little) > range) {
            return 0;
        }
        for (int at = close - 8; at >= Math.max(0, close - TOKENS_REACH); at--) {
            if (bytes[at] == 'T' && bytes[at + 4] == GgsTokens.ROWID && Token.end(bytes, at, close, little) == close) {
                return Bytes.u16(bytes, close + 2, little);
            }
        }
        return 0;
    }

    private boolean closes(int end, int length) {
        return bytes[end - 4] == 'Z' && Bytes.u16(bytes, end - 2, little) == length;
    }

    private boolean resumesAt(int at) {
        return window.endsAt(at) || (at < window.limit && bytes[at] == 'G' && isSound(at));
    }

    private boolean isSound(int at) {
        FrameCheck flaw = FrameCheck.check(bytes, at, window.limit, dialect, probe);
        while (flaw == FrameCheck.CUT_OFF && window.extend()) {
            flaw = FrameCheck.check(bytes, at, window.limit, dialect, probe);
        }
        return flaw == FrameCheck.NONE;
    }
}
