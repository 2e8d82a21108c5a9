package io.ggtrail.format.file;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns what a user names (a prefix, a folder, files, an archive) into the files of one trail, in order. */
final class TrailFinder {
    private static final int[] SEQNO_WIDTHS = {9, 6};

    private final List<Closeable> resources;

    TrailFinder(List<Closeable> resources) {
        this.resources = resources;
    }

    List<TrailFile> find(List<Path> sources) {
        List<TrailFile> files = new ArrayList<>();
        for (Path source : sources) {
            files.addAll(filesOf(source));
        }
        requireOneTrail(files, "these files");
        files.sort((left, right) -> Long.compare(left.seqno(), right.seqno()));
        List<TrailFile> distinct = new ArrayList<>();
        for (TrailFile file : files) {
            int last = distinct.size() - 1;
            if (last >= 0 && distinct.get(last).seqno() == file.seqno()) {
                distinct.set(last, oneOf(distinct.get(last), file));
            } else {
                distinct.add(file);
            }
        }
        return List.copyOf(distinct);
    }

    private List<TrailFile> filesOf(Path source) {
        if (Files.isDirectory(source)) {
            return trailAmong(list(source, ""), source.toString());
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
            return trailAmong(Archives.members(source, resources), source.toString());
        }
        TrailFile file = TrailFile.onDisk(source);
        TrailFile numbered = prefixOf(file) != null ? numberedByName(file) : numberedByHeader(file);
        if (numbered == null) {
            throw new TrailException(
                    source
                            + " is not a GoldenGate trail file: it starts with neither a file header nor a record. Are the arguments in the right order?");
        }
        return List.of(numbered);
    }

    private static List<TrailFile> withPrefix(Path source) {
        Path folder = requireNonNullElse(source.getParent(), Path.of(""));
        String prefix = String.valueOf(source.getFileName());
        if (!Files.isDirectory(folder)) {
            throw new TrailException("no trail at " + source + ": there is no folder " + folder);
        }
        List<TrailFile> files = new ArrayList<>();
        for (TrailFile file : list(folder, prefix)) {
            String name = file.baseName();
            for (int width : SEQNO_WIDTHS) {
                if (name.length() == prefix.length() + width && endsInDigits(name, width)) {
                    files.add(file.numbered(Long.parseLong(name.substring(prefix.length()))));
                }
            }
        }
        if (files.isEmpty()) {
            Set<String> others = prefixes(list(folder, ""));
            throw new TrailException(
                    "no trail at " + source + ": it is not a file, a folder or the prefix of a trail's files"
                            + (others.isEmpty() ? "" : ". Trails in that folder: " + String.join(", ", others)));
        }
        return files;
    }

    private static List<TrailFile> list(Path folder, String prefix) {
        String[] names = folder.toAbsolutePath().toFile().list();
        if (names == null) {
            throw new TrailException("cannot list the folder " + folder + ": check its permissions");
        }
        List<TrailFile> files = new ArrayList<>();
        for (String name : names) {
            if (name.startsWith(prefix) && !new File(folder.toAbsolutePath().toFile(), name).isDirectory()) {
                try {
                    files.add(TrailFile.onDisk(folder.resolve(name)));
                } catch (InvalidPathException strayFile) {
                    // A name that this locale cannot spell is not a trail's.
                }
            }
        }
        return files;
    }

    /** Files named like a trail's; failing those, files that hold one. The rest are strays. */
    private static List<TrailFile> trailAmong(List<TrailFile> candidates, String place) {
        List<TrailFile> files = new ArrayList<>();
        for (TrailFile file : candidates) {
            if (prefixOf(file) != null) {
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
        }
        if (files.isEmpty()) {
            throw new TrailException(place + " holds no trail files");
        }
        requireOneTrail(files, place);
        return files;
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

    /** A prefix has two characters, so one that ends in a digit is told apart by the name's length. */
    static @Nullable String prefixOf(TrailFile file) {
        String name = file.baseName();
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
        if (!Files.isRegularFile(file.path())) {
            return null;
        }
        byte[] start = new byte[1 << 16];
        int length = 0;
        try (ByteSource source = file.open()) {
            for (int count = 1; count > 0 && length < start.length; length += count) {
                count = source.read(length, start, length, start.length - length);
            }
        } catch (IOException unreadable) {
            if (length == 0 && Compression.of(file.name()) == null) {
                throw new TrailException("cannot read " + file, unreadable);
            }
        }
        FileHeader header = FileHeader.parse(start, 0, length);
        if (header != null) {
            return file.numbered(header.seqno().orElse(0));
        }
        return length > 8 && start[0] == 'G' && start[4] == 'H' && start[8] == 'E' ? file : null;
    }

    /** Two files of one sequence number are one file if they are links, or if one is a compressed copy. */
    private static TrailFile oneOf(TrailFile first, TrailFile second) {
        if (first.baseName().equals(second.baseName())
                && Objects.equals(first.path().getParent(), second.path().getParent())
                && Compression.of(first.name()) != Compression.of(second.name())) {
            return first.isRandomAccess() ? first : second;
        }
        try {
            boolean onDisk = first.name().equals(first.path().toString())
                    && second.name().equals(second.path().toString());
            if (onDisk && Files.mismatch(first.path(), second.path()) < 0) {
                return first;
            }
        } catch (IOException failure) {
            throw new TrailException("cannot compare " + first + " with " + second, failure);
        }
        throw new TrailException("two different files have sequence number " + first.seqno() + ": " + first + " and "
                + second + ". Name the files to read");
    }
}
