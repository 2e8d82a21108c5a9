package io.ggtrail.format.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings the files of one trail from anywhere, such as an object store. Several threads call it at once.
 *
 * @see Trail#open(TrailStore, Tables)
 */
public interface TrailStore {
    /**
     * A file in a store.
     *
     * @param name ends in the trail file's own name, with a compressor's suffix if it has one
     * @param size as it is stored
     */
    record Entry(String name, long size) {}

    /** The trail's files, in any order. Others among them are passed over, as in a folder. */
    List<Entry> list() throws IOException;

    /** The stored bytes of a file that was listed. Reads are long, and mostly one behind the other. */
    ByteSource open(String name) throws IOException;

    /** Where that file is if it is on this machine. It is then mapped, which takes a third of the time of reading it. */
    default @Nullable Path localPath(String name) {
        return null;
    }
}
