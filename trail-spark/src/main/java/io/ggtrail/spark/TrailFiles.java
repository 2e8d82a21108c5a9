package io.ggtrail.spark;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.ByteSource;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailStore;
import io.ggtrail.format.table.DefinitionsFile;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * A trail's files as the driver listed them, so that every attempt of a task reads the same bytes.
 *
 * @param sizes by the files' paths
 * @param from the first file whose transactions are read
 * @param to the last
 * @param modified when any of them last was
 * @param archive the one archive that holds them instead, if there is one
 * @param definitions a DEFGEN file
 * @param charset the name of the set of text columns
 */
@SuppressWarnings("ArrayRecordComponent")
record TrailFiles(
        Map<String, Long> sizes,
        long from,
        long to,
        long modified,
        @Nullable String archive,
        byte @Nullable [] definitions,
        @Nullable String charset,
        SerializableConfiguration hadoop)
        implements TrailStore, Serializable {
    private static final Pattern ARCHIVE = Pattern.compile("(?i).*\\.(zip|tar(\\.\\w+)?|tgz|tbz2|txz|tzst|tlz4|taz)");

    /** Each executor fetches an archive once, since its members can only be found on a local disk. */
    private static final Map<String, java.nio.file.Path> FETCHED = new ConcurrentHashMap<>();

    static TrailFiles list(
            List<String> paths,
            long from,
            long to,
            @Nullable String definitions,
            @Nullable String charset,
            Configuration hadoop) {
        Map<String, Long> sizes = new TreeMap<>();
        long modified = 0;
        try {
            for (String path : paths) {
                for (FileStatus file : filesAt(new Path(path), hadoop)) {
                    sizes.put(file.getPath().toString(), file.getLen());
                    modified = Math.max(modified, file.getModificationTime());
                }
            }
        } catch (IOException failure) {
            throw new TrailException("cannot list " + String.join(", ", paths), failure);
        }
        List<String> archives =
                sizes.keySet().stream().filter(ARCHIVE.asMatchPredicate()).toList();
        if (archives.size() > 1 && archives.size() == sizes.size()) {
            throw new TrailException(
                    "only one archive can be read at a time; unpack them, and keep each file compressed by itself");
        }
        try (InputStream in = definitions == null ? null : stream(definitions, hadoop)) {
            return new TrailFiles(
                    sizes,
                    from,
                    to,
                    modified,
                    archives.size() == sizes.size() ? archives.get(0) : null,
                    in == null ? null : in.readAllBytes(),
                    charset,
                    new SerializableConfiguration(hadoop));
        } catch (IOException failure) {
            throw new TrailException("cannot read " + definitions, failure);
        }
    }

    /** A file, a folder's files, or those that a glob or a prefix fits. */
    private static List<FileStatus> filesAt(Path path, Configuration hadoop) throws IOException {
        FileSystem system = path.getFileSystem(hadoop);
        Pattern numbered = Pattern.compile(Pattern.quote(path.getName()) + "(\\d{6}|\\d{9})(\\..*)?");
        FileStatus[] found = system.exists(path)
                ? system.listStatus(path)
                : path.toString().matches(".*[*?{\\[].*")
                                && !(system.exists(path.getParent())
                                        && path.getName().matches("[^*?{\\[]*"))
                        ? system.globStatus(path)
                        : system.listStatus(
                                path.getParent(),
                                each -> numbered.matcher(each.getName()).matches());
        List<FileStatus> files = Stream.ofNullable(found)
                .flatMap(Arrays::stream)
                .filter(FileStatus::isFile)
                .toList();
        if (files.isEmpty()) {
            throw new TrailException(
                    "no trail files at " + path
                            + "; give a prefix such as dirdat/ea, a folder that has the files themselves, or a glob such as days/*/ea*");
        }
        return files;
    }

    Trail open() {
        Tables tables = new Tables(
                definitions == null ? null : DefinitionsFile.parse(definitions, "the option defs"),
                charset == null ? null : Encodings.charset(charset),
                false,
                new Tables.Remedies(
                        "; give a DEFGEN file with the option defs", "; name the set with the option charset", ""));
        return archive == null
                ? Trail.open(this, tables)
                : Trail.open(
                        List.of(FETCHED.computeIfAbsent(
                                archive + " " + sizes.get(archive) + " " + modified, absent -> fetch(archive))),
                        tables);
    }

    private java.nio.file.Path fetch(String name) {
        try (InputStream in = stream(name, hadoop.value())) {
            java.nio.file.Path folder = Files.createTempDirectory("ggtrail");
            java.nio.file.Path copy = folder.resolve(new Path(name).getName());
            folder.toFile().deleteOnExit();
            copy.toFile().deleteOnExit();
            Files.copy(in, copy);
            return copy;
        } catch (IOException failure) {
            throw new TrailException("cannot fetch " + name, failure);
        }
    }

    @Override
    public List<TrailStore.Entry> list() {
        return sizes.entrySet().stream()
                .map(file -> new TrailStore.Entry(file.getKey(), file.getValue()))
                .toList();
    }

    @Override
    public java.nio.file.@Nullable Path localPath(String name) {
        return name.startsWith("file:")
                ? java.nio.file.Path.of(new Path(name).toUri().getPath())
                : null;
    }

    private static FSDataInputStream stream(String name, Configuration hadoop) throws IOException {
        Path path = new Path(name);
        FileSystem system = path.getFileSystem(hadoop);
        return system.open(path);
    }

    /** One stream, which seeks only where a read is not behind the last. */
    @Override
    public ByteSource open(String name) throws IOException {
        FSDataInputStream in = stream(name, hadoop.value());
        return new ByteSource() {
            @Override
            public int read(long offset, byte[] into, int at, int length) throws IOException {
                if (in.getPos() != offset) {
                    in.seek(offset);
                }
                return Math.max(0, in.read(into, at, length));
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }
}
