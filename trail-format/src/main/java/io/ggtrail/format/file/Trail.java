package io.ggtrail.format.file;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of one trail, as they were when it was opened, and how to read their values. Any number of threads may
 * share it; closing it releases archives.
 */
public final class Trail implements AutoCloseable {
    /** Lists the files as they are by then; null if they cannot change. */
    private final @Nullable UnaryOperator<Trail> refresher;

    private final List<TrailFile> files;
    private final List<Closeable> resources;
    private final Tables tables;
    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();

    private Trail(
            @Nullable UnaryOperator<Trail> refresher, List<TrailFile> files, List<Closeable> resources, Tables tables) {
        this.refresher = refresher;
        this.files = files;
        this.resources = resources;
        this.tables = tables;
    }

    /** Opens a prefix such as {@code dirdat/ea}, a folder, a file or an archive, on any file system. */
    public static Trail open(Path source) {
        return open(List.of(source), new Tables());
    }

    /** Opens several sources as one trail; {@code tables} brings a definitions file or a character set. */
    public static Trail open(List<Path> sources, Tables tables) {
        return open(sources, tables, true);
    }

    /** Opens the files of a store, which may be compressed. */
    public static Trail open(TrailStore store, Tables tables) {
        return open(store, tables, true);
    }

    private static Trail open(TrailStore store, Tables tables, boolean whole) {
        return new Trail(
                old -> open(store, tables, false), new TrailFinder(List.of()).find(store, whole), List.of(), tables);
    }

    private static Trail open(List<Path> sources, Tables tables, boolean whole) {
        List<Closeable> resources = new ArrayList<>();
        try {
            List<Path> named = List.copyOf(sources);
            List<TrailFile> files = new TrailFinder(resources).find(named, whole);
            return new Trail(resources.isEmpty() ? old -> old.reopen(named) : null, files, resources, tables);
        } catch (RuntimeException failure) {
            closeAll(resources);
            throw failure;
        }
    }

    /** Whether a file starts like a trail's, whatever its name. */
    public static boolean isTrailFile(Path path) {
        return TrailFinder.numberedByHeader(TrailFile.at(path)) != null;
    }

    /** This trail as it is on disk now, with the files that follow a named one. An archive doesn't change. */
    public Trail refreshed() {
        return refresher == null ? new Trail(null, files, List.of(), tables) : refresher.apply(this);
    }

    /** One of its files as a trail by itself, which needs no closing. */
    public Trail only(TrailFile file) {
        return new Trail(null, List.of(file), List.of(), tables);
    }

    private Trail reopen(List<Path> sources) {
        TrailFile newest = lastFile();
        String prefix = TrailFinder.prefixOf(newest);
        // An unknown suffix may by now be that of a file on its way in; if that never arrives, it leaves a gap.
        return open(
                prefix == null ? sources : List.of(requireNonNull(newest.path()).resolveSibling(prefix)),
                tables,
                false);
    }

    /**
     * The compressed files and zip members that were read from and fail their checksum. That comes at a file's end, so
     * this reads on to the end of each that was read only in part.
     */
    public List<Problem> checksumFailures() {
        List<Problem> failures = new ArrayList<>();
        for (TrailFile file : files) {
            IOException failure = file.checksumFailure();
            if (failure != null) {
                failures.add(new Problem(
                        Problem.Kind.DAMAGE,
                        new Position(file.seqno(), 0),
                        new Position(file.seqno(), Long.MAX_VALUE),
                        file + " does not decompress correctly to its end, so any value from it may be wrong: "
                                + TrailException.reason(failure)));
            }
        }
        return failures;
    }

    /** Throws a {@link TrailException} for the first of the {@link #checksumFailures}. */
    public void requireIntact() {
        List<Problem> failures = checksumFailures();
        if (!failures.isEmpty()) {
            throw new TrailException(
                    TrailException.Kind.DAMAGE,
                    failures.get(0).from(),
                    failures.get(0).message());
        }
    }

    /** Whether the path is, under any name or link, a file of this trail or of its folder's, or is named like a future one. */
    public boolean owns(Path path) throws IOException {
        String prefix = TrailFinder.prefixOf(firstFile());
        Path folder = path.toAbsolutePath().getParent();
        Path first = firstFile().path();
        if (first == null) {
            return false;
        }
        if (prefix != null
                && folder != null
                && TrailFinder.isNumbered(TrailFile.at(path).baseName(), prefix)
                && Files.exists(folder)
                && Files.isSameFile(
                        folder, requireNonNull(first.toAbsolutePath().getParent()))) {
            return true;
        }
        if (!Files.exists(path)) {
            return false;
        }
        for (TrailFile file :
                Stream.concat(files.stream(), refreshed().files.stream()).toList()) {
            Path own = requireNonNull(file.path());
            if (Files.exists(own) && Files.isSameFile(own, path)) {
                return true;
            }
        }
        return false;
    }

    /** In order of sequence number; never empty. */
    public List<TrailFile> files() {
        return files;
    }

    public TrailFile firstFile() {
        return files.get(0);
    }

    public TrailFile lastFile() {
        return files.get(files.size() - 1);
    }

    public Tables tables() {
        return tables;
    }

    /** The one object of that class for this trail, in which its readers keep what they have found out about it. */
    public <T> T shared(Class<T> type, Function<Trail, T> first) {
        return type.cast(shared.computeIfAbsent(type, absent -> first.apply(this)));
    }

    public @Nullable TrailFile file(long seqno) {
        TrailFile file = fileAtOrAfter(seqno);
        return file != null && file.seqno() == seqno ? file : null;
    }

    /** The file of that number, or an error that names the numbers there are. */
    public TrailFile requireFile(long seqno) {
        TrailFile file = file(seqno);
        if (file == null) {
            throw new TrailException(
                    TrailException.Kind.NOT_THERE,
                    new Position(seqno, 0),
                    "the trail has no file " + seqno + "; its sequence numbers are " + seqnoRanges());
        }
        return file;
    }

    public @Nullable TrailFile fileAtOrAfter(long seqno) {
        int low = 0;
        int high = files.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (files.get(middle).seqno() < seqno) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < files.size() ? files.get(low) : null;
    }

    /** The runs of sequence numbers that are missing between the first file and the last. */
    public List<Problem> gaps() {
        List<Problem> gaps = new ArrayList<>();
        for (int index = 1; index < files.size(); index++) {
            long expected = files.get(index - 1).seqno() + 1;
            if (files.get(index).seqno() > expected) {
                gaps.add(Problem.gap(expected, files.get(index).seqno() - 1));
            }
        }
        return gaps;
    }

    /** The sequence numbers that are there, such as {@code 3 to 7, 9}. */
    public String seqnoRanges() {
        StringJoiner ranges = new StringJoiner(", ");
        long start = firstFile().seqno();
        for (Problem gap : gaps()) {
            ranges.add(range(start, gap.from().seqno() - 1));
            start = gap.to().seqno();
        }
        return ranges.add(range(start, lastFile().seqno())).toString();
    }

    private static String range(long first, long last) {
        return first == last ? Long.toString(first) : first + " to " + last;
    }

    @Override
    public void close() {
        closeAll(resources);
    }

    private static void closeAll(List<Closeable> resources) {
        for (Closeable resource : resources) {
            try {
                resource.close();
            } catch (IOException failure) {
                throw new TrailException("cannot close an archive", failure);
            }
        }
    }
}
