package io.ggtrail.format.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Csn;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which files a scan must open, and what it must read of each, as far as the index tells. */
public final class Itinerary {
    /** Beyond this share of a file, the ordinary walk is quicker than leaping. */
    private static final double MOST_OF_FILE = 0.4;

    /**
     * What the index says of one file.
     *
     * @param summary null if it says nothing
     * @param whole whether the file has not grown since
     * @param route what to read of it; null for all
     * @param wanted whether the scan may have a use for any of its changes
     * @param wantsHead whether that may be so of the rest of the previous file's last transaction
     */
    private record Finding(
            @Nullable FileSummary summary,
            boolean whole,
            @Nullable Route route,
            boolean wanted,
            boolean wantsHead) {
        static final Finding NONE = new Finding(null, false, null, true, true);
    }

    /** What the scan wants of one table. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Wish(long @Nullable [] keys) {}

    private final TrailIndex index;
    private final Interest interest;
    private final Shapes shapes = new Shapes();
    private final Map<Table, Wish> wishes = new HashMap<>();
    private final Map<TrailFile, Route> routes = new HashMap<>();
    private final Set<TrailFile> spared = new HashSet<>();

    /** For those files of the trail, in order. Only those between the first and the last can be spared. */
    public Itinerary(Trail trail, List<TrailFile> files, boolean startsInsideFile, @Nullable Interest interest) {
        this.index = TrailIndex.of(trail);
        this.interest = requireNonNullElse(interest, Interest.NOTHING);
        List<Finding> findings = new ArrayList<>();

        for (TrailFile file : interest == null ? List.<TrailFile>of() : files) {
            TrailIndex.Entry entry = index.entryOf(file);
            if (entry != null && entry.summary().is(FileSummary.MARKED)) {
                return;
            }
            findings.add(entry == null ? Finding.NONE : look(entry));
        }
        // A file that is the first with some definition is read, so that the scan meets every one.
        Map<String, Table> met = new HashMap<>();
        for (int at = 0; at < findings.size(); at++) {
            Finding finding = findings.get(at);
            boolean known = meet(finding, met) && at > 0 && at < findings.size() - 1;
            if (known
                    && this.interest.sparesFiles()
                    && isQuiet(files.subList(at - 1, at + 2), findings.get(at - 1), finding, findings.get(at + 1))) {
                spared.add(files.get(at));
            } else if (finding.route != null) {
                routes.put(files.get(at), finding.route);
            }
            if (finding.whole && requireNonNull(finding.summary).is(FileSummary.SOUND)) {
                files.get(at).trustChecksum();
            }
            if (!finding.whole || (at == 0 && startsInsideFile)) {
                met.clear();
            }
        }
    }

    public boolean spares(TrailFile file) {
        return spared.contains(file);
    }

    /** Null to read all of it. */
    public @Nullable Route routeThrough(TrailFile file) {
        return routes.get(file);
    }

    /** Returns whether each of the file's definitions was the latest of its table already. */
    @SuppressWarnings("ReferenceEquality")
    private boolean meet(Finding finding, Map<String, Table> met) {
        boolean known = finding.summary != null;
        for (Table table : finding.summary == null ? List.<Table>of() : shapes.tablesOf(finding.summary)) {
            known &= met.put(table.name(), table) == table;
        }
        return known;
    }

    /** Whether nothing is to be had from the transactions that start in the middle one of three files, nor from its edges. */
    private boolean isQuiet(List<TrailFile> files, Finding before, Finding own, Finding after) {
        if (own.wanted
                || !own.whole
                || !before.whole
                || before.summary == null
                || own.summary == null
                || after.summary == null) {
            return false;
        }
        boolean goesOn = own.summary.is(FileSummary.ENDS_IN_TRANSACTION);
        return own.summary.is(FileSummary.CALM)
                && !own.summary.is(FileSummary.TORN)
                && after.summary.is(FileSummary.CALM)
                && files.get(1).seqno() + 1 == files.get(2).seqno()
                && !files.get(1).hasCopies()
                && !files.get(2).hasCopies()
                && before.summary.is(FileSummary.CALM)
                && files.get(0).seqno() + 1 == files.get(1).seqno()
                && leadsInto(before.summary, own.summary)
                && leadsInto(own.summary, after.summary)
                && !(goesOn
                        && after.wantsHead
                        && interest.allows(own.summary.span().with(after.summary.span())))
                && !interest.needs(
                        before.summary.span().with(own.summary.span()).with(after.summary.span()));
    }

