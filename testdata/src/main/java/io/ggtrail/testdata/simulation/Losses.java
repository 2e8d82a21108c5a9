package io.ggtrail.testdata.simulation;

import io.ggtrail.format.Position;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;

/** What happens to a trail's files after the Replicat has read them. Each loss leaves a trace that a reader can find. */
final class Losses {
    private record Lost(Position from, Position to) {}

    /** The first file that is not purged. */
    long firstSeqno;

    private final List<Lost> lost = new ArrayList<>();
    private final Path prefix;
    private final List<Delivery> deliveries;
    private final Random random;

    Losses(Path prefix, List<Delivery> deliveries, Random random, Set<Staged> staged) throws IOException {
        this.prefix = prefix;
        this.deliveries = deliveries;
        this.random = random;
        List<Delivery.Sent> all = deliveries.stream()
                .flatMap(delivery -> delivery.changes().stream())
                .toList();
        int lastSeqno = (int) all.get(all.size() - 1).position().seqno();
        if (staged.contains(Staged.DAMAGE)) {
            damage(all.get(random.nextInt(all.size())));
        }
        if (staged.contains(Staged.LOST_TAIL)) {
            cutAFileShort();
        }
        if (staged.contains(Staged.MISSING_FILE) && lastSeqno > 1) {
            delete(1 + random.nextInt(lastSeqno - 1));
        }
        if (staged.contains(Staged.PURGE) && lastSeqno > 0) {
            for (int files = 1 + random.nextInt(Math.min(lastSeqno, 2)); files > 0; files--) {
                delete(firstSeqno++);
            }
            while (!Files.exists(file(firstSeqno))) {
                firstSeqno++;
            }
        }
    }

    boolean hide(Position position) {
        return lost.stream().anyMatch(range -> !position.isBefore(range.from) && position.isBefore(range.to));
    }

    private void damage(Delivery.Sent victim) throws IOException {
        Position position = victim.position();
        try (RandomAccessFile file = new RandomAccessFile(file(position.seqno()).toFile(), "rw")) {
            file.seek(position.rba());
            file.write(0);
        }
        lost.add(new Lost(position, new Position(position.seqno(), position.rba() + 1)));
    }

    /** Leaves either the start of a transaction before the start of another, or an end without its start. */
    private void cutAFileShort() throws IOException {
        List<Position> cuts = new ArrayList<>();
        for (int index = 1; index < deliveries.size(); index++) {
            List<Delivery.Sent> previous = deliveries.get(index - 1).changes();
            List<Delivery.Sent> changes = deliveries.get(index).changes();
            Position first = changes.get(0).from();
            Position lastOfPrevious = previous.get(previous.size() - 1).from();
            if (changes.get(changes.size() - 1).from().seqno() > first.seqno()) {
                cuts.add(
                        previous.get(0).from().seqno() == first.seqno() && random.nextBoolean()
                                ? previous.get(0).from()
                                : first);
            } else if (previous.size() > 1 && first.seqno() > lastOfPrevious.seqno()) {
                cuts.add(lastOfPrevious);
            }
        }
        if (!cuts.isEmpty()) {
            Position cut = cuts.get(random.nextInt(cuts.size()));
            try (RandomAccessFile file = new RandomAccessFile(file(cut.seqno()).toFile(), "rw")) {
                file.setLength(cut.rba());
            }
            lost.add(new Lost(cut, new Position(cut.seqno() + 1, 0)));
        }
    }

    private void delete(long seqno) throws IOException {
        Files.deleteIfExists(file(seqno));
        lost.add(new Lost(new Position(seqno, 0), new Position(seqno + 1, 0)));
    }

    private Path file(long seqno) {
        return file(prefix, seqno);
    }

    static Path file(Path prefix, long seqno) {
        return prefix.resolveSibling(prefix.getFileName() + String.format(Locale.ROOT, "%09d", seqno));
    }
}
