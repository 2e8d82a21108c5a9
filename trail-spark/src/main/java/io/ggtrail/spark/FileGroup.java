package io.ggtrail.spark;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The files whose transactions one task reads, by their sequence numbers. */
record FileGroup(List<Long> seqnos) implements InputPartition {
    private static final long LARGEST = 128 << 20;

    /** What opening a file costs, in bytes of reading. */
    private static final long OPENING = 1 << 20;

    static List<FileGroup> of(TrailFiles files, int parallelism) {
        try (Trail trail = files.open()) {
            List<TrailFile> own = trail.files().stream()
                    .filter(file -> file.seqno() >= files.from() && file.seqno() <= files.to())
                    .toList();
            long size = Math.min(
                    LARGEST,
                    own.stream().mapToLong(file -> file.storedSize() + OPENING).sum() / parallelism);
            if (own.isEmpty() || own.get(0).seqno() > (files.from() == 0 ? Long.MAX_VALUE : files.from())) {
                throw new TrailException("the options from and to need the file " + files.from()
                        + ", and the trail has " + trail.firstFile().seqno() + " to "
                        + trail.lastFile().seqno() + " without it");
            }
            List<FileGroup> groups = new ArrayList<>();
            long filled = size;
            for (TrailFile file : own) {
                if (filled + file.storedSize() >= size) {
                    groups.add(new FileGroup(new ArrayList<>()));
                    filled = 0;
                }
                groups.get(groups.size() - 1).seqnos.add(file.seqno());
                filled += file.storedSize() + OPENING;
            }
            return groups;
        }
    }
}
