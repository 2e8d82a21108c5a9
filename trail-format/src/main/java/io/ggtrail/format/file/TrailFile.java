package io.ggtrail.format.file;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One file of a trail, wherever it is stored. Immutable. */
public final class TrailFile {
    /** Opens the stored bytes, which may be compressed. */
    interface Store {
        ByteSource open() throws IOException;
    }

    private final long seqno;
    private final String name;
    private final Path path;
    private final long storedSize;
    private final boolean randomAccess;
    private final Store store;

    private TrailFile(long seqno, String name, Path path, long storedSize, boolean randomAccess, Store store) {
        this.seqno = seqno;
        this.name = name;
        this.path = path;
        this.storedSize = storedSize;
        this.randomAccess = randomAccess;
        this.store = store;
    }

    static TrailFile onDisk(Path path) {
        long size = path.toFile().length();
        String name = path.toString();
        return Compression.of(name) == null
                ? new TrailFile(0, name, path, size, true, () -> new PlainSource(path, size))
                : streamed(name, path, size, () -> Files.newInputStream(path));
    }

    static TrailFile streamed(String name, Path path, long size, StreamSource.Opener stored) {
        Compression compression = Compression.of(name);
        StreamSource.Opener plain = compression == null ? stored : () -> compression.decompress(stored.open());
        return new TrailFile(0, name, path, size, false, () -> new StreamSource(plain));
    }

    static TrailFile randomAccess(String name, Path path, long size, Store store) {
        return new TrailFile(0, name, path, size, true, store);
    }

    TrailFile numbered(long number) {
        return new TrailFile(number, name, path, storedSize, randomAccess, store);
    }

    /** The name without folders and without a compressor's suffix. */
    String baseName() {
        int folders = Math.max(name.lastIndexOf('/'), name.lastIndexOf(File.separatorChar));
        return Compression.plainName(name.substring(folders + 1));
    }

    public long seqno() {
        return seqno;
    }

    /** The name to show: the path, or the archive's path and the member's. */
    public String name() {
        return name;
    }

    /** The file on disk: this one, or the archive that holds it. */
    public Path path() {
        return path;
    }

    /** The size when the file was listed, compressed if it is. */
    public long storedSize() {
        return storedSize;
    }

    /** Whether any offset can be read at once; if so, {@link #storedSize} is the real size. */
    public boolean isRandomAccess() {
        return randomAccess;
    }

    /** The most heap that one open reader's decompressor takes. */
    public long decompressorBytes() {
        return Compression.of(name) == Compression.XZ ? Compression.MEMORY_LIMIT_KB * 1024L : 0;
    }

    public ByteSource open() throws IOException {
        return store.open();
    }

    @Override
    public String toString() {
        return name;
    }
}
