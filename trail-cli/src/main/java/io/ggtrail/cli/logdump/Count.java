package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Verdict;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One run of COUNT: its options, its sums and its report. */
final class Count {
    private static final long MICROS_PER_MINUTE = 60_000_000;

    private static final class TableTally {
        final Tally tally = new Tally();
        long lastTransaction = -1;
    }

    /** The files that LOGTRAIL names, as typed. */
    final List<String> files = new ArrayList<>();

    private final Clock clock;
    private final Filter filter;
    private final List<FilterItems.Test> tests = new ArrayList<>();
    private final Tally total = new Tally();
    private final Map<String, TableTally> byName = new HashMap<>();
    private final Map<Long, long[]> intervals = new TreeMap<>();
    private final TransactionHistory history;
    private boolean detail;
    private long interval;

    Count(Words words, Clock clock, Filter filter, TransactionHistory.Limits limits) {
        this.clock = clock;
        this.filter = filter;
        this.history = new TransactionHistory(limits);
        while (!words.isEmpty()) {
            if (words.take("DET[AIL]")) {
                detail = true;
            } else if (words.take("START[TIME]")) {
                tests.add(FilterItems.time(true, clock.parse(words)));
            } else if (words.take("END[TIME]")) {
                tests.add(FilterItems.time(false, clock.parse(words)));
            } else if (words.take("INT[ERVAL]")) {
                interval = Math.min(words.number("minutes"), Integer.MAX_VALUE) * MICROS_PER_MINUTE;
            } else if (words.take("LOG[TRAIL]")) {
                files.add(words.unquoted("a file's name"));
            } else if (words.take("FILE")) {
                tests.add(FilterItems.tables(words));
            } else {
                words.requireEnd();
            }
        }
    }

    /** Counts from the navigator's position on. */
    void run(Navigator navigator) throws IOException {
        navigator.walk(false, false, new Navigator.Visitor() {
            @Override
            public boolean wants(@Nullable TrailRecord record) {
                boolean wanted = record != null || tests.isEmpty();
                if (record != null) {
                    history.see(record);
                    for (int index = 0; wanted && index < tests.size(); index++) {
                        wanted = tests.get(index).matches(record, navigator.file());
                    }
                }
                return wanted && filter.passes(record, navigator.file());
            }

            @Override
            public boolean skim(PlainChange change) {
                Verdict verdict =
                        tests.isEmpty() && change.rba() == change.firstRba() ? filter.screen(change) : Verdict.UNKNOWN;
                if (verdict == Verdict.UNKNOWN) {
                    return false;
                }
                history.see(change);
                if (verdict == Verdict.YES) {
                    add(change.definition(), change.ioType(), change.dataLength(), change.side(), change.time());
                }
                return true;
            }

            @Override
            public boolean take(@Nullable TrailRecord record) {
                if (record == null) {
                    total.addFileHeader(requireNonNull(navigator.file().header));
                } else if (record.type() == RecordType.METADATA) {
                    total.add(record.ioType(), record.dataLength(), ' ');
                } else {
                    add(
                            record.table(),
                            record.ioType(),
                            record.dataLength(),
                            record.isBeforeImage() ? 'B' : record.isAfterImage() ? 'A' : ' ',
                            record.time());
                }
                return true;
            }
        });
    }

    private void add(Table definition, int ioType, int dataLength, char side, long time) {
        total.add(ioType, dataLength, side);
        TableTally table = byName.computeIfAbsent(definition.name(), absent -> new TableTally());
        if (!RecordType.of(ioType).isRestartMarker()) {
            table.lastTransaction = history.add(dataLength, table.lastTransaction);
        }
        if (detail) {
            table.tally.add(ioType, dataLength, side);
        }
        if (interval > 0) {
            long epoch = TrailTime.of(Instant.EPOCH);
            long[] sums =
                    intervals.computeIfAbsent(time - Math.floorMod(time - epoch, interval), absent -> new long[2]);
            sums[0]++;
            sums[1] += dataLength;
        }
    }

    void print(Screen screen, String subject) {
        intervals.forEach((start, sums) -> screen.line(
                "Interval from %s to %s, Recs %d, Total Data Bytes %d",
                clock.format(start), clock.format(start + interval), sums[0], sums[1]));
        screen.line("LogTrail " + subject + " has " + total.records + " records");
        total.print(screen);
        history.print(screen, clock);
        for (Map.Entry<String, TableTally> table :
                detail ? new TreeMap<>(byName).entrySet() : Set.<Map.Entry<String, TableTally>>of()) {
            screen.line("");
            screen.line(table.getKey());
            table.getValue().tally.print(screen);
        }
    }
}
