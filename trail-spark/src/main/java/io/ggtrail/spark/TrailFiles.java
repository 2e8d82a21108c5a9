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
 * @param archive the one archive that holds them instead, if there is one
 * @param definitions a DEFGEN file
 * @param charset the name of the set of text columns
 */
@SuppressWarnings("ArrayRecordComponent")
record TrailFiles(
        Map<String, Long> sizes,
        @Nullable String archive,
        byte @Nullable [] definitions,
        @Nullable String charset,
        SerializableConfiguration hadoop)
        implements TrailStore, Serializable {
    private static final Pattern ARCHIVE = Pattern.compile("(?i).*\\.(zip|tar(\\.\\w+)?|tgz|tbz2|txz|tzst|tlz4|taz)");

    /** Each executor fetches an archive once, since its members can only be found on a local disk. */
    private static final Map<String, java.nio.file.Path> FETCHED = new ConcurrentHashMap<>();

    static TrailFiles list(
            List<String> paths, @Nullable String definitions, @Nullable String charset, Configuration hadoop) {
        Map<String, Long> sizes = new TreeMap<>();
        for (String path : paths) {
            try {
                filesAt(new Path(path), hadoop)
                        .forEach(file -> sizes.put(file.getPath().toString(), file.getLen()));
            } catch (IOException failure) {
                throw new TrailException("cannot list " + path, failure);
            }
        }
        String archive = sizes.size() == 1
                ? sizes.keySet().stream()
                        .filter(ARCHIVE.asMatchPredicate())
                        .findFirst()
                        .orElse(null)
                : null;
        TrailFiles files = new TrailFiles(sizes, archive, null, charset, new SerializableConfiguration(hadoop));
        try (InputStream in = definitions == null ? null : files.stream(definitions)) {
            return new TrailFiles(sizes, archive, in == null ? null : in.readAllBytes(), charset, files.hadoop);
        } catch (IOException failure) {
            throw new TrailException("cannot read " + definitions, failure);
        }
    }

    /** A file, a folder's files, or those with a prefix and a sequence number. */
    private static List<FileStatus> filesAt(Path path, Configuration hadoop) throws IOException {
        FileSystem system = path.getFileSystem(hadoop);
        Pattern numbered = Pattern.compile(Pattern.quote(path.getName()) + "(\\d{6}|\\d{9})(\\..*)?");
        FileStatus[] found = system.exists(path)
                ? system.listStatus(path)
                : system.listStatus(
                        path.getParent(),
                        each -> numbered.matcher(each.getName()).matches());
        List<FileStatus> files = Arrays.stream(found).filter(FileStatus::isFile).toList();
        if (files.isEmpty()) {
            throw new TrailException(
                    "no trail at " + path + ": it is not a file, a folder or the prefix of a trail's files");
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
                        List.of(FETCHED.computeIfAbsent(archive + sizes.get(archive), absent -> fetch(archive))),
                        tables);
    }

    private java.nio.file.Path fetch(String name) {
        try (InputStream in = stream(name)) {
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

    private FSDataInputStream stream(String name) throws IOException {
        Path path = new Path(name);
        FileSystem system = path.getFileSystem(hadoop.value());
        return system.open(path);
    }

    /** One stream, which seeks only where a read is not behind the last. */
    @Override
    public ByteSource open(String name) throws IOException {
        FSDataInputStream in = stream(name);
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
