package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Files such as {@code ea000000007.bak}, which are passed over, and so must not be the only ones of their number. */
final class UnknownSuffixes {
    private record Passed(long seqno, String name) {}

    private final List<Passed> passed = new ArrayList<>();

    /** Notes the files that are named like one of that trail's, with something behind the number. */
    void note(List<TrailFile> candidates, String prefix) {
        for (TrailFile file : candidates) {
            long seqno = seqnoOf(file.baseName(), prefix);
            if (seqno >= 0) {
                passed.add(new Passed(seqno, file.name()));
            }
        }
    }

    /** The number between the prefix and a suffix, or -1. */
    static long seqnoOf(String name, String prefix) {
        int end = prefix.length();
        while (end < name.length() && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
            end++;
        }
        for (int width : TrailFinder.SEQNO_WIDTHS) {
            if (end - prefix.length() == width && end < name.length() && name.startsWith(prefix)) {
                return Long.parseLong(name.substring(prefix.length(), end));
            }
        }
        return -1;
    }

    void requireCoveredBy(List<TrailFile> files) {
        if (passed.isEmpty()) {
            return;
        }
        Set<Long> seqnos = new HashSet<>();
        Set<String> read = new HashSet<>();
        for (TrailFile file : files) {
            seqnos.add(file.seqno());
            read.add(file.name());
        }
        Set<String> alone = new TreeSet<>();
        for (Passed file : passed) {
            if (!seqnos.contains(file.seqno) && !read.contains(file.name)) {
                alone.add(file.name);
            }
        }
        if (!alone.isEmpty()) {
            throw new TrailException((alone.size() == 1 ? "a sequence number exists" : "sequence numbers exist")
                    + " only under an unknown suffix: " + TrailFinder.someOf(alone)
                    + ". Restore such a file's name and content, move it away, or name the files to read");
        }
    }
}
