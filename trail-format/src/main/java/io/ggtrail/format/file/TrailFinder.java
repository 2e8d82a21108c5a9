package io.ggtrail.format.file;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what a user names (a prefix, a folder, files, an archive) into the files of one trail, in order. */
final class TrailFinder {
    static final int[] SEQNO_WIDTHS = {9, 6};

    private static final int MAX_NAMES = 10;

    private final List<Closeable> resources;
    private final UnknownSuffixes suffixed = new UnknownSuffixes();

    TrailFinder(List<Closeable> resources) {
        this.resources = resources;
    }

    /** With {@code whole}, a sequence number that exists only under an unknown suffix is refused. */
    List<TrailFile> find(List<Path> sources, boolean whole) {
        List<TrailFile> files = new ArrayList<>();
        for (Path source : sources) {
            files.addAll(filesOf(source));
        }
        return inOrder(files, whole);
    }

    List<TrailFile> find(TrailStore store, boolean whole) {
        List<TrailFile> candidates = new ArrayList<>();
        try {
            for (TrailStore.Entry entry : store.list()) {
                Path local = store.localPath(entry.name());
                candidates.add(
                        local != null
                                ? TrailFile.at(local, entry.size())
                                : TrailFile.stored(entry.name(), null, entry.size(), () -> store.open(entry.name())));
            }
        } catch (IOException failure) {
            throw new TrailException("cannot list the store", failure);
        }
        return inOrder(trailAmong(candidates, "the store", () -> ""), whole);
    }

    private List<TrailFile> inOrder(List<TrailFile> files, boolean whole) {
        requireOneTrail(files, "these files");
        if (whole) {
            suffixed.requireCoveredBy(files);
        }
        files.sort((left, right) -> Long.compare(left.seqno(), right.seqno()));
        List<TrailFile> distinct = new ArrayList<>();
        for (int from = 0, to = 0; from < files.size(); from = to) {
            while (to < files.size() && files.get(to).seqno() == files.get(from).seqno()) {
                to++;
            }
            distinct.add(Copies.oneOf(files.subList(from, to)));
        }
        HeaderClaims claims = new HeaderClaims(List.copyOf(distinct));
        distinct.replaceAll(file -> file.withClaims(claims));
        return List.copyOf(distinct);
    }

    private List<TrailFile> filesOf(Path source) {
        if (Files.isDirectory(source)) {
            return trailAmong(list(source, ""), source.toString(), () -> Subfolders.hint(source));
        }
        if (!Files.exists(source)) {
            return withPrefix(source);
        }
        if (!Files.isRegularFile(source)) {
            throw new TrailException(
                    source + " is a pipe or a device; a trail must be a file, which may be compressed");
        }
        String plainName = Compression.plainName(source.toString()).toLowerCase(Locale.ROOT);
        if (plainName.endsWith(".tar") || plainName.endsWith(".zip")) {
            return trailAmong(Archives.members(source, resources), source.toString(), () -> "");
        }
        TrailFile file = TrailFile.at(source);
        TrailFile numbered = prefixOf(file.baseName()) != null ? numberedByName(file) : numberedByHeader(file);
        if (numbered == null) {
            throw new TrailException(
                    source
                            + " is not a GoldenGate trail file: it starts with neither a file header nor a record. Are the arguments in the right order?");
        }
        return List.of(numbered);
    }

    private List<TrailFile> withPrefix(Path source) {
        Path folder =
                requireNonNullElse(source.getParent(), source.getFileSystem().getPath(""));
        String prefix = String.valueOf(source.getFileName());
        if (!Files.isDirectory(folder)) {
            throw new TrailException("no trail at " + source + ": there is no folder " + folder);
        }
        List<TrailFile> candidates = list(folder, prefix);
        suffixed.note(candidates, prefix);
        List<TrailFile> files = numberedBehind(prefix, candidates);
        if (files.isEmpty()) {
            suffixed.requireCoveredBy(files);
            Set<String> others = prefixes(list(folder, ""));
            throw new TrailException(
                    "no trail at " + source + ": it is not a file, a folder or the prefix of a trail's files"
                            + (others.isEmpty() ? "" : ". Trails in that folder: " + String.join(", ", others)));
        }
        return files;
    }

    private static List<TrailFile> numberedBehind(String prefix, List<TrailFile> candidates) {
        List<TrailFile> files = new ArrayList<>();
        for (TrailFile file : candidates) {
            String name = file.baseName();
            if (isNumbered(name, prefix)) {
                files.add(file.numbered(Long.parseLong(name.substring(prefix.length()))));
            }
        }
        return files;
    }

    /** Whether the name is that prefix and a sequence number. */
    static boolean isNumbered(String name, String prefix) {
        int width = name.length() - prefix.length();
        return (width == SEQNO_WIDTHS[0] || width == SEQNO_WIDTHS[1])
                && name.startsWith(prefix)
                && endsInDigits(name, width);
    }

