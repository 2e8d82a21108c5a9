package io.ggtrail.format.internal;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.file.ByteSource;
import io.ggtrail.format.file.TrailFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;

/**
 * What tells a trail file from one that has taken its name.
 *
 * @param identity of its name, its number, its place on the disk, and the settings that it is read with
 * @param size as it is stored
 * @param changed when its bytes or its attributes last were, which no program can set; -1 if it grew while it was looked at
 * @param edges a checksum of its first and its last bytes if it may yet grow, else -1
 */
public record FileStamp(long identity, long size, long changed, long edges) {
    private static final int EDGE = 4096;

    /** Without its edges. */
    public static FileStamp of(TrailFile file, long settings) throws IOException {
        Path path = requireNonNull(file.path());
        Map<String, Object> attributes = Files.readAttributes(
                path,
                path.getFileSystem().supportedFileAttributeViews().contains("unix")
                        ? "unix:size,ctime,ino"
                        : "size,lastModifiedTime");
        FileTime changed =
                (FileTime) requireNonNull(attributes.getOrDefault("ctime", attributes.get("lastModifiedTime")));
        boolean grew = !file.isMember() && !Long.valueOf(file.storedSize()).equals(attributes.get("size"));
        long identity = Hashes.add(Hashes.add(settings, file.seqno()), (Long) attributes.getOrDefault("ino", 0L));
        return new FileStamp(identity, file.storedSize(), grew ? -1 : changed.to(TimeUnit.NANOSECONDS), -1);
    }

    public FileStamp withEdges(TrailFile file) throws IOException {
        return file.isMappable() && !file.isMember() ? new FileStamp(identity, size, changed, edges(file, size)) : this;
    }

    private static long edges(TrailFile file, long size) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] edge = new byte[(int) Math.min(EDGE, size)];
        try (ByteSource bytes = file.unchecked().open()) {
            checksum.update(edge, 0, bytes.fill(0, edge));
            checksum.update(edge, 0, bytes.fill(size - edge.length, edge));
        }
        return checksum.getValue();
    }

    boolean isUnchangedIn(FileStamp now) {
        return identity == now.identity && size == now.size && changed == now.changed && changed >= 0;
    }

    /** Whether the file is this one with more behind it. */
    boolean hasGrownInto(FileStamp now, TrailFile file) throws IOException {
        return identity == now.identity
                && edges >= 0
                && size < now.size
                && file.isMappable()
                && edges == edges(file, size);
    }
}
