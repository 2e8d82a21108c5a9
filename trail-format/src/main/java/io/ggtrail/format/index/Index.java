package io.ggtrail.format.index;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.FileStamp;
import io.ggtrail.format.internal.FileSummary;
import io.ggtrail.format.internal.IndexBody;
import io.ggtrail.format.internal.PagedFile;
import io.ggtrail.format.internal.TrailIndex;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.spill.PrivateFiles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index in a folder of its own, for any number of trails. It holds hashes and positions, and only ever saves time: a
 * reader takes every value from the trail, and reads whatever the index doesn't cover.
 */
public final class Index {
    private static final String UNFINISHED = ".part";
    private static final Duration LONGEST_WRITE = Duration.ofHours(1);

    /**
     * What one run did.
     *
     * @param written the files that were indexed, whole or from where the last run ended
     * @param current those that needed nothing
     * @param dropped the entries of files that are gone
     * @param unsound the files in which something could not be read
     * @param trailBytes the size of all the files, as they are stored
     * @param indexBytes the size of their entries
     */
    public record Update(int written, int current, int dropped, int unsound, long trailBytes, long indexBytes) {}

    private final Path root;

    public Index(Path root) {
        this.root = root;
    }

    /** Lets the trail's readers use it. Call this before the first of them starts. */
    public Trail attachTo(Trail trail) {
        trail.shared(TrailIndex.class, own -> new TrailIndex(root, own));
        return trail;
    }

    /** Whether it has a usable entry for any of the trail's files. */
    public boolean covers(Trail trail) {
        TrailIndex index = new TrailIndex(root, trail);
        return trail.files().stream().anyMatch(file -> index.entryOf(file) != null);
    }

    /**
     * Indexes what is new in the trail, on every core, and drops the entries of purged files.
     *
     * @param progress is told the bytes read since it was last called, by one thread at a time
     */
    public Update update(Trail trail, LongConsumer progress) {
        TrailIndex index = new TrailIndex(root, trail);
        Set<Path> folders = new HashSet<>();
        for (TrailFile file : trail.files()) {
            Path entry = index.pathOf(file);
            if (entry == null) {
                throw new TrailException(
                        "only files on this machine's disks can be indexed, and " + file + " is not one");
            }
            folders.add(requireNonNull(entry.getParent()));
        }
        try {
            for (Path folder : folders) {
                PrivateFiles.createFolder(folder);
            }
            List<TrailFile> stale = trail.files().stream()
                    .filter(file -> !isCurrent(index.entryOf(file)))
                    .toList();
            indexAll(stale, trail, index, progress);
            int dropped = 0;
            Set<@Nullable Path> kept = trail.files().stream().map(index::pathOf).collect(Collectors.toSet());
            try (DirectoryStream<Path> all = Files.newDirectoryStream(root, "[0-9a-f]".repeat(16))) {
                for (Path folder : all) {
                    dropped += folders.contains(folder) || hasLostAFile(folder) ? dropOrphans(folder, kept) : 0;
                }
            }
            Set<TrailFile> rewritten = new HashSet<>(stale);
            TrailIndex fresh = new TrailIndex(root, trail);
            return new Update(
                    stale.size(),
                    trail.files().size() - stale.size(),
                    dropped,
                    (int) trail.files().stream()
                            .map(file -> (rewritten.contains(file) ? fresh : index).entryOf(file))
                            .filter(entry -> entry != null && !entry.summary().is(FileSummary.SOUND))
                            .count(),
                    trail.files().stream().mapToLong(TrailFile::storedSize).sum(),
                    trail.files().stream()
                            .mapToLong(file ->
                                    requireNonNull(index.pathOf(file)).toFile().length())
                            .sum());
        } catch (IOException failure) {
            throw new TrailException("cannot write the index in " + root, failure);
        }
    }

    /** A look-up checks only the pages that it reads, so this is where damage to the others is mended. */
    private static boolean isCurrent(TrailIndex.@Nullable Entry entry) {
        if (entry == null || !entry.whole()) {
            return false;
        }
        try (IndexBody body = entry.open()) {
            body.verify();
            return true;
        } catch (IOException damaged) {
            return false;
        }
    }

