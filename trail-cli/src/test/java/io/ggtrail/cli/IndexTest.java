package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.index.Index;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Interest;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import io.ggtrail.testdata.simulation.Commit;
import io.ggtrail.testdata.simulation.Logged;
import io.ggtrail.testdata.simulation.Replicat;
import io.ggtrail.testdata.simulation.Staged;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;

/** An index may only ever save time. */
class IndexTest extends Simulated {
    private static void assertSameWithoutIndex(Object description, String input, Object... command) {
        assertThat(Cli.typing(input, command))
                .as("%s %s", description, List.of(command))
                .isEqualTo(Cli.typing(
                        input,
                        Stream.concat(Stream.of(command), Stream.of("--no-index"))
                                .toArray()));
    }

    @Property
    void everyAnswerOfASimulationIsTheSame(@ForAll("seeds") int seed) throws IOException, SQLException {
        simulate(
                seed,
                seed % 2 == 0
                        ? Staged.allBut()
                        : withoutLosses(Staged.TRUNCATES, Staged.PARTITIONS, Staged.SECOND_CONTAINER, Staged.RESTARTS));
        Path trail = simulation.trail();
        assertThat(Cli.run("index", trail).status()).isZero();
        Commit commit = simulation.commits().get(seed % simulation.commits().size());
        Position position = simulation
                .deliveries()
                .get(seed % simulation.deliveries().size())
                .changes()
                .get(0)
                .position();
        String key = "--key ID=" + (1 + seed % 12);
        for (String options : List.of(
                key,
                "--key LINE_NO=2|ORDER_ID=1",
                "--key ORDER_ID=1 --count",
                "--table VISITS",
                "--xid " + commit.xid(),
                "--csn " + commit.csn(),
                "--since " + commit.time() + " --until " + commit.time(),
                "--op ddl",
                key + " --whole-transactions",
                key + " --from " + position,
                key + " --to " + position,
                key + " --format sql --table PDB1.*.*")) {
            assertSameWithoutIndex(simulation, "", "scan", trail, options);
        }
        assertSameWithoutIndex(simulation, "", "history", trail, "--table CUSTOMERS", key);
        assertSameWithoutIndex(simulation, "", "history", trail, "--table CUSTOMERS --as-of-csn " + commit.csn(), key);
        assertSameWithoutIndex(simulation, "", "history", trail, "--table CUSTOMERS --as-of " + commit.time(), key);
        assertSameWithoutIndex(simulation, "", "show", trail, "--history --at " + position);
        assertSameWithoutIndex(simulation, "", "info", trail);
        for (String target : List.of(
                "--csn " + commit.csn(),
                "--time " + commit.time(),
                "--after " + position,
                "--checkpoint " + position)) {
            assertSameWithoutIndex(simulation, "", "locate", trail, target);
        }
        try (Replicat replicat = simulation.replicat()) {
            List<Logged> logged = replicat.runLogging(Integer.MAX_VALUE);
            assertSameWithoutIndex(
                    simulation,
                    Logged.csv(logged.subList(0, Math.min(logged.size(), 1 + seed % 20))),
                    "explain",
                    "--trail",
                    trail);
        }
    }

    /** Transactions of one to three rows, whose files roll inside them. Returns the position of each. */
    private static List<Position> write(Path prefix, int transactions, int perFile, Random random) {
        List<Position> positions = new ArrayList<>();
        try (TrailWriter writer =
                new TrailWriter(prefix, 0, random.nextBoolean() ? ByteOrders.BIG : ByteOrders.LITTLE)) {
            List<Table> tables =
                    List.of(writer.table("S.T", Cli.ID, Cli.text("A")), writer.table("S.U", Cli.ID, Cli.text("A")));
            for (int number = 0, written = 0; number < transactions; number++) {
                writer.begin(
                        Integer.toString(1000 + number - number % 10 / 9),
                        "x" + number,
                        Instant.EPOCH.plusSeconds(number / 3));
                for (int left = 1 + random.nextInt(3), index = 0; left > 0; left--, index++) {
                    if (++written % perFile == 0) {
                        writer.nextFile();
                    }
                    Table table = tables.get(random.nextInt(2));
                    String row = "ID=" + random.nextInt(transactions) + "|A=" + "a".repeat(random.nextInt(200));
                    int kind = random.nextInt(200);
                    Position position = writer.write(
                            kind == 0
                                    ? Edit.update(table, row, "ID=" + random.nextInt(transactions))
                                    : kind < 100 ? Edit.insert(table, row) : Edit.update(table, row, row + "b"),
                            index == 0,
                            left == 1);
                    if (index == 0) {
                        positions.add(position);
                    }
                }
            }
        }
        return positions;
    }

