package io.ggtrail.cli.logdump;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.file.ByteSource;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Verdict;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The commands that move through records. */
final class Reading {
    private final Navigator navigator;
    private final Display display;
    private final Filter filter;
    private final Screen screen;
    private final Clock clock;

    Reading(Navigator navigator, Display display, Filter filter, Screen screen, Clock clock) {
        this.navigator = navigator;
        this.display = display;
        this.filter = filter;
        this.screen = screen;
        this.clock = clock;
    }

    void next(Words words) throws IOException {
        long count = words.isEmpty() ? 1 : words.number("a number of records");
        words.requireEnd();
        Navigator.End end = walk(
                navigator.reverse,
                true,
                count,
                record -> filter.passes(record, navigator.file()),
                change -> filter.screen(change) == Verdict.NO,
                true);
        if (navigator.passed > 0) {
            screen.block("\nFiltering suppressed " + navigator.passed + " records\n");
        }
        if (end == Navigator.End.END_OF_FILE) {
            screen.line(navigator.reverse ? "Start of file" : "End of file at RBA " + navigator.position());
        }
    }

    void skip(Words words) throws IOException {
        long count = words.hasNumber() ? words.number("a number of records") : 1;
        boolean filtered = words.take("FILTER");
        words.requireEnd();
        walk(
                navigator.reverse,
                true,
                count,
                record -> !filtered || filter.passes(record, navigator.file()),
                change -> filtered && filter.screen(change) == Verdict.NO,
                false);
        navigator.moveTo(navigator.position());
    }

    void position(Words words) throws IOException {
        OpenFile file = navigator.file();
        while (!words.isEmpty()) {
            if (words.take("REV[ERSE]")) {
                navigator.reverse = true;
                navigator.moveTo(navigator.anchor());
            } else if (words.take("FOR[WARD]")) {
                navigator.reverse = false;
            } else if (words.take("FIRST")) {
                navigator.moveTo(0);
            } else if (words.take("EOF")) {
                navigator.moveTo(file.size());
            } else if (words.take("LAST")) {
                navigator.moveTo(file.size());
                walk(true, false, 1, record -> true, change -> false, false);
                navigator.moveTo(navigator.position());
            } else {
                words.take("RBA");
                jump(words.next("an RBA"));
            }
        }
        sayPosition();
    }

    private void jump(String typed) {
        OpenFile current = navigator.file();
        Position target = typed.contains(":")
                ? Position.parse(typed)
                : new Position(current.file.seqno(), Position.parseNumber(typed));
        if (target.seqno() != current.file.seqno()) {
            navigator.open(current.trail, current.trail.requireFile(target.seqno()));
            navigator.announce();
        }
        TrailFile file = navigator.file().file;
        if (file.isRandomAccess() && target.rba() > file.storedSize()) {
            throw new TrailException(
                    "RBA " + target.rba() + " is past the end of the file, which has " + file.storedSize() + " bytes");
        }
        navigator.moveTo(target.rba());
    }

    private void sayPosition() {
        screen.line("Reading " + (navigator.reverse ? "in reverse" : "forward") + " from RBA " + navigator.position());
    }

    void begin(Words words) throws IOException {
        long time = clock.parse(words);
        words.requireEnd();
        navigator.moveTo(0);
        walk(
                false,
                false,
                1,
                record -> record != null && record.type() != RecordType.METADATA && record.time() >= time,
                change -> change.rba() == change.firstRba() && change.time() < time,
                false);
        navigator.moveTo(navigator.anchor());
        sayPosition();
    }

    void scanForHeader(Words words) throws IOException {
        boolean previous = words.take("PREV[IOUS]");
        words.requireEnd();
        if (previous) {
            navigator.moveTo(navigator.anchor());
        }

        scan(previous, record -> true, change -> false);
        if (previous && !navigator.reverse) {
            // NEXT then goes on behind the record that was shown.
            walk(false, false, 1, record -> true, change -> false, false);
        }
    }

