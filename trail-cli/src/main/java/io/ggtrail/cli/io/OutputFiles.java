package io.ggtrail.cli.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Files that appear whole or not at all, readable by their owner only. They replace nothing unless forced, and never a
 * file of the trail.
 */
public final class OutputFiles implements AutoCloseable {
    /** Well below the usual limit on open files; one file a table can mean thousands. */
    private static final int MAX_OPEN = 200;

    private final Trail trail;
    private final boolean force;
    private final String howToForce;
    private final Map<Path, Path> temporaries = new LinkedHashMap<>();
    private final Map<Path, OutputStream> open = new LinkedHashMap<>();

    public OutputFiles(Trail trail, boolean force, String howToForce) {
        this.trail = trail;
        this.force = force;
        this.howToForce = howToForce;
    }

    /** The stream for {@code target}, valid until a stream for another file is asked for. */
    public OutputStream stream(Path target) {
        OutputStream stream = open.get(target);
        if (stream != null) {
            return stream;
        }
        try {
            if (!temporaries.containsKey(target)) {
                requireWritable(target);
                Path temporary = Files.createTempFile(folderOf(target), ".ggtrail", ".part");
                temporary.toFile().deleteOnExit();
                temporaries.put(target, temporary);
            }
            if (open.size() == MAX_OPEN) {
                requireNonNull(open.remove(open.keySet().iterator().next())).close();
            }
            stream = new BufferedOutputStream(
                    new Named(
                            target,
                            Files.newOutputStream(requireNonNull(temporaries.get(target)), StandardOpenOption.APPEND)),
                    1 << 15);
        } catch (IOException failure) {
            throw new TrailException("cannot write " + target, failure);
        }
        open.put(target, stream);
        return stream;
    }

    /** Creates a folder for output files, owner-only where the file system can say so. */
    public static void createFolder(Path folder) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new TrailException(folder + " is a file, and --output needs a folder here");
        }
        try {
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix") && !Files.exists(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } else if (!Files.exists(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException failure) {
            throw new TrailException("cannot create the folder " + folder, failure);
        }
    }

    private void requireWritable(Path target) throws IOException {
        if (trail.owns(target)) {
            throw new TrailException(
                    target + " is a file of the trail being read, or is named like one, and trails are only ever read");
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
        try {
            for (OutputStream stream : open.values()) {
                stream.close();
            }
            open.clear();
            for (Map.Entry<Path, Path> file : temporaries.entrySet()) {
                Files.move(
                        file.getValue(),
                        file.getKey(),
                        force ? new CopyOption[] {StandardCopyOption.ATOMIC_MOVE} : new CopyOption[0]);
            }
        } catch (IOException failure) {
            throw new TrailException("cannot put the output in its place", failure);
        }
    }

    /** Removes whatever was not committed. */
    @Override
    public void close() {
        for (OutputStream stream : open.values()) {
            try {
                stream.close();
            } catch (IOException | TrailException discarded) {
                // The failure that led here is the one to report.
            }
        }
        temporaries.values().forEach(temporary -> temporary.toFile().delete());
    }

    /** Names the target in a failure such as a full disk. */
    private static final class Named extends FilterOutputStream {
        private final Path target;

        Named(Path target, OutputStream temporary) {
            super(temporary);
            this.target = target;
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            try {
                out.write(bytes, from, length);
            } catch (IOException failure) {
                throw new TrailException("cannot write " + target, failure);
            }
        }
    }
}
