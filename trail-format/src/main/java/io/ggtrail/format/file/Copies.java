package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Several files with one sequence number, which are one file only if they hold the same bytes. */
final class Copies {
    private static final int BLOCK = 64 << 10;

    private final TrailFile chosen;
    private final List<TrailFile> all;
    private boolean equal;

    private Copies(TrailFile chosen, List<TrailFile> all) {
        this.chosen = chosen;
        this.all = all;
    }

    /** The one to read. A compressed copy takes long to compare, so that waits until the file is opened. */
    static TrailFile oneOf(List<TrailFile> files) {
        if (files.size() == 1) {
            return files.get(0);
        }
        List<TrailFile> plainFirst = files.stream()
                .sorted(Comparator.comparing((TrailFile file) -> !file.isRandomAccess())
                        .thenComparing(TrailFile::name))
                .toList();
        Copies copies = new Copies(plainFirst.get(0), plainFirst);
        if (files.stream().allMatch(TrailFile::isRandomAccess)) {
            copies.requireEqual();
        }
        return copies.chosen.withCopies(copies);
    }

    synchronized void requireEqual() {
        if (equal) {
            return;
        }
        for (TrailFile other : all.subList(1, all.size())) {
            if (!other.name().equals(chosen.name()) || other.isMember()) {
                requireEqual(other);
            }
        }
        equal = true;
    }

    private void requireEqual(TrailFile other) {
        String names = "sequence number " + chosen.seqno() + ": " + chosen + " and " + other;
        byte[] mine = new byte[BLOCK];
        byte[] theirs = new byte[BLOCK];
        try (ByteSource left = chosen.unchecked().open();
                ByteSource right = other.unchecked().open()) {
            int count = BLOCK;
            for (long offset = 0; count == BLOCK; offset += BLOCK) {
                count = left.fill(offset, mine);
                if (!Arrays.equals(mine, 0, count, theirs, 0, right.fill(offset, theirs))) {
                    throw new TrailException("two different files have " + names + ". Name the files to read");
                }
            }
        } catch (IOException failure) {
            throw new TrailException("cannot compare the two files that have " + names, failure);
        }
    }
}
