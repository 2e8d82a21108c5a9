package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.GZIPOutputStream;

/**
 * Runs the common commands once on a generated trail, so that the launcher can list the classes that they load and put
 * them in its class-data archive.
 */
public final class Rehearsal {
    private static final List<String> COMMANDS = List.of(
            "show TRAIL --seqno 0 --rba RBA",
            "show TRAIL --at 0:RBA --format json --history --hex",
            "show TRAIL --at 0:RBA --format row-values",
            "scan TRAIL --key ID=7",
            "scan TRAIL --keys KEYS",
            "scan TRAIL --keys KEYS --format json",
            "scan TRAIL --table T --where ID>1 --key ID=7 --count",
            "scan TRAIL --format csv --limit 9",
            "scan TRAIL --format change-table --limit 9",
            "scan TRAIL --format ogg-json --limit 9",
            "scan TRAIL --format sql --limit 9",
            "scan TRAIL.gz --count",
            "history TRAIL --table T --key ID=7",
            "history TRAIL --table T --key ID=7 --as-of-csn 9 --format json",
            "diff TRAIL TRAIL",
            "compare TRAIL --applied-through END --target-csv KEYS",
            "stats TRAIL",
            "verify TRAIL",
            "info TRAIL",
            "locate TRAIL --csn 9",
            "explain EXCEPTIONS --trail TRAIL",
            "logdump TRAIL000000000",
            "index TRAIL",
            "scan TRAIL --key ID=7",
            "show TRAIL --at 0:RBA --history",
            "history TRAIL --table T --key ID=7",
            "locate TRAIL --csn 9",
            "explain EXCEPTIONS --trail TRAIL");

    private Rehearsal() {}

    /** The one argument is an empty folder to work in. */
    public static void main(String[] args) throws IOException, URISyntaxException {
        Path folder = Path.of(args[0]);
        Path trail = folder.resolve("rh");
        List<String> failed = new ArrayList<>();
        long rba = writeTrail(trail, failed);
        try (OutputStream zipped = new GZIPOutputStream(Files.newOutputStream(folder.resolve("rh.gz")))) {
            Files.copy(folder.resolve("rh000000000"), zipped);
        }
        Path keys = Files.writeString(folder.resolve("keys"), "ID\n1\n2\n");
        Path exceptions = Files.writeString(
                folder.resolve("exceptions"),
                "SRC_TABLE,ERR_NUM,SRC_CSN,TRAIL_SEQNO,TRAIL_RBA\n"
                        + failed.stream().map(row -> "S.T," + row + "\n").collect(joining()));
        Map<String, String> words = Map.of(
                "TRAIL",
                trail.toString(),
                "TRAIL.gz",
                trail + ".gz",
                "TRAIL000000000",
                trail + "000000000",
                "KEYS",
                keys.toString(),
                "EXCEPTIONS",
                exceptions.toString(),
                "RBA",
                Long.toString(rba),
                "END",
                "0:" + Files.size(folder.resolve("rh000000000")),
                "0:RBA",
                "0:" + rba);
        Main.configureLibraries();
        System.setProperty(IndexFolder.PROPERTY, folder.resolve("index").toString());
        for (String command : COMMANDS) {
            InputStream typed = new ByteArrayInputStream("ghdr on;n 3;count".getBytes(UTF_8));
            Streams streams = new Streams(typed, OutputStream.nullOutputStream(), System.err, "");
            Main.run(
                    streams,
                    Arrays.stream(command.split(" ", -1))
                            .map(word -> words.getOrDefault(word, word))
                            .toArray(String[]::new));
        }
        loadJarOf(Main.class);
        loadJarOf(TrailWriter.class);
        loadJarOf(org.postgresql.Driver.class);
    }

    /** The first class that the archive lacks makes the JVM open every jar, which adds a tenth to a show. */
    private static void loadJarOf(Class<?> member) throws IOException, URISyntaxException {
        Path path = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (JarFile jar = new JarFile(path.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.endsWith("-info.class")) {
                    load(name.replace(".class", "").replace('/', '.'), member.getClassLoader());
                }
            }
        }
    }

    private static void load(String name, ClassLoader loader) {
        try {
            Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError forAnotherPlatform) {
            // No command can load it either.
        }
    }

    /** Large enough to be mapped and scanned in parallel. Adds some rows of an exceptions table, and returns the RBA of an update. */
    private static long writeTrail(Path prefix, List<String> failed) {
        try (TrailWriter writer = new TrailWriter(prefix, 0, ByteOrders.BIG)) {
            Table table = writer.table(
                    "S.T",
                    ColumnDefinition.of("ID", 64, 2, 50, 0).asKey(),
                    ColumnDefinition.of("NOTE", 64, 0, 4000, 0),
                    ColumnDefinition.of("PRICE", 134, 3, 8, 2),
                    ColumnDefinition.of("AT", 192, 0, 19, 0));
            long rba = 0;
            for (int id = 1; id <= 100; id++) {
                String row = "ID=" + id + "|NOTE=é" + "x".repeat(3000) + "|PRICE=1.50|AT=2026-01-01 00:00:00";
                List<Position> positions = writer.begin(Integer.toString(id), "1.1." + id, Instant.ofEpochSecond(id))
                        .commit(
                                Edit.insert(table, row),
                                Edit.update(table, row, "ID=" + id + "|PRICE=2|AT=2026-01-02 00:00:00"));
                rba = positions.get(1).rba();
                if (id % 10 == 0) {
                    failed.add(
                            id % 20 == 0
                                    ? "1403," + id + ",0," + rba
                                    : "1," + id + ",0," + positions.get(0).rba());
                }
            }
            return rba;
        }
    }
}
