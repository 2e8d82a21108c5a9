package io.ggtrail.benchmarks;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a large generated trail, the same for the same arguments, with files of keys and exceptions for it.
 *
 * @param folder where the files go
 * @param shape its tables
 * @param orders its byte orders
 * @param files how many files
 * @param fileBytes the size at which a file rolls
 */
record Generator(Path folder, Workload.Shape shape, ByteOrders orders, int files, long fileBytes) {
    static final long FIRST_CSN = 7_000_000_000L;

    private static final long SEED = 1403;
    private static final int KEY_COUNT = 10_000;
    private static final int EXCEPTION_COUNT = 100_000;

    Path prefix() {
        return folder.resolve("bm");
    }

    /** Written last, so it also tells that the rest is whole: the last record of the first file, and a late CSN. */
    private Path facts() {
        return folder.resolve("facts.txt");
    }

    String lastOfFirstFile() throws IOException {
        return Files.readAllLines(facts()).get(0);
    }

    String lateCsn() throws IOException {
        return Files.readAllLines(facts()).get(1);
    }

    Generator generateIfAbsent() throws IOException {
        if (!Files.exists(facts())) {
            Files.createDirectories(folder);
            writeKeys();
            writeTrail();
        }
        return this;
    }

    private void writeTrail() throws IOException {
        SplittableRandom random = new SplittableRandom(SEED);
        List<Failure> failures = new ArrayList<>();
        Position lastOfFirst = Position.START;
        long csn = FIRST_CSN;
        try (TrailWriter writer = new TrailWriter(prefix(), 0, orders)) {
            Workload workload = new Workload(shape, writer, SEED);
            while (writer.position().seqno() < files - 1 || writer.position().rba() < fileBytes) {
                csn++;
                writer.begin(
                        Long.toString(csn),
                        random.nextInt(50) + "." + random.nextInt(34) + "." + csn % 10_000_000,
                        Instant.ofEpochSecond(1_790_000_000L + (csn - FIRST_CSN) / 20));
                for (int left = random.nextInt(1, 8), index = 0; left > 0; left--, index++) {
                    if (writer.position().rba() >= fileBytes
                            && writer.position().seqno() < files - 1) {
                        writer.nextFile();
                    }
                    Edit edit = workload.next();
                    Position position = writer.rowid(
                                    "AAAS9aAAMA" + HexFormat.of().toHexDigits(random.nextInt()))
                            .write(edit, index == 0, left == 1);
                    lastOfFirst = position.seqno() == 0 ? position : lastOfFirst;
                    if (random.nextInt(50) == 0) {
                        failures.add(new Failure(
                                edit.table().name(), edit.type() == RecordType.INSERT ? 1 : 1403, csn, position));
                    }
                }
            }
        }
        writeFailures(failures);
        Files.write(facts(), List.of(lastOfFirst.toString(), Long.toString(csn - (csn - FIRST_CSN) / 100)));
    }

    private record Failure(String table, int error, long csn, Position position) {
        String row() {
            return table + "," + error + "," + csn + "," + position.seqno() + "," + position.rba();
        }

        /** The least that a Replicat tells: the table, and the last record that it read. */
        String messages() {
            return String.format(
                    Locale.ROOT,
                    "ERROR OGG-01296 Error mapping from %s to %<s.%nINFO OGG-02333 Reading bm%09d, current RBA %d",
                    table,
                    position.seqno(),
                    position.rba());
        }
    }

    private void writeFailures(List<Failure> failures) throws IOException {
        Collections.shuffle(failures, new Random(SEED));
        for (int count : new int[] {EXCEPTION_COUNT / 10, EXCEPTION_COUNT}) {
            Files.write(
                    folder.resolve("exceptions-" + count + ".csv"),
                    Stream.concat(
                                    Stream.of("SRC_TABLE,ERR_NUM,SRC_CSN,TRAIL_SEQNO,TRAIL_RBA"),
                                    failures.stream().limit(count).map(Failure::row))
                            .toList());
        }
        Files.write(
                folder.resolve("ggserr.log"),
                failures.stream()
                        .limit(EXCEPTION_COUNT / 10)
                        .map(Failure::messages)
                        .toList());
    }

    /** Three kinds of 10,000 keys, each twice: with their columns for ggtrail, and as plain patterns for ripgrep. */
    private void writeKeys() throws IOException {
        writeKeys("integer", Workload::id, key -> "ORDER_ID=" + Workload.id(key));
        writeKeys("text", shape::code, key -> "CUST_CODE=" + shape.code(key));
        writeKeys(
                "composite",
                Workload::id,
                key -> "ORDER_NO=" + Workload.id(key) + "|LINE_NO=" + Workload.lineNumber(key));
    }

    private void writeKeys(String kind, IntFunction<String> pattern, IntFunction<String> typed) throws IOException {
        int[] keys = IntStream.range(0, KEY_COUNT)
                .map(index -> index * (Workload.KEYS / KEY_COUNT))
                .toArray();
        Files.write(
                folder.resolve(kind + "-keys.txt"),
                Arrays.stream(keys).mapToObj(typed).toList());
        Files.write(
                folder.resolve(kind + "-patterns.txt"),
                Arrays.stream(keys).mapToObj(pattern).toList());
    }
}
