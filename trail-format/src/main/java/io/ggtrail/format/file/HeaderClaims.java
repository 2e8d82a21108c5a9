package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The sequence numbers that a trail's headers state. Of two headers that claim one number, at least one disagrees with
 * its file's name, so the other headers are read only when a reader meets such a one.
 */
final class HeaderClaims {
    private final List<TrailFile> files;
    private @Nullable Map<Long, List<TrailFile>> claimants;

    HeaderClaims(List<TrailFile> files) {
        this.files = files;
    }

    synchronized void requireSingle(long seqno) {
        if (claimants == null) {
            claimants = readHeaders();
        }
        List<TrailFile> rivals = claimants.getOrDefault(seqno, List.of());
        if (rivals.size() > 1) {
            throw new TrailException("the headers of " + rivals.size() + " files claim sequence number " + seqno + ": "
                    + rivals.stream().map(TrailFile::name).collect(Collectors.joining(" and "))
                    + ". Name the files to read");
        }
    }

    private Map<Long, List<TrailFile>> readHeaders() {
        Map<Long, List<TrailFile>> bySeqno = new HashMap<>();
        for (TrailFile file : files) {
            byte[] start = TrailFinder.startOf(file);
            FileHeader header = FileHeader.parse(start, 0, start.length);
            if (header != null) {
                header.seqno()
                        .ifPresent(seqno -> bySeqno.computeIfAbsent(seqno, first -> new ArrayList<>())
                                .add(file));
            }
        }
        return bySeqno;
    }
}
