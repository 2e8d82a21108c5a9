package io.ggtrail.format.file;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One file of a trail, wherever it is stored. Any number of threads may share it. */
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
    private final Checks checks;

    /** What stands between the stored bytes and trusting them; null where there is nothing to check. */
    private record Checks(
            @Nullable Checksum checksum,
            @Nullable Copies copies,
            @Nullable HeaderClaims claims) {
        static final Checks NONE = new Checks(null, null, null);
    }

    private TrailFile(
            long seqno, String name, Path path, long storedSize, boolean randomAccess, Store store, Checks checks) {
        this.seqno = seqno;
        this.name = name;
        this.path = path;
        this.storedSize = storedSize;
        this.randomAccess = randomAccess;
        this.store = store;
        this.checks = checks;
    }

    static TrailFile onDisk(Path path) {
        long size = path.toFile().length();
        String name = path.toString();
        return Compression.of(name) == null
                ? randomAccess(name, path, size, () -> new PlainSource(path, size))
                : streamed(name, path, size, () -> Files.newInputStream(path));
    }

    static TrailFile streamed(String name, Path path, long size, StreamSource.Opener stored) {
        Compression compression = Compression.of(name);
        StreamSource.Opener plain = compression == null ? stored : () -> compression.decompress(stored.open());
        return new TrailFile(
                0, name, path, size, false, () -> new StreamSource(plain), new Checks(new Checksum(plain), null, null));
    }

    static TrailFile randomAccess(String name, Path path, long size, Store store) {
        return new TrailFile(0, name, path, size, true, store, Checks.NONE);
    }

    TrailFile numbered(long number) {
        return new TrailFile(number, name, path, storedSize, randomAccess, store, checks);
    }

    TrailFile withCopies(Copies copies) {
        return with(new Checks(checks.checksum, copies, checks.claims));
    }

    TrailFile withClaims(HeaderClaims claims) {
        return with(new Checks(checks.checksum, checks.copies, claims));
    }

    /** This file for a glance from which no value is taken: not held against its copies, other headers or its checksum. */
    public TrailFile unchecked() {
        return with(Checks.NONE);
    }

    private TrailFile with(Checks other) {
        return new TrailFile(seqno, name, path, storedSize, randomAccess, store, other);
    }

    /** Whether it is inside an archive. */
    boolean isMember() {
        return !name.equals(path.toString());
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

    /** Throws a {@link io.ggtrail.format.TrailException} if another file has this number and other bytes. */
    public ByteSource open() throws IOException {
        if (checks.copies != null) {
            checks.copies.requireEqual();
        }
        return checks.checksum == null ? store.open() : checks.checksum.watch(store.open());
    }

    /** Throws a {@link io.ggtrail.format.TrailException} if this file's header claims the same number as another's. */
    public void requireSoleClaim(FileHeader header) {
        long claimed = header.seqno().orElse(seqno);
        if (claimed != seqno && checks.claims != null) {
            checks.claims.requireSingle(claimed);
        }
    }

    @Nullable
    IOException checksumFailure() {
        return checks.checksum == null ? null : checks.checksum.failure();
    }

    @Override
    public String toString() {
        return name;
    }
}
