package io.ggtrail.format.record;

import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Tables;
import org.jspecify.annotations.Nullable;

/**
 * What one file has said so far: its header, byte orders and definitions. It answers for any record up to the furthest
 * that was read. One cursor adds to it; others may read behind that one.
 */
final class FileCatalog {
    final TrailFile file;
    final long seqno;
    final Dialect dialect = new Dialect();
    final HiddenDefinitions hidden = new HiddenDefinitions();
    final Definitions definitions;
    final TableLookup lookup;
    volatile @Nullable FileHeader header;

    private final Tables tables;

    FileCatalog(TrailFile file, Tables tables) {
        this.file = file;
        this.seqno = file.seqno();
        this.tables = tables;
        this.definitions = new Definitions(file, tables, dialect, hidden, this::headerEncodings);
        this.lookup = new TableLookup(this, tables);
    }

    /** Notes a skipped range, of which {@code unaccounted} bytes may have been metadata. */
    void skipped(long rba, long unaccounted) {
        if (!tables.areTrustedAcrossDamage()) {
            hidden.add(file, rba, unaccounted);
        }
    }

    private Encodings headerEncodings() {
        FileHeader known = header;
        return known == null ? Encodings.NONE : known.encodings();
    }
}
