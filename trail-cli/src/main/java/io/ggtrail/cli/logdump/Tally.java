package io.ggtrail.cli.logdump;

import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.record.RecordType;

/** The sums that COUNT prints, for all records or for one table's. */
final class Tally {
    private static final int FILE_HEADER = 256;

    private final long[] byType = new long[FILE_HEADER + 1];
    long records;
    long bytes;
    private long beforeImages;
    private long afterImages;

    void addFileHeader(FileHeader header) {
        byType[FILE_HEADER]++;
        records++;
        bytes += header.length() - 8;
    }

    /** {@code side} is the record's BeforeAfter field. */
    void add(int ioType, int dataLength, char side) {
        byType[ioType]++;
        records++;
        bytes += dataLength;
        beforeImages += side == 'B' ? 1 : 0;
        afterImages += side == 'A' ? 1 : 0;
    }

    void print(Screen screen) {
        line(screen, "Total Data Bytes", bytes);
        line(screen, "  Avg Bytes/Record", records == 0 ? 0 : bytes / records);
        long others = byType[FILE_HEADER];
        for (int type = 0; type < FILE_HEADER; type++) {
            if (RecordType.of(type) == RecordType.UNKNOWN) {
                others += byType[type];
            } else if (RecordType.of(type) != RecordType.METADATA) {
                line(screen, RecordType.of(type).label(), byType[type]);
            }
        }
        line(screen, "Metadata Records", byType[RecordType.METADATA.code()]);
        line(screen, "Others", others);
        line(screen, "Before Images", beforeImages);
        line(screen, "After Images", afterImages);
    }

    private static void line(Screen screen, String label, long count) {
        if (count > 0) {
            screen.line("%-20s %13d", label, count);
        }
    }
}
