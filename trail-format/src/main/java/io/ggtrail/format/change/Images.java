package io.ggtrail.format.change;

import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.Image;
import org.jspecify.annotations.Nullable;

/** The images of a cursor's current change, found only when asked for and checked only when read. */
final class Images {
    private final Image.Pointer beforePointer = new Image.Pointer();
    private final Image.Pointer afterPointer = new Image.Pointer();

    @Nullable
    Image before;

    @Nullable
    Image after;

    /** Aims at the images without checking them. Returns why they cannot be found, or null. */
    @Nullable
    String aim(TrailRecord main, @Nullable TrailRecord beforeRecord) {
        before = null;
        after = null;
        RecordType type = main.type();
        if (!Operation.of(main).hasRow()) {
            return null;
        }
        if ((main.partition() & RecordHeader.INDEXED_COLUMNS) == 0) {
            return "its columns are not indexed (Partition lacks 04), a layout that is not published";
        }
        int firstLength = main.firstImageLength();
        if (firstLength < 0) {
            return "its first image is longer than its data; the trail may be encrypted";
        }
        if (type == RecordType.DELETE) {
            before = main.aimAtLastImage(beforePointer, 0);
            return null;
        }
        if (type.isSingleImageUpdate() && !main.isAfterImage()) {
            return "it is the before record of an update, and no after record follows it";
        }
        after = main.aimAtLastImage(afterPointer, firstLength);
        if (beforeRecord != null) {
            before = beforeRecord.aimAtLastImage(beforePointer, 0);
        } else if (firstLength > 0) {
            before = main.aimAtFirstImage(beforePointer, firstLength);
        }
        return null;
    }

    /** Finds every column of the images that {@link #aim} found. Returns why they do not tile, or null. */
    @Nullable
    String index(int columnLimit) {
        String fault = before == null ? null : beforePointer.index(columnLimit);
        return fault != null || after == null ? fault : afterPointer.index(columnLimit);
    }

    /** See {@link Outline#fingerprint}. It walks the images only as far as the column, unless that is absent from one. */
    static long fingerprint(
            ChangeView change, @Nullable Image before, @Nullable Image after, Column column, boolean old) {
        int inBefore = before == null ? -1 : before.find(column);
        int inAfter = after == null ? -1 : after.find(column);
        Image source = (old && inBefore >= 0) || inAfter < 0 ? before : after;
        int handle = (old && inBefore >= 0) || inAfter < 0 ? inBefore : inAfter;
        // A column is only proven absent from an image that tiles.
        boolean absent = (inBefore < 0
                        && (before != null || RecordType.of(change.ioType()).lengthPrefix() > 0))
                || (after != null && inAfter < 0);
        if (source == null
                || handle < 0
                || (absent && change.fault() != null)
                || (change.lobs() != null && (change.fault() != null || change.mayBeLob(column)))) {
            return Fingerprint.UNDECODABLE;
        }
        return source.fingerprint(column, handle);
    }

    static @Nullable Image sourceOf(@Nullable Image before, @Nullable Image after, Column column) {
        return after != null && after.has(column) ? after : before != null && before.has(column) ? before : null;
    }

    boolean mayAlter(Column column) {
        int inBefore = before == null ? -1 : before.find(column);
        int inAfter = after == null ? -1 : after.find(column);
        return before != null
                && after != null
                && inBefore >= 0
                && inAfter >= 0
                && !after.sameBytes(inAfter, before, inBefore);
    }

    int columnCount() {
        return Math.max(before == null ? 0 : before.columnCount(), after == null ? 0 : after.columnCount());
    }
}