    private static void assertLookUpsAreTheSame(Path trail, List<Position> positions, Random random) {
        int number = random.nextInt(positions.size());
        Position position = positions.get(number);
        String key = "--key ID=" + number;
        for (List<String> command : List.of(
                List.of("scan", key),
                List.of("scan", "--xid x" + number),
                List.of("scan", "--csn " + (1000 + number)),
                List.of("history", key),
                List.of("history", key + " --as-of-csn " + (1000 + number)),
                List.of("show", "--history --at " + position),
                List.of("show", "--at " + new Position(position.seqno(), position.rba() + 1)),
                List.of("locate", "--time " + Instant.EPOCH.plusSeconds(number / 3)),
                List.of("locate", "--csn " + (1000 + number)),
                List.of("info", "--format json"))) {
            assertSameWithoutIndex(trail, "", command.get(0), trail, command.get(1));
        }
        assertSameWithoutIndex(
                trail,
                "pos " + position.rba() + "; n; pos rev; n 3; pos eof; n",
                "logdump",
                trail.resolveSibling("aa" + String.format(Locale.ROOT, "%09d", position.seqno())));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    private static void spoil(Path file, Random random) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int at = random.nextInt(bytes.length);
        Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(300)), (byte) random.nextInt(256));
        Files.write(file, random.nextInt(4) == 0 ? Arrays.copyOf(bytes, at) : bytes);
    }

    @Property(tries = 30, generation = GenerationMode.RANDOMIZED)
    void soIsEveryAnswerOfADamagedTrailWhetherItWasIndexedBeforeOrAfter(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Position> positions = write(folder.resolve("aa"), 3000, seed % 3 == 0 ? 2500 : 300, random);
        for (int round = 0; round < 2; round++) {
            Cli.run("index", folder.resolve("aa"));
            if (round == 0) {
                spoil(files().get(random.nextInt(files().size())), random);
            }
            assertLookUpsAreTheSame(folder.resolve("aa"), positions, random);
        }
    }

    @Property(tries = 6, generation = GenerationMode.RANDOMIZED)
    void andOfAGrowingFile(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Position> positions = write(folder.resolve("aa"), 3000, 2500, random);
        Path newest = files().get(files().size() - 1);
        byte[] bytes = Files.readAllBytes(newest);
        Files.write(newest, new byte[0]);
        for (int length = 0; length < bytes.length; ) {
            int more = Math.min(bytes.length - length, 1 + random.nextInt(bytes.length / 2));
            Files.write(newest, Arrays.copyOfRange(bytes, length, length + more), StandardOpenOption.APPEND);
            assertLookUpsAreTheSame(
                    folder.resolve("aa"), positions.subList(positions.size() - 300, positions.size()), random);
            assertThat(Cli.run("index", folder.resolve("aa"), "--format json").each("/indexed"))
                    .containsExactly(length == 0 ? Integer.toString(files().size()) : "1");
            assertLookUpsAreTheSame(folder.resolve("aa"), positions, random);
            length += more;
        }
    }

    @Property(tries = 1, generation = GenerationMode.RANDOMIZED)
    void damageInAGrowingFileIsFoundOnceItIsClosed() throws IOException {

        write(folder.resolve("aa"), 6000, 2500, new Random(1));
        List<Path> files = files();
        byte[] bytes = Files.readAllBytes(files.get(0));
        Files.write(files.get(0), Arrays.copyOf(bytes, bytes.length / 2));
        Cli.run("index", files.get(0));
        Arrays.fill(bytes, bytes.length / 4, bytes.length / 4 + 500, (byte) 0);
        Files.write(files.get(0), bytes);
        Cli.run("index", files.get(0));

        assertSameWithoutIndex("closed", "", "info", folder.resolve("aa"));
        assertThat(Cli.run("index", folder.resolve("aa")).err()).contains("1 file with something unreadable");
        assertSameWithoutIndex("indexed again", "", "info", folder.resolve("aa"));
    }

    @Property(tries = 1, generation = GenerationMode.RANDOMIZED)
    void aCutCompressedFileEndsAtTheSameByteForEveryReader() throws IOException {
        List<Position> positions = write(folder.resolve("aa"), 9000, 4000, new Random(1));
        Path plain = files().get(1);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            Files.copy(plain, out);
        }
        Files.delete(plain);
        Files.write(Path.of(plain + ".gz"), Arrays.copyOf(packed.toByteArray(), packed.size() - 900));
        Cli.run("index", folder.resolve("aa"));

        assertLookUpsAreTheSame(folder.resolve("aa"), positions, new Random(1));
    }

    private static long changesSeenForOneKey(Path prefix, Index index) {
        Selection selection = new Selection().keys(new Keys(List.of(Key.parse("ID=77"))));
        AtomicLong seen = new AtomicLong();
        try (Trail trail = index.attachTo(Trail.open(prefix))) {
            new TrailScan(trail, problem -> {}).run(() -> new Batch() {
                @Override
                public Interest interest() {
                    return selection.interest();
                }

                @Override
                public void add(ChangeCursor change) {
                    seen.incrementAndGet();
                }

                @Override
                public long weight() {
                    return 0;
                }

                @Override
                public boolean deliver() {
                    return true;
                }
            });
        }
        return seen.get();
    }

    @Property(tries = 1, generation = GenerationMode.RANDOMIZED)
    void readsLittleHoldsNoValueAndIsIgnoredOnceItIsDamaged() throws IOException {
        Path prefix = Files.createDirectory(folder.resolve("dirdat")).resolve("aa");
        write(prefix, 20_000, 1000, new Random(1));
        Index index = new Index(folder.resolve("index"));
        long all = changesSeenForOneKey(prefix, index);
        try (Trail trail = Trail.open(prefix)) {
            Index.Update update = index.update(trail, bytes -> {});
            assertThat(update.indexBytes()).isLessThan(update.trailBytes() * 3 / 100);
            assertThat(index.update(trail, bytes -> {}).written()).isZero();
        }
        assertThat(changesSeenForOneKey(prefix, index)).isLessThan(all / 100);

        Random random = new Random(2);
        try (Stream<Path> entries = Files.walk(folder.resolve("index"))) {
            for (Path entry : entries.toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)))
                        .endsWith("------");
                if (Files.isRegularFile(entry)) {
                    assertThat(Files.readString(entry, ISO_8859_1)).doesNotContain("aaaaaa");
                    Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), random.nextInt(4000)));
                }
            }
        }
        assertThat(changesSeenForOneKey(prefix, index)).isEqualTo(all);
        Files.delete(prefix.resolveSibling("aa000000000"));
        try (Trail trail = Trail.open(prefix)) {
            assertThat(index.update(trail, bytes -> {}))
                    .extracting(Index.Update::current, Index.Update::dropped)
                    .containsExactly(0, 1);
        }
    }

    @Property(tries = 1, generation = GenerationMode.RANDOMIZED)
    void servesCompressedFilesAndIsNotUsedUnderOtherSettings() throws IOException {
        List<Position> positions = write(folder.resolve("aa"), 3000, 300, new Random(3));
        for (Path file : files()) {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(Path.of(file + ".gz")))) {
                Files.copy(file, out);
            }
            Files.delete(file);
        }
        Cli.run("index", folder.resolve("aa"));
        assertLookUpsAreTheSame(folder.resolve("aa"), positions, new Random(4));
        assertThat(Cli.run("index", folder.resolve("aa"), "--format json").each("/indexed"))
                .containsExactly("0");
        assertThat(Cli.run("index", folder.resolve("aa"), "--format json --charset windows-1252")
                        .each("/up_to_date"))
                .containsExactly("0");
    }

    @Property(tries = 1, generation = GenerationMode.RANDOMIZED)
    void servesTheRealTrails() {
        Cli.run("index", Cli.real());
        for (JsonNode change : Cli.run("scan", Cli.real(), "--format json").json()) {
            assertSameWithoutIndex(
                    "real",
                    "",
                    "scan",
                    Cli.real(),
                    "--key",
                    change.get("key").properties().stream()
                            .map(column ->
                                    column.getKey() + "=" + column.getValue().asText())
                            .collect(joining("|")));
        }
    }
}
