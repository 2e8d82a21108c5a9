package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One file of a trail, wherever it is stored. Any number of threads may share it. */
public final class TrailFile {
    interface Opener {
        ByteSource open() throws IOException;
    }

    /** How its bytes can be reached. */
    private enum Access {
        MAPPED,
        REMOTE,
        STREAMED
    }

    private static final int SHORTEST_REMOTE_READ = 512 << 10;

    private final long seqno;
    private final String name;
    private final @Nullable Path path;
    private final long storedSize;
    private final Access access;
    private final Opener opener;
    private final Checks checks;

    /** What stands between the stored bytes and trusting them; null where there is nothing to check. */
    private record Checks(
            @Nullable Checksum checksum,
            @Nullable Copies copies,
            @Nullable HeaderClaims claims) {
        static final Checks NONE = new Checks(null, null, null);
    }

    private TrailFile(
            long seqno,
            String name,
            @Nullable Path path,
            long storedSize,
            Access access,
            Opener opener,
            Checks checks) {
        this.seqno = seqno;
        this.name = name;
        this.path = path;
        this.storedSize = storedSize;
        this.access = access;
        this.opener = opener;
        this.checks = checks;
    }

    static TrailFile at(Path path) {
        return at(path, sizeOf(path));
    }

    static TrailFile at(Path path, long size) {
        String name = path.toString();
        if (Compression.of(name) != null) {
            return streamed(name, path, size, () -> Files.newInputStream(path));
        }
        return isLocal(path)
                ? mappable(name, path, size, () -> new PlainSource(path, size))
                : stored(name, path, size, () -> StoredBytes.of(path));
    }

    /** For these, the old file interface is several times as quick until it is compiled, which counts with thousands. */
    static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    /** A file that is gone says so when it is opened. */
    private static long sizeOf(Path path) {
        try {
            return isLocal(path) ? path.toFile().length() : Files.size(path);
        } catch (IOException gone) {
            return 0;
        }
    }

    static TrailFile stored(String name, @Nullable Path path, long size, Opener stored) {
        Opener listed = () -> new StoredBytes(stored.open(), size);
        return Compression.of(name) != null
                ? streamed(
                        name,
                        path,
                        size,
                        () -> StoredBytes.stream(new BufferedSource(listed.open(), SHORTEST_REMOTE_READ)))
                : new TrailFile(0, name, path, size, Access.REMOTE, listed, Checks.NONE);
    }

    static TrailFile streamed(String name, @Nullable Path path, long size, StreamSource.Opener stored) {
        Compression compression = Compression.of(name);
        StreamSource.Opener plain = compression == null ? stored : () -> compression.decompress(stored.open());
        return new TrailFile(
                0,
                name,
                path,
                size,
                Access.STREAMED,
                () -> new StreamSource(plain),
                new Checks(new Checksum(plain), null, null));
    }

    static TrailFile mappable(String name, Path path, long size, Opener opener) {
        return new TrailFile(0, name, path, size, Access.MAPPED, opener, Checks.NONE);
    }

    TrailFile numbered(long number) {
        return new TrailFile(number, name, path, storedSize, access, opener, checks);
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
        return new TrailFile(seqno, name, path, storedSize, access, opener, other);
    }

    /** Whether it is inside an archive. */
    public boolean isMember() {
        return path != null && !name.equals(path.toString());
    }

    /** The name without folders and without a compressor's suffix. */
    public String baseName() {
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

    /** This file, or the archive that holds it; null for a file in a {@link TrailStore}. */
    public @Nullable Path path() {
        return path;
    }

    /** The size when the file was listed, compressed if it is. */
    public long storedSize() {
        return storedSize;
    }

    /** Whether any offset can be read at once; if so, {@link #storedSize} is the real size. */
    public boolean isRandomAccess() {
        return access != Access.STREAMED;
    }

    /** Whether it is plain and on this machine, so that several threads gain by reading parts of it. */
    public boolean isMappable() {
        return access == Access.MAPPED;
    }

    /** The most heap that one open reader's decompressor takes. */
    public long decompressorBytes() {
        return Compression.of(name) == Compression.XZ ? Compression.MEMORY_LIMIT_KB * 1024L : 0;
    }

    /** Its uncompressed bytes. Throws a {@link TrailException} if another file has this number and other bytes. */
    public ByteSource open() throws IOException {
        if (checks.copies != null) {
            checks.copies.requireEqual();
        }
        ByteSource source = checks.checksum == null ? opener.open() : checks.checksum.watch(opener.open());
        return isMappable() ? source : new BufferedSource(source, access == Access.REMOTE ? SHORTEST_REMOTE_READ : 0);
    }

    /** Throws a {@link io.ggtrail.format.TrailException} if this file's header claims the same number as another's. */
    public void requireSoleClaim(FileHeader header) {
        long claimed = header.seqno().orElse(seqno);
        if (claimed != seqno && checks.claims != null) {
            checks.claims.requireSingle(claimed);
        }
    }

    /** Whether another file has its number, so that opening it compares the two. */
    public boolean hasCopies() {
        return checks.copies != null;
    }

    /** For a file that is known to have passed its checksum as it is now, and so need not be read to its end. */
    public void trustChecksum() {
        if (checks.checksum != null) {
            checks.checksum.trust();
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
