package io.ggtrail.format.file;

import java.io.File;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.TreeSet;

/** Looks below a folder that holds no trail, so that the message can say where there is one. */
final class Subfolders {
    /** The folder may be the root of a file system. */
    private static final int MAX_ENTRIES = 50_000;

    private static final int MAX_DEPTH = 4;

    private record Folder(File file, int depth) {}

    private Subfolders() {}

    /** A sentence to add to a message, with each trail's prefix; empty if there is none. */
    static String hint(Path top) {
        if (!top.getFileSystem().equals(FileSystems.getDefault())) {
            return "";
        }
        Set<String> trails = new TreeSet<>();
        Deque<Folder> waiting = new ArrayDeque<>();
        waiting.add(new Folder(top.toFile(), 0));
        for (int seen = 0; seen < MAX_ENTRIES && !waiting.isEmpty(); ) {
            Folder folder = waiting.remove();
            File[] entries = folder.file.listFiles();
            for (int index = 0; entries != null && index < entries.length; index++, seen++) {
                String prefix = TrailFinder.prefixOf(Compression.plainName(entries[index].getName()));
                if (entries[index].isDirectory()) {
                    if (folder.depth < MAX_DEPTH) {
                        waiting.add(new Folder(entries[index], folder.depth + 1));
                    }
                } else if (prefix != null && folder.depth > 0) {
                    trails.add(new File(folder.file, prefix).getPath());
                }
            }
        }
        return trails.isEmpty() ? "" : ". Trails in its subfolders: " + TrailFinder.someOf(trails);
    }
}