    private void indexAll(List<TrailFile> files, Trail trail, TrailIndex index, LongConsumer progress)
            throws IOException {
        // A large file's postings take about 100 MB while they are sorted.
        long threads = Math.min(
                Runtime.getRuntime().availableProcessors(), Runtime.getRuntime().maxMemory() / (100 << 20));
        ExecutorService workers = Executors.newFixedThreadPool((int) Math.max(1, threads));
        Object turn = new Object();
        LongConsumer inTurn = bytes -> {
            synchronized (turn) {
                progress.accept(bytes);
            }
        };
        try {
            List<Future<Path>> written = new ArrayList<>();
            files.forEach(file -> written.add(workers.submit(() -> write(file, trail, index, inTurn))));
            for (Future<Path> entry : written) {
                entry.get();
            }
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof IOException cause) {
                throw cause;
            } else if (failure.getCause() instanceof Error cause) {
                throw cause;
            }
            throw (RuntimeException) requireNonNull(failure.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new TrailException("indexing was interrupted");
        } finally {
            workers.shutdownNow();
        }
    }

    private Path write(TrailFile file, Trail whole, TrailIndex index, LongConsumer progress) throws IOException {
        Trail trail = attachTo(whole.only(file));
        FileStamp stamp = FileStamp.of(file, index.settings());
        stamp = file.equals(whole.lastFile()) ? stamp.withEdges(file) : stamp;
        TrailIndex.Entry earlier = index.entryOf(file);
        FileIndexer resumed = earlier == null || earlier.whole() ? null : resume(file, earlier);
        FileIndexer indexer = resumed != null ? resumed : new FileIndexer(file);
        new TrailScan(trail, problem -> note(problem, file, indexer))
                .within(new Range(
                        new Position(
                                file.seqno(),
                                resumed == null
                                        ? 0
                                        : requireNonNull(earlier).summary().resumeAt()),
                        Position.END))
                .threads(1)
                .onProgress(progress)
                .run(() -> indexer);
        trail.checksumFailures().forEach(indexer::note);
        if (!indexer.fits()) {
            throw new TrailException(
                    TrailException.Kind.LIMIT, null, file + " holds more than 4 GB, which is the limit for an index");
        }
        try (RecordCursor records = new RecordCursor(trail, problem -> {})) {
            return store(indexer.finish(stamp, records.fileHeader()), requireNonNull(index.pathOf(file)));
        }
    }

    /** A read that failed may succeed next time, so nothing is concluded from it. */
    private static void note(Problem problem, TrailFile file, FileIndexer indexer) {
        if (problem.to().rba() == Long.MAX_VALUE && file.isRandomAccess()) {
            throw new TrailException(TrailException.Kind.INPUT_OUTPUT, problem.from(), problem.message());
        }
        indexer.note(problem);
    }

    private static @Nullable FileIndexer resume(TrailFile file, TrailIndex.Entry earlier) {
        try (IndexBody body = earlier.open()) {
            // What seemed damaged at the old end may have been a write under way.
            return earlier.summary().is(FileSummary.SOUND) && earlier.summary().resumeAt() > 0
                    ? new FileIndexer(file, earlier.summary(), body)
                    : null;
        } catch (IOException damaged) {
            return null;
        }
    }

    /** Aside and then renamed, so that no reader sees half an entry. */
    private static Path store(ByteBuffer content, Path entry) throws IOException {
        Path unfinished = Files.createTempFile(entry.getParent(), "", UNFINISHED);
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(unfinished), 256 << 10)) {
                PagedFile.write(content, out);
            }
            return Files.move(unfinished, entry, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(unfinished);
        }
    }

    /** Another trail's oldest entry tells whether to look at all of them. */
    private static boolean hasLostAFile(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> entry.toString().endsWith(TrailIndex.SUFFIX))
                    .min(Comparator.naturalOrder())
                    .filter(Index::isOrphan)
                    .isPresent();
        }
    }

    /** Other trails may share the folder, so an entry goes only if its own file has. */
    private static int dropOrphans(Path folder, Set<@Nullable Path> kept) throws IOException {
        int dropped = 0;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                if (entry.toString().endsWith(UNFINISHED)
                        && entry.toFile().lastModified() < System.currentTimeMillis() - LONGEST_WRITE.toMillis()) {
                    Files.deleteIfExists(entry);
                } else if (entry.toString().endsWith(TrailIndex.SUFFIX) && !kept.contains(entry) && isOrphan(entry)) {
                    dropped += Files.deleteIfExists(entry) ? 1 : 0;
                }
            }
        }
        return dropped;
    }

    private static boolean isOrphan(Path entry) {
        try (PagedFile pages = new PagedFile(entry)) {
            return !Files.exists(Path.of(TrailIndex.summaryIn(pages, 0).source()));
        } catch (IOException unusable) {
            return true;
        }
    }
}
