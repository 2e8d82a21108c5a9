package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Problem;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.change.Seek;
import io.ggtrail.format.change.Skimmer;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.record.Bookmark;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One file, read from any byte and in either direction. It notes a record boundary every so often as it goes, so going
 * back never costs more than one block. The file header is the entry at RBA 0, and has no record.
 */
final class OpenFile implements AutoCloseable {
    private static final long BLOCK = 256 << 10;

    final Trail trail;
    final TrailFile file;
    final @Nullable FileHeader header;

    private final Bookmark start;
    private final RecordCursor records;
    private final TrailRecord record;
    private final Skimmer skimmer;
    private final Screen screen;

    /** For each noted boundary, the last start of a transaction at or before it; -1 if that is in an earlier file. */
    private final NavigableMap<Long, Long> boundaries = new TreeMap<>();

    private final List<Problem> problems = new ArrayList<>();
    private long nextBoundary;
    private long lastSyncPoint = -1;
    private @Nullable ChangeCursor changes;

    private long askedRba;

    OpenFile(Trail trail, TrailFile file, Screen screen) {
        this.trail = trail;
        this.file = file;
        this.screen = screen;
        this.start = Bookmark.startOf(trail, file);
        this.records = new RecordCursor(trail, start, problems::add).withinFile();
        this.record = records.record();
        this.skimmer = new Skimmer(records);
        this.header = records.fileHeader();
        boundaries.put(records.nextRba(), -1L);
        nextBoundary = BLOCK;
    }

    /** Makes {@link #next} give the first record that starts at or after this byte. */
    void seek(long rba) {
        if (rba == records.nextRba()) {
            return;
        }
        long boundary = requireNonNullElse(boundaries.floorKey(rba), boundaries.firstKey());
        if (rba < records.nextRba() || boundary > records.nextRba()) {
            records.moveTo(start.at(boundary));
            lastSyncPoint = boundaries.getOrDefault(boundary, -1L);
        }
        while (records.nextRba() < rba) {
            if (rba - records.nextRba() > BLOCK && !records.takeShortCutTowards(rba)) {
                skim(change -> change.rba() < rba);
            }
            if (records.nextRba() >= rba || next() == null) {
                break;
            } else if (record.rba() >= rba) {
                records.unread();
                break;
            }
        }
        problems.removeIf(problem -> problem.to().rba() <= rba);
    }

    /** The next sound record, valid until the next call; null at the end. */
    @Nullable
    TrailRecord next() {
        if (!records.next()) {
            return null;
        }
        note(record.rba(), record.isSyncPoint());
        screen.stopIfCancelled();
        return record;
    }

    /** Passes plain changes without decoding them, while the sieve takes them. It may stop at any. */
    void skim(Predicate<PlainChange> sieve) {
        skimmer.skim(
                table -> change -> {
                    boolean taken = sieve.test(change);
                    if (taken) {
                        note(change.firstRba(), change.startsTransaction());
                    }
                    return taken;
                },
                Long.MAX_VALUE);
    }

    private void note(long rba, boolean syncPoint) {
        lastSyncPoint = syncPoint ? rba : lastSyncPoint;
        if (rba >= nextBoundary) {
            boundaries.put(rba, lastSyncPoint);
            nextBoundary = rba + BLOCK;
        }
    }

    /** Where the next record is expected. */
    long nextRba() {
        return records.nextRba();
    }

    /** What was passed since this was last called. */
    List<Problem> takeProblems() {
        if (problems.isEmpty()) {
            return List.of();
        }
        List<Problem> taken = List.copyOf(problems);
        problems.clear();
        return taken;
    }

    /** The last noted boundary before this byte, or -1 if no record can start before it. */
    long blockBefore(long rba) {
        seek(rba);
        return requireNonNullElse(boundaries.lowerKey(rba), -1L);
    }

    /** The size of the file, uncompressed. */
    long size() {
        if (file.isRandomAccess()) {
            return file.storedSize();
        }
        seek(Long.MAX_VALUE);
        return nextRba();
    }

    /** The change that a record already read here is part of, from the same cursor that scan uses; null if none. */
    @Nullable
    ChangeCursor changeOf(TrailRecord member) {
        if (!member.type().isChange() && member.type() != RecordType.LOB_FRAGMENT) {
            return null;
        }
        long rba = member.rba();
        if (changes == null || rba < askedRba || (rba - askedRba > BLOCK && syncPointBefore(rba) > askedRba)) {
            closeChanges();
            long syncPoint = syncPointBefore(rba);
            changes = new ChangeCursor(
                    trail,
                    syncPoint >= 0 ? start.at(syncPoint) : new Seek(trail).transactionStart(start.position()),
                    TrailListener.SILENT);
        }
        askedRba = rba;
        return changes.advanceTo(member.position()) ? changes : null;
    }

    private long syncPointBefore(long rba) {
        return requireNonNull(boundaries.floorEntry(rba)).getValue();
    }

    private void closeChanges() {
        if (changes != null) {
            changes.close();
            changes = null;
        }
    }

    @Override
    public void close() {
        skimmer.close();
        records.close();
        closeChanges();
    }
}
