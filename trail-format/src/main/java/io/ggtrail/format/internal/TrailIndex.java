package io.ggtrail.format.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The index of one trail, as its readers use it. Whatever can't be read or doesn't fit its file is as if it were not there. Thread-safe. */
public final class TrailIndex {
    public static final String SUFFIX = ".ggx";

    private static final int NEAR = 64 << 10;

    /** At 8 KB each. */
    private static final int MOST_KEPT = 2500;

    /**
     * One file's index.
     *
     * @param path where it is
     * @param summary its head
     * @param salt of its pages
     * @param whole false if the file has grown since
     * @param kept its pages, if they are few
     */
    public record Entry(
            Path path,
            FileSummary summary,
            int salt,
            boolean whole,
            @Nullable PagedFile kept) {
        public IndexBody open() throws IOException {
            PagedFile pages = kept != null ? kept : new PagedFile(path);
            if (pages.salt() != salt) {
                pages.close();
                throw new PagedFile.Corrupt();
            }
            return new IndexBody(summary, pages);
        }
    }

    private final @Nullable Path root;
    private final long settings;
    private final long newest;
    private final Map<TrailFile, Optional<Entry>> entries = new ConcurrentHashMap<>();
    private final Map<Path, Optional<Path>> folders = new ConcurrentHashMap<>();

    public TrailIndex(@Nullable Path root, Trail trail) {
        this.root = root;
        this.newest = root == null ? 0 : trail.lastFile().seqno();
        this.settings = root == null ? 0 : Hashes.add(0, trail.tables().settings());
    }

    /** The one that the trail was given, or else one that has nothing. */
    public static TrailIndex of(Trail trail) {
        return trail.shared(TrailIndex.class, own -> new TrailIndex(null, own));
    }

    /** False spares a reader all further questions. */
    public boolean exists() {
        return root != null && root.toFile().exists();
    }

    public long settings() {
        return settings;
    }

    /** Each folder of trail files has one in the index, and so has each archive. Null where there can be no entry. */
    public @Nullable Path pathOf(TrailFile file) {
        Path source = file.path();
        if (root == null || source == null || !source.getFileSystem().equals(FileSystems.getDefault())) {
            return null;
        }
        Path folder = folders.computeIfAbsent(
                        file.isMember() ? source : requireNonNullElse(source.getParent(), Path.of("")), this::folderFor)
                .orElse(null);
        String name = file.isMember()
                ? Long.toString(file.seqno())
                : source.getFileName().toString();
        return folder == null ? null : folder.resolve(name + SUFFIX);
    }

    private Optional<Path> folderFor(Path sources) {
        try {
            return Optional.of(requireNonNull(root)
                    .resolve(HexFormat.of()
                            .toHexDigits(Hashes.add(0, sources.toRealPath().toString()))));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    public @Nullable Entry entryOf(TrailFile file) {
        return root == null ? null : entries.computeIfAbsent(file, this::read).orElse(null);
    }

    private Optional<Entry> read(TrailFile file) {
        Path path = pathOf(file);
        if (path == null) {
            return Optional.empty();
        }
        try (PagedFile pages = new PagedFile(path)) {
            FileSummary summary = summaryIn(pages, file.seqno());
            FileStamp now = FileStamp.of(file, settings);
            boolean whole = summary.stamp().isUnchangedIn(now);
            // Only the edges of a growing file are checked, so what was gathered that way ends with its growth.
            boolean fits = file.seqno() == newest
                    ? whole || summary.stamp().hasGrownInto(now, file)
                    : whole && !summary.is(FileSummary.RESUMED);
            return fits
                    ? Optional.of(new Entry(
                            path,
                            summary,
                            pages.salt(),
                            whole,
                            pages.isWhole() && entries.size() < MOST_KEPT ? pages : null))
                    : Optional.empty();
        } catch (IOException unusable) {
            return Optional.empty();
        }
    }

    public static FileSummary summaryIn(PagedFile pages, long seqno) throws IOException {
        return FileSummary.decode(pages.bytesAt(0, pages.intAt(0)), seqno);
    }

    /** Whether a reader there is in something unusual that soon ends. */
    public boolean isNearShortCut(TrailFile file, long rba) {
        Entry entry = entryOf(file);
        long end = entry == null ? Long.MAX_VALUE : new Route(entry.summary.unusual()).endOfRange(rba);
        return end > rba && end - rba < NEAR;
    }

    /**
     * For a reader of records that stands at {@code rba} and is going to {@code target}: the furthest start of a
     * transaction before that with nothing unusual on the way; else {@code rba}.
     */
    public long shortCut(TrailFile file, long rba, long target) {
        Entry entry = entryOf(file);
        long unusual = entry == null ? rba : new Route(entry.summary.unusual()).nextFrom(rba);
        if (entry == null || unusual == rba || unusual < target) {
            return unusual;
        }
        try (IndexBody body = entry.open()) {
            return Math.max(rba, body.blockBefore(target));
        } catch (IOException unusable) {
            return rba;
        }
    }
}
