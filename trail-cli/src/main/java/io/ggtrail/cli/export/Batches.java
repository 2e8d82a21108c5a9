package io.ggtrail.cli.export;

import static java.util.Objects.requireNonNullElseGet;

import io.ggtrail.cli.io.Omission;
import io.ggtrail.cli.io.Report;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.write.SliceWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Makes the batches of a scan, and counts the changes that they deliver, up to a limit. */
public final class Batches {
    private final Selection selection;
    private final Report report;
    private final long limit;
    private final Queue<Rendered> spareBuffers = new ConcurrentLinkedQueue<>();
    private long delivered;

    public Batches(Selection selection, Report report, long limit) {
        this.selection = selection;
        this.report = report;
        this.limit = limit;
    }

    public long delivered() {
        return delivered;
    }

    /** A batch that only counts, and so reads no more of a change than the selection does. */
    public Batch counting() {
        return new SelectingBatch(selection, report) {
            private long count;

            @Override
            protected void take(ChangeCursor change) {
                count++;
            }

            @Override
            protected boolean take(PlainChange change) {
                count++;
                return true;
            }

            @Override
            public long weight() {
                return 0;
            }

            @Override
            protected Flow handOver() {
                delivered = Math.min(limit, delivered + count);
                return delivered == limit ? Flow.STOP : Flow.CONTINUE;
            }
        };
    }

    public Batch rendering(Export export) {
        return new Rendering(export);
    }

    /** A batch whose changes' own records are copied into a slice. */
    public Batch copying(SliceWriter slice) {
        return new SelectingBatch(selection, report) {
            private final List<SliceWriter.Span> spans = new ArrayList<>();

            @Override
            protected void take(ChangeCursor change) {
                spans.add(SliceWriter.Span.of(change));
            }

            @Override
            public long weight() {
                return 160L * spans.size();
            }

            @Override
            protected Flow handOver() throws IOException {
                for (SliceWriter.Span span : spans) {
                    slice.copy(span);
                    if (++delivered == limit) {
                        return new Flow(span.last());
                    }
                }
                return Flow.CONTINUE;
            }
        };
    }

    private final class Rendering extends SelectingBatch {
        private final Export export;
        private final Rendered buffer = requireNonNullElseGet(spareBuffers.poll(), Rendered::new);
        private Export.@Nullable Renderer renderer;

        Rendering(Export export) {
            super(Batches.this.selection, Batches.this.report);
            this.export = export;
        }

        @Override
        protected void take(ChangeCursor change) throws IOException {
            if (buffer.changes() == limit) {
                return;
            }
            TransactionState state = export.isCommittedOnly() ? change.state() : TransactionState.COMMITTED;
            if (state != TransactionState.COMMITTED) {
                omissions.add(
                        state == TransactionState.UNKNOWN ? Omission.END_UNKNOWN : Omission.UNCOMMITTED,
                        change,
                        "its transaction is " + state);
                return;
            }
            if (renderer == null) {
                renderer = export.renderer(buffer, omissions);
            }
            renderer.render(change);
            buffer.endChange(change);
        }

        @Override
        public long weight() {
            return buffer.weight();
        }

        @Override
        protected Flow handOver() throws IOException {
            int count = (int) Math.min(buffer.changes(), limit - delivered);
            export.write(buffer, count);
            delivered += count;
            Flow flow = delivered == limit ? new Flow(buffer.position(count - 1)) : Flow.CONTINUE;
            buffer.clear();
            spareBuffers.add(buffer);
            return flow;
        }
    }
}
