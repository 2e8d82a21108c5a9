package io.ggtrail.format.change;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.ByteSource;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.Splitter;
import io.ggtrail.format.internal.View;
import io.ggtrail.format.record.ByteOrders;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Splits the file that a walk is in. */
final class FileSplitter implements Splitter {
    private final ChangeWalk lead;
    private final TrailFile file;
    private final @Nullable ByteOrders orders;
    private final long end;
    private long nextRba;

    private FileSplitter(ChangeWalk lead, long end) {
        this.lead = lead;
        this.file = lead.records.file();
        this.orders = lead.records.settledOrders();
        this.end = end;
        this.nextRba = lead.records.nextRba();
    }

    static @Nullable Splitter of(ChangeWalk lead, Position last) {
        TrailFile file = lead.records.file();
        return file.isMappable() && file.seqno() == lead.lastOwnSeqno
                ? new FileSplitter(
                        lead, Math.min(file.storedSize(), file.seqno() == last.seqno() ? last.rba() : Long.MAX_VALUE))
                : null;
    }

    @Override
    public boolean hasPart(int bytes) {
        return nextRba + bytes < end;
    }

    @Override
    public Part nextPart(int bytes) {
        nextRba += bytes;
        return new Stretch(nextRba - bytes, bytes);
    }

    private final class Stretch implements Part {
        private final long from;
        private final int length;
        private @Nullable ByteSource source;
        private @Nullable Survey survey;

        Stretch(long from, int length) {
            this.from = from;
            this.length = length;
        }

        @Override
        public void survey() {
            try {
                source = orders == null ? null : file.open();
            } catch (IOException unreadable) {
                return; // The decoder will say so.
            }
            View view = source instanceof View.Source viewable ? viewable.view(from, length + Survey.OVERHANG) : null;
            survey = view == null || orders == null ? null : new Survey(view, from, length, orders, null);
            if (survey != null) {
                survey.reaches(length);
            }
        }

        @Override
        public ChangeCursor handOver(TrailListener listener) {
            lead.transactions.catchUp(lead.records);
            ChangeWalk part =
                    new ChangeWalk(lead.records.trail(), lead.records.bookmark(), lead.transactions.copy(), listener);
            part.lastOwnSeqno = lead.lastOwnSeqno;
            part.changesLeft = lead.changesLeft == 0 || !isAhead() ? 0 : pass();
            if (survey != null && part.changesLeft > 0) {
                part.skimmer.adopt(survey);
                survey = null;
            }
            return new ChangeCursor(part);
        }

        private boolean isAhead() {
            return lead.records.file().equals(file) && lead.records.nextRba() < from + length;
        }

        /** Takes the lead through this part, and returns how many changes the part's own walk must read. */
        private long pass() {
            Position last = new Position(file.seqno(), from + length);
            long left = lead.changesLeft;
            boolean more = true;
            lead.silent = true;
            if (survey != null) {
                lead.skimmer.adopt(survey);
            }
            try {
                while (more && isAhead()) {
                    if (survey != null && survey.covers(lead.records.nextRba())) {
                        lead.skim(table -> PlainChange.ANY, last);
                    }
                    more = !isAhead() || lead.next();
                }
            } finally {
                lead.silent = false;
                if (survey != null) {
                    lead.skimmer.release();
                }
            }
            // At the end, the part must run into it too, to report what lies behind the last change.
            return more ? left - lead.changesLeft : Long.MAX_VALUE;
        }

        @Override
        @SuppressWarnings("try")
        public void close() {
            try (ByteSource opened = source;
                    Survey unused = survey) {
                source = null;
                survey = null;
            } catch (IOException failure) {
                throw new TrailException("cannot close " + file, failure);
            }
        }
    }
}
