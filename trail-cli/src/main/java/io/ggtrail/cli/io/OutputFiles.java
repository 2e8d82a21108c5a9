package io.ggtrail.cli.io;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.spill.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Files that appear whole or not at all, readable by their owner only. They replace nothing unless forced, and never a
 * file of the trail.
 */
public final class OutputFiles implements AutoCloseable {
    /** Files are open only while they are written to, since a file for each table can mean thousands. */
    private static final int BUFFER_OF_ONE = 256 << 10;

    private static final int BUFFER_OF_ALL = 16 << 20;

    private final List<Trail> trails = new ArrayList<>();
    private final boolean force;
    private final String howToForce;
    private final Map<Path, Pending> files = new LinkedHashMap<>();
    private long buffered;

    public OutputFiles(Trail trail, boolean force, String howToForce) {
        trails.add(trail);
        this.force = force;
        this.howToForce = howToForce;
    }

    public OutputFiles alsoSparing(Trail other) {
        trails.add(other);
        return this;
    }

    /** The stream for {@code target}. It needs no closing. */
    public OutputStream stream(Path target) {
        return files.computeIfAbsent(target, absent -> {
            try {
                requireWritable(target);
                Path temporary = Files.createTempFile(folderOf(target), ".ggtrail", ".part");
                temporary.toFile().deleteOnExit();
                return new Pending(target, temporary);
            } catch (IOException failure) {
                throw new TrailException("cannot write " + target, failure);
            }
        });
    }

    /** Creates a folder for output files, owner-only where the file system can say so. */
    public static void createFolder(Path folder) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new TrailException(folder + " is a file, and --output needs a folder here");
        }
        try {
            if (!Files.exists(folder)) {
                PrivateFiles.createFolder(folder);
            }
        } catch (IOException failure) {
            throw new TrailException("cannot create the folder " + folder, failure);
        }
    }

    private void requireWritable(Path target) throws IOException {
        for (Trail trail : trails) {
            if (trail.owns(target)) {
                throw new TrailException(target
                        + " is a file of the trail being read, or is named like one, and trails are only ever read");
            }
        }
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new TrailException(target + " is not a regular file");
        }
        if (!force && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new TrailException(target + " exists; " + howToForce + " replaces it");
        }
    }

    private static Path folderOf(Path target) {
        return requireNonNullElse(target.toAbsolutePath().getParent(), target);
    }

    /** Puts every file in its place. */
    public void commit() {
        files.values().forEach(Pending::spill);
        try {
            for (Pending file : files.values()) {
                Files.move(
                        file.temporary,
                        file.target,
                        force ? new CopyOption[] {StandardCopyOption.ATOMIC_MOVE} : new CopyOption[0]);
            }
        } catch (IOException failure) {
            throw new TrailException("cannot put the output in its place", failure);
        }
    }

    /** Removes whatever was not committed. */
    @Override
    public void close() {
        files.values().forEach(file -> file.temporary.toFile().delete());
    }

    private final class Pending extends OutputStream {
        private final Path target;
        private final Path temporary;
        private ByteArrayOutputStream buffer = new ByteArrayOutputStream();

        Pending(Path target, Path temporary) {
            this.target = target;
            this.temporary = temporary;
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            buffer.write(bytes, from, length);
            buffered += length;
            if (buffer.size() >= BUFFER_OF_ONE) {
                spill();
            } else if (buffered >= BUFFER_OF_ALL) {
                files.values().forEach(Pending::spill);
            }
        }

        void spill() {
            try (OutputStream out = Files.newOutputStream(temporary, StandardOpenOption.APPEND)) {
                buffer.writeTo(out);
            } catch (IOException failure) {
                throw new TrailException("cannot write " + target, failure);
            }
            buffered -= buffer.size();
            buffer = new ByteArrayOutputStream();
        }
    }
}