    private static boolean leadsInto(FileSummary one, FileSummary next) {
        return !one.is(FileSummary.TORN)
                && one.is(FileSummary.ENDS_IN_TRANSACTION) == next.is(FileSummary.STARTS_IN_TRANSACTION)
                && Csn.compare(one.lastCsn(), next.firstCsn()) < 0;
    }

    private Finding look(TrailIndex.Entry entry) {
        FileSummary summary = entry.summary();
        Set<long[]> keys = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Long> beside = new ArrayList<>();
        long wholeTables = 0;
        for (Table table : shapes.tablesOf(summary)) {
            long[] own = wishes.computeIfAbsent(table, absent -> new Wish(interest.keysIn(table))).keys;
            if (own == null) {
                wholeTables |= IndexBody.tableBit(table);
            } else if (own.length > 0) {
                keys.add(own);
                beside.add(IndexBody.anyKey(table));
                if (interest.wantsKeyChanges()) {
                    beside.add(IndexBody.keyChange(table));
                }
            }
        }
        long lookups = 0;
        for (long[] own : keys) {
            lookups += own.length;
        }
        if (lookups > Math.max(100, summary.postings())) {
            return new Finding(summary, entry.whole(), null, true, true);
        }
        long[] standIns = new long[beside.size()];
        for (int at = 0; at < standIns.length; at++) {
            standIns[at] = beside.get(at);
        }
        keys.add(standIns);
        try {
            return look(entry, keys, lookups > 0, wholeTables);
        } catch (IOException unusable) {
            return Finding.NONE;
        }
    }

    private Finding look(TrailIndex.Entry entry, Set<long[]> keys, boolean anyKey, long wholeTables)
            throws IOException {
        FileSummary summary = entry.summary();
        Route unusual = new Route(summary.unusual());
        boolean allowed = interest.allows(summary.span());
        boolean needed = interest.needs(summary.span());
        if (!needed && !anyKey && !(allowed && wholeTables != 0)) {
            return new Finding(summary, entry.whole(), unusual, false, wholeTables != 0);
        }
        try (IndexBody body = entry.open()) {
            BitSet blocks = new BitSet();
            for (long[] prints : keys) {
                for (long print : prints) {
                    body.find(print, blocks);
                }
            }
            boolean wantsHead = blocks.get(0) || wholeTables != 0;
            if (!allowed) {
                blocks.clear();
            }
            if (needed || (allowed && wholeTables != 0)) {
                markStretches(body, wholeTables, blocks);
            }
            Route route = unusual.with(blocks, body);
            long size = summary.recordsEnd();
            return new Finding(
                    summary,
                    entry.whole(),
                    route.bytes(size) > MOST_OF_FILE * size && size > 1 << 20 ? null : route,
                    !blocks.isEmpty(),
                    wantsHead);
        }
    }

    private void markStretches(IndexBody body, long wholeTables, BitSet blocks) throws IOException {
        int[] xids = interest.xids();
        for (IndexBody.Stretch stretch : body.stretches()) {
            boolean wanted = (stretch.tables() & wholeTables) != 0 && interest.allows(stretch.span());
            boolean named = xids.length == 0;
            for (int at = 0; wanted && !named && at < xids.length; at++) {
                named = body.mayHoldXid(stretch, xids[at]);
            }
            if (wanted && named) {
                blocks.set(stretch.firstBlock(), stretch.endBlock());
            } else if (interest.needs(stretch.span())) {
                for (int block = stretch.firstBlock(); block < stretch.endBlock(); block++) {
                    if (interest.needs(stretch.span().between(body.rbaOf(block), body.rbaOf(block + 1)))) {
                        blocks.set(block);
                    }
                }
            }
        }
    }
}
