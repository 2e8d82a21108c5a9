package io.ggtrail.format.file;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.internal.View;
import io.ggtrail.format.spill.Spool;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.input.ChecksumInputStream;
import org.jspecify.annotations.Nullable;

/** Lists the members of zip and tar archives as trail files. A member's name is never used as a path. */
final class Archives {
    private Archives() {}

    /** Adds to {@code resources} whatever must stay open while the members are read. */
    static List<TrailFile> members(Path archive, List<Closeable> resources) {
        String name = archive.toString();
        Compression compression = Compression.of(name);
        try {
            if (name.toLowerCase(Locale.ROOT).endsWith(".zip")) {
                return zipMembers(archive, resources);
            }
            return compression == null
                    ? tarMembers(archive, resources)
                    : spooledMembers(archive, compression, resources);
        } catch (IOException failure) {
            throw new TrailException("cannot read the archive " + archive, failure);
        }
    }

    private static List<TrailFile> zipMembers(Path archive, List<Closeable> resources) throws IOException {
        ZipFile zip = ZipFile.builder().setPath(archive).get();
        resources.add(zip);
        List<TrailFile> members = new ArrayList<>();
        for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
            if (!entry.isDirectory() && !entry.isUnixSymlink()) {
                members.add(TrailFile.streamed(
                        archive + "!/" + entry.getName(), archive, entry.getSize(), () -> checked(zip, entry)));
            }
        }
        return members;
    }

    /** Commons Compress leaves a zip member's checksum to the caller. */
    private static InputStream checked(ZipFile zip, ZipArchiveEntry entry) throws IOException {
        return ChecksumInputStream.builder()
                .setInputStream(zip.getInputStream(entry))
                .setChecksum(new CRC32())
                .setExpectedChecksumValue(entry.getCrc())
                .setCountThreshold(-1)
                .get();
    }

    private static List<TrailFile> tarMembers(Path archive, List<Closeable> resources) throws IOException {
        FileChannel channel = FileChannel.open(archive);
        resources.add(channel);
        List<TrailFile> members = new ArrayList<>();
        for (TarArchiveEntry entry : new TarFile(channel).getEntries()) {
            if (entry.isSparse()) {
                throw new IOException(entry.getName() + " is stored as a sparse file; unpack the archive first");
            }
            if (holdsData(entry)) {
                members.add(region(archive, entry, channel, entry.getDataOffset()));
            }
        }
        return members;
    }

    /** A failure to write is the temporary folder's, and not the archive's. */
    private static void copy(InputStream member, OutputStream out, byte[] piece) throws IOException {
        for (int count; (count = member.readNBytes(piece, 0, piece.length)) > 0; ) {
            try {
                out.write(piece, 0, count);
            } catch (IOException failure) {
                throw Spool.failed(failure);
            }
        }
    }

    /** A compressed tar can be read in one order only, so its members go to one temporary file. */
    private static List<TrailFile> spooledMembers(Path archive, Compression compression, List<Closeable> resources)
            throws IOException {
        FileChannel spool = Spool.temporaryFile();
        resources.add(spool);
        List<TrailFile> members = new ArrayList<>();
        OutputStream out = Channels.newOutputStream(spool);
        byte[] piece = new byte[256 << 10];
        try (InputStream plain = compression.decompress(Files.newInputStream(archive))) {
            TarArchiveInputStream tar = new TarArchiveInputStream(plain);
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (holdsData(entry)) {
                    members.add(region(archive, entry, spool, spool.position()));
                    copy(tar, out, piece);
                }
            }
            // The compressor's checksum comes after the tar's end.
            plain.transferTo(OutputStream.nullOutputStream());
        } catch (IOException failure) {
            throw new IOException(
                    TrailException.reason(failure) + " (while unpacking to " + System.getProperty("java.io.tmpdir")
                            + ")",
                    failure);
        }
        return members;
    }

    private static boolean holdsData(TarArchiveEntry entry) {
        return entry.isFile() && !entry.isLink() && !entry.isSymbolicLink();
    }

    private static TrailFile region(Path archive, TarArchiveEntry entry, FileChannel channel, long start) {
        String name = archive + "!/" + entry.getName();
        long size = entry.getRealSize();
        Region region = new Region(name, channel, start, size);
        return Compression.of(name) != null
                ? TrailFile.streamed(name, archive, size, () -> StoredBytes.stream(region))
                : TrailFile.mappable(name, archive, size, () -> region);
    }

    /** The channel belongs to the trail, and threads may share it. */
    private record Region(String name, FileChannel channel, long start, long size) implements ByteSource, View.Source {
        @Override
        public int read(long offset, byte[] into, int at, int length) throws IOException {
            if (offset >= size) {
                return 0;
            }
            int count = channel.read(ByteBuffer.wrap(into, at, (int) Math.min(length, size - offset)), start + offset);
            if (count < 0) {
                throw new EOFException("the archive ends inside this member");
            }
            return count;
        }

        @Override
        public @Nullable View view(long offset, int length) {
            return Mapping.of(channel, start + offset, Math.min(length, size - offset), name);
        }
    }
}