    /** Counts from the record last shown, so that a transaction of one record is not skipped along with the next. */
    void scanForNextTransaction(Words words) throws IOException {
        words.requireEnd();
        Position anchor = new Position(navigator.file().file.seqno(), navigator.anchor());
        scan(
                false,
                record -> record != null
                        && record.startsTransaction()
                        && record.takesPartInTransaction(false)
                        && record.position().isAfter(anchor),
                change -> !change.startsTransaction());
    }

    void scanForType(Words words) throws IOException {
        int type = FilterItems.type(words.next("a record type"));
        scanInTables(words, record -> record.ioType() == type, change -> change.ioType() != type);
    }

    void scanForTime(Words words) throws IOException {
        long time = clock.parse(words);
        scanInTables(
                words,
                record -> record.type() != RecordType.METADATA
                        && (navigator.reverse ? record.time() <= time : record.time() >= time),
                change -> change.time() < time);
    }

    void scanForAuditRba(Words words) throws IOException {
        long wanted = words.number("an AuditRBA");
        scanInTables(
                words, record -> record.type() != RecordType.METADATA && record.auditRba() == wanted, change -> false);
    }

    void scanForMetadata(Words words) throws IOException {
        boolean database = words.take("DDR");
        boolean table = !database && words.take("TDR");
        long index = words.take("NEXT") || words.isEmpty() ? -1 : words.number("an index, or NEXT");
        words.requireEnd();
        scan(
                navigator.reverse,
                record -> record != null
                        && record.type() == RecordType.METADATA
                        && (!database || record.origNode() == RecordHeader.OF_DATABASE)
                        && (!table || record.definesTable())
                        && (index < 0 || index == (database ? record.auditRba() >> 16 : record.tableIndex())),
                change -> true);
    }

    private void scanInTables(Words words, Predicate<TrailRecord> test, Predicate<PlainChange> fails)
            throws IOException {
        FilterItems.Test tables = words.isEmpty() ? (record, file) -> true : FilterItems.tables(words);
        words.requireEnd();
        scan(
                navigator.reverse,
                record -> record != null && test.test(record) && tables.matches(record, navigator.file()),
                change -> change.rba() == change.firstRba() && fails.test(change));
    }

    private void scan(boolean backwards, Predicate<@Nullable TrailRecord> wanted, Predicate<PlainChange> unwanted)
            throws IOException {
        if (walk(backwards, false, 1, wanted, unwanted, true) != Navigator.End.STOPPED) {
            screen.line("No such record before the " + (backwards ? "start" : "end") + " of the file");
        }
    }

    void dump(Words words) throws IOException {
        long count = words.isEmpty() ? 256 : words.number("a number of bytes");
        words.requireEnd();
        byte[] bytes = new byte[20 << 10];
        try (ByteSource source = navigator.file().file.open()) {
            int read = 1;
            for (long done = 0; done < count && read > 0; done += read) {
                read = source.read(navigator.position() + done, bytes, 0, (int) Math.min(bytes.length, count - done));
                display.dump(bytes, 0, read);
                screen.stopIfCancelled();
            }
        }
    }

    /** {@code unwanted} tells, going forwards, that no record of a change is wanted. */
    private Navigator.End walk(
            boolean backwards,
            boolean strict,
            long count,
            Predicate<@Nullable TrailRecord> wanted,
            Predicate<PlainChange> unwanted,
            boolean show)
            throws IOException {
        return count == 0
                ? Navigator.End.STOPPED
                : navigator.walk(backwards, strict, new Navigator.Visitor() {
                    private long left = count;

                    @Override
                    public boolean wants(@Nullable TrailRecord record) {
                        return wanted.test(record);
                    }

                    @Override
                    public boolean skim(PlainChange change) {
                        return unwanted.test(change);
                    }

                    @Override
                    public boolean take(@Nullable TrailRecord record) {
                        if (show) {
                            display.show(navigator.file(), record);
                        }
                        return --left > 0;
                    }
                });
    }
}