    private static List<TrailFile> list(Path folder, String prefix) {
        List<TrailFile> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                if (String.valueOf(entry.getFileName()).startsWith(prefix) && !isFolder(entry)) {
                    files.add(TrailFile.at(entry));
                }
            }
        } catch (IOException failure) {
            throw new TrailException("cannot list the folder " + folder, failure);
        }
        return files;
    }

    private static boolean isFolder(Path path) {
        return TrailFile.isLocal(path) ? path.toFile().isDirectory() : Files.isDirectory(path);
    }

    /** Files named like a trail's; failing those, files that hold one. The rest are strays. */
    private List<TrailFile> trailAmong(List<TrailFile> candidates, String place, Supplier<String> hint) {
        List<TrailFile> files = new ArrayList<>();
        for (TrailFile file : candidates) {
            if (prefixOf(file.baseName()) != null) {
                files.add(numberedByName(file));
            }
        }
        if (prefixes(files).size() > 1) {
            Set<String> real = prefixes(files.stream()
                    .filter(file -> numberedByHeader(file) != null)
                    .toList());
            files.removeIf(file -> !real.contains(prefixOf(file)));
        }
        if (files.isEmpty()) {
            candidates.stream()
                    .map(TrailFinder::numberedByHeader)
                    .filter(Objects::nonNull)
                    .forEach(files::add);
            // The header of one file shows a longer prefix, and the others need none.
            Set<String> longer = prefixes(files);
            if (longer.size() == 1) {
                String prefix = longer.iterator().next();
                files.removeIf(file -> isNumbered(file.baseName(), prefix));
                files.addAll(numberedBehind(prefix, candidates));
            }
        }
        if (files.isEmpty()) {
            String below = hint.get();
            if (below.isEmpty()) {
                noteSuffixed(candidates, candidates);
                suffixed.requireCoveredBy(files);
            }
            throw new TrailException(place + " holds no trail files" + below);
        }
        requireOneTrail(files, place);
        noteSuffixed(candidates, files);
        return files;
    }

    /** Notes the candidates with a prefix that one of {@code files} has, under whatever suffix. */
    private void noteSuffixed(List<TrailFile> candidates, List<TrailFile> files) {
        Set<String> prefixes = prefixes(files);
        for (TrailFile file : files) {
            String name = file.baseName();
            if (name.length() > 2 && UnknownSuffixes.seqnoOf(name, name.substring(0, 2)) >= 0) {
                prefixes.add(name.substring(0, 2));
            }
        }
        for (String prefix : prefixes) {
            suffixed.note(candidates, prefix);
        }
    }

    /** A list for a message. */
    static String someOf(Set<String> names) {
        return String.join(", ", names.stream().limit(MAX_NAMES).toList())
                + (names.size() > MAX_NAMES ? " and " + (names.size() - MAX_NAMES) + " more" : "");
    }

    private static void requireOneTrail(List<TrailFile> files, String place) {
        Set<String> prefixes = prefixes(files);
        if (prefixes.size() > 1) {
            throw new TrailException("there are several trails in " + place + ": " + String.join(", ", prefixes)
                    + ". Name one by its prefix");
        }
    }

    private static Set<String> prefixes(List<TrailFile> files) {
        Set<String> prefixes = new TreeSet<>();
        for (TrailFile file : files) {
            String prefix = prefixOf(file);
            if (prefix != null) {
                prefixes.add(prefix);
            }
        }
        return prefixes;
    }

    /** One of more than two characters is known only by the file's number behind it. */
    static @Nullable String prefixOf(TrailFile file) {
        String name = file.baseName();
        String prefix = prefixOf(name);
        for (int index = 0; prefix == null && index < SEQNO_WIDTHS.length; index++) {
            int end = name.length() - SEQNO_WIDTHS[index];
            if (end > 0
                    && endsInDigits(name, SEQNO_WIDTHS[index])
                    && Long.parseLong(name.substring(end)) == file.seqno()) {
                prefix = name.substring(0, end);
            }
        }
        return prefix;
    }

    /** A prefix usually has two characters, so one that ends in a digit is told apart by the name's length. */
    static @Nullable String prefixOf(String name) {
        for (int width : SEQNO_WIDTHS) {
            if (name.length() == 2 + width && endsInDigits(name, width)) {
                return name.substring(0, 2);
            }
        }
        return null;
    }

    private static boolean endsInDigits(String name, int count) {
        for (int at = name.length() - count; at < name.length(); at++) {
            if (name.charAt(at) < '0' || name.charAt(at) > '9') {
                return false;
            }
        }
        return true;
    }

    private static TrailFile numberedByName(TrailFile file) {
        return file.numbered(Long.parseLong(file.baseName().substring(2)));
    }

    /** Null for a file that is no trail. One from before release 10 has no header, and counts as file 0. */
    static @Nullable TrailFile numberedByHeader(TrailFile file) {
        byte[] start = startOf(file);
        FileHeader header = FileHeader.parse(start, 0, start.length);
        if (header != null) {
            return file.numbered(header.seqno().orElse(0));
        }
        return start.length > 8 && start[0] == 'G' && start[4] == 'H' && start[8] == 'E' ? file : null;
    }

    /** As much as a header can take, or as can be read. */
    static byte[] startOf(TrailFile file) {
        Path path = file.path();
        if (path != null && !Files.isRegularFile(path)) {
            return new byte[0];
        }
        byte[] start = new byte[1 << 16];
        int length = 0;
        try (ByteSource source = file.unchecked().open()) {
            for (int count = 1; count > 0 && length < start.length; length += count) {
                count = source.read(length, start, length, start.length - length);
            }
        } catch (IOException unreadable) {
            if (length == 0 && Compression.of(file.name()) == null) {
                throw new TrailException("cannot read " + file, unreadable);
            }
        }
        return Arrays.copyOf(start, length);
    }
}
