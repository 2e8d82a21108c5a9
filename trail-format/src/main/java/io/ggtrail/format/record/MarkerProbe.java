package io.ggtrail.format.record;

import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a trail with begin and abort records from an ordinary one without reading it. A source that writes them does so
 * throughout, so the edges of a few files show them. For one thread at a time.
 */
final class MarkerProbe {
    private static final int EDGE_BYTES = 64 << 10;

    // Small files say little each, so the look goes further back among them.
    private static final int BYTES_BACK = 1 << 20;
    private static final int FILES_BACK = 16;

    private final Trail trail;
    private final Set<Long> probed = new HashSet<>();
    private @Nullable FrameReader spare;

    MarkerProbe(Trail trail) {
        this.trail = trail;
    }

    /** Looks at that file, those just before it and the trail's first, but at none twice. */
    boolean findsMarkerNear(long seqno) {
        boolean found = findsMarkerIn(trail.file(seqno));
        long bytes = 0;
        for (int back = 1; !found && back <= FILES_BACK && bytes < BYTES_BACK; back++) {
            TrailFile earlier = trail.file(seqno - back);
            found = findsMarkerIn(earlier);
            bytes += earlier == null ? 0 : earlier.storedSize();
        }
        return found || findsMarkerIn(trail.firstFile());
    }

    private boolean findsMarkerIn(@Nullable TrailFile file) {
        if (file == null || !probed.add(file.seqno())) {
            return false;
        }
        FileCatalog catalog = new FileCatalog(file.unchecked(), trail.tables());
        TrailRecord record = new TrailRecord(catalog);
        try (FrameReader frames = new FrameReader(catalog, 0, spare, problem -> {})) {
            spare = frames;
            if (findsMarkerBefore(EDGE_BYTES, frames, record)) {
                return true;
            }
            if (!file.isRandomAccess()) {
                return false;
            }
            // The reader takes the part of a record that it lands in for damage, and finds the next.
            frames.moveTo(Math.max(frames.rba(), file.storedSize() - EDGE_BYTES));
            return findsMarkerBefore(Long.MAX_VALUE, frames, record);
        }
    }

    private static boolean findsMarkerBefore(long end, FrameReader frames, TrailRecord record) {
        while (frames.rba() < end && frames.next(record)) {
            if (record.type().isInterleavingMarker()) {
                return true;
            }
        }
        return false;
    }
}
