package io.ggtrail.format.analysis;

import io.ggtrail.format.Csn;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.FileSummary;
import io.ggtrail.format.internal.TrailIndex;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Each file's range of times and CSNs, and every table definition, from a scan of headers. */
public final class Inventory {
    /** The changes of one file. Times and CSNs can run backwards, so these are the lowest and the highest. */
    public static final class Span {
        private long changes;
        private long firstTime = Long.MAX_VALUE;
        private long lastTime = Long.MIN_VALUE;
        private @Nullable String firstCsn;
        private @Nullable String lastCsn;

        private Span() {}

        public long changes() {
            return changes;
        }

        public long firstTime() {
            return firstTime;
        }

        public long lastTime() {
            return lastTime;
        }

        public @Nullable String firstCsn() {
            return firstCsn;
        }

        public @Nullable String lastCsn() {
            return lastCsn;
        }

        private void addCsn(@Nullable String csn) {
            if (csn != null) {
                firstCsn = firstCsn == null || Csn.compare(csn, firstCsn) < 0 ? csn : firstCsn;
                lastCsn = lastCsn == null || Csn.compare(csn, lastCsn) > 0 ? csn : lastCsn;
            }
        }

        private void add(long count, long earliest, long latest) {
            changes += count;
            firstTime = Math.min(firstTime, earliest);
            lastTime = Math.max(lastTime, latest);
        }
    }

    /**
     * One shape that a table has had.
     *
     * @param table the definition
     * @param from where it is first met
     */
    public record Version(Table table, Position from) {}

    private final Map<Long, Span> spans = new HashMap<>();
    private final Map<String, List<Version>> tables = new TreeMap<>();

    private final Overlaps overlaps;

    /** The files whose changes the index has counted. */
    private final Map<Long, FileSummary> indexed = new HashMap<>();

    public Inventory(TrailScan scan) {
        TrailIndex index = TrailIndex.of(scan.trail());
        for (TrailFile file : scan.range().isAll() ? scan.trail().files() : List.<TrailFile>of()) {
            TrailIndex.Entry entry = index.entryOf(file);
            if (entry != null
                    && entry.whole()
                    && entry.summary().is(FileSummary.SOUND)
                    && !entry.summary().is(FileSummary.TORN)) {
                indexed.put(file.seqno(), entry.summary());
            }
        }
        overlaps = Overlaps.during(scan, Stretch::new);
        spans.forEach((seqno, span) -> Optional.ofNullable(indexed.get(seqno)).ifPresent(summary -> {
            span.changes = 0;
            span.add(
                    summary.changes(), summary.span().earliest(), summary.span().latest());
        }));
    }

    public Overlaps overlaps() {
        return overlaps;
    }

    public Span span(TrailFile file) {
        return spans.getOrDefault(file.seqno(), new Span());
    }

    /** By name, each table's definitions in trail order. */
    public Map<String, List<Version>> tables() {
        return tables;
    }

    private final class Stretch implements Batch {
        private final Map<Long, Span> found = new HashMap<>();
        private final Set<Table> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        private final List<Version> versions = new ArrayList<>();
        private Span span = new Span();
        private long seqno = -1;
        private long transaction = -1;

        @Override
        public @Nullable Predicate<PlainChange> sieve(Table table) {
            return seen.contains(table) ? this::skim : null;
        }

        @Override
        public Interest interest() {
            return new Interest() {
                @Override
                public boolean needs(io.ggtrail.format.scan.Span stretch) {
                    return !indexed.containsKey(stretch.from().seqno());
                }

                @Override
                public boolean sparesFiles() {
                    return false;
                }
            };
        }

        private boolean skim(PlainChange change) {
            if (change.seqno() != seqno || change.startsRemarkableTransaction()) {
                return false;
            }
            span.add(1, change.time(), change.time());
            transaction = change.transactionId();
            return true;
        }

        @Override
        public void add(ChangeCursor change) {
            if (change.seqno() != seqno) {
                seqno = change.seqno();
                span = new Span();
                found.put(seqno, span);
                transaction = -1;
            }
            span.add(1, change.time(), change.time());
            if (change.transactionId() != transaction) {
                transaction = change.transactionId();
                span.addCsn(change.csn());
            }
            if (change.operation() != Operation.DDL && seen.add(change.definition())) {
                versions.add(new Version(change.definition(), change.position()));
            }
        }

        @Override
        public void addOther(TrailRecord record) {
            if (record.definesTable() && record.table().isDefined() && seen.add(record.table())) {
                versions.add(new Version(record.table(), record.position()));
            }
        }

        @Override
        public long weight() {
            return 0;
        }

        @Override
        public boolean deliver() {
            found.forEach((file, part) -> {
                Span whole = spans.computeIfAbsent(file, absent -> new Span());
                whole.add(part.changes, part.firstTime, part.lastTime);
                whole.addCsn(part.firstCsn);
                whole.addCsn(part.lastCsn);
            });
            for (Version version : versions) {
                List<Version> known = tables.computeIfAbsent(version.table.name(), absent -> new ArrayList<>());
                if (known.isEmpty() || !known.get(known.size() - 1).table.hasSameShape(version.table)) {
                    known.add(version);
                }
            }
            return true;
        }
    }
}
