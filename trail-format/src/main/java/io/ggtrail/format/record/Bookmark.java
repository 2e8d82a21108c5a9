package io.ggtrail.format.record;

import io.ggtrail.format.Position;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;

/** A record boundary that a cursor has been at, with the definitions read up to there. Immutable. */
public final class Bookmark {
    final FileCatalog catalog;
    final long rba;

    Bookmark(FileCatalog catalog, long rba) {
        this.catalog = catalog;
        this.rba = rba;
    }

    /** The place just before a record. */
    public static Bookmark before(TrailRecord record) {
        return new Bookmark(record.catalog, record.rba);
    }

    /** The start of a file. */
    public static Bookmark startOf(Trail trail, TrailFile file) {
        return new Bookmark(new FileCatalog(file, trail.tables()), 0);
    }

    /** Another boundary in the same file, which a cursor from this bookmark has already reached. */
    public Bookmark at(long otherRba) {
        return new Bookmark(catalog, otherRba);
    }

    public Position position() {
        return new Position(catalog.seqno, rba);
    }

    public TrailFile file() {
        return catalog.file;
    }
}
