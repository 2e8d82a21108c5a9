package io.ggtrail.cli.logdump;

import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TrailRecord;
import java.util.Comparator;
import java.util.PriorityQueue;

/** COUNT's averages over transactions, and its list of the largest. */
final class TransactionHistory {
    /**
     * Which transactions COUNT lists.
     *
     * @param size how many at most
     * @param records those with at least this many records
     * @param bytes or at least this many bytes
     */
    record Limits(long size, long records, long bytes) {}

    private record Size(long time, long seqno, long rba, long records, long bytes, long tables) {}

    private static final Comparator<Size> SMALLEST_FIRST =
            Comparator.comparingLong(Size::bytes).thenComparingLong(Size::records);

    private final Limits limits;
    private final PriorityQueue<Size> largest = new PriorityQueue<>(SMALLEST_FIRST);

    // Sums over the finished transactions, then the open one's.
    private long transactions;
    private long allRecords;
    private long allBytes;
    private long allTables;
    private boolean open;
    private long time;
    private long seqno;
    private long rba;
    private long records;
    private long bytes;
    private long tables;

    TransactionHistory(Limits limits) {
        this.limits = limits;
    }

    /** Sees every record, counted or not, since a filter may hide the one that starts a transaction. */
    void see(TrailRecord record) {
        if (record.takesPartInTransaction(open)) {
            if (record.startsTransaction() || !open) {
                begin(record.time(), record.seqno(), record.rba());
            }
            open = !record.endsTransaction();
        }
    }

    void see(PlainChange change) {
        if (change.startsTransaction() || !open) {
            begin(change.time(), change.seqno(), change.rba());
        }
        open = !change.endsTransaction();
    }

    private void begin(long startTime, long startSeqno, long startRba) {
        finish();
        time = startTime;
        seqno = startSeqno;
        rba = startRba;
    }

    /** Counts a record that was seen. {@code lastSeenIn} is what this returned for its table's last record. */
    long add(int dataLength, long lastSeenIn) {
        records++;
        bytes += dataLength;
        tables += lastSeenIn == transactions ? 0 : 1;
        return transactions;
    }

    private void finish() {
        if (records == 0) {
            return;
        }
        transactions++;
        allRecords += records;
        allBytes += bytes;
        allTables += tables;
        if (limits.size > 0 && (records >= limits.records || bytes >= limits.bytes)) {
            largest.add(new Size(time, seqno, rba, records, bytes, tables));
            if (largest.size() > limits.size) {
                largest.remove();
            }
        }
        records = 0;
        bytes = 0;
        tables = 0;
    }

    void print(Screen screen, Clock clock) {
        finish();
        if (transactions > 0) {
            screen.block("\nAverage of " + transactions + " Transactions\n");
            perTransaction(screen, allBytes / transactions, allRecords / transactions, allTables / transactions);
        }
        if (limits.size > 0) {
            screen.block("\nTransactions with at least " + limits.records + " records or " + limits.bytes + " bytes\n");
            largest.stream().sorted(SMALLEST_FIRST.reversed()).forEach(size -> {
                screen.block("\n" + clock.format(size.time) + "  Seq " + size.seqno + ", RBA " + size.rba + "\n");
                perTransaction(screen, size.bytes, size.records, size.tables);
            });
        }
    }

    private static void perTransaction(Screen screen, long bytes, long records, long tables) {
        screen.line("    Bytes/Trans ..... %10d", bytes);
        screen.line("    Records/Trans ... %10d", records);
        screen.line("    Files/Trans ..... %10d", tables);
    }
}
