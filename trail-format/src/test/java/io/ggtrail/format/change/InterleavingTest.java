package io.ggtrail.format.change;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.Encoder;
import io.ggtrail.format.write.SliceWriter;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A script spells a trail: B, P and A are begin, prepared and abort, with their TransInd behind them if it isn't 1; f, m,
 * l and o are a first, middle, last and only row; a slash starts a file, and dots are enough rows to hide a marker.
 */
class InterleavingTest {
    private static final Encoder ENCODER = new Encoder(ByteOrders.BIG);

    @TempDir
    Path folder;

    private final List<Position> rows = new ArrayList<>();

    private void write(long firstSeqno, String script) {
        try (TrailWriter writer = new TrailWriter(folder.resolve("ea"), firstSeqno, ByteOrders.BIG)) {
            Table table = writer.table("S.T", Fixtures.ID, Fixtures.NOTE);
            for (String word : script.split(" ", -1)) {
                char kind = word.charAt(0);
                writer.begin("10" + rows.size(), "x", Instant.EPOCH);
                switch (kind) {
                    case '/' -> writer.nextFile();
                    case 'R' -> writer.restartMarker();
                    case '#' -> writer.writeBytes(new byte[9]);
                    case '.' ->
                        IntStream.range(0, 400)
                                .forEach(row -> writer.commit(Edit.insert(table, "ID=0|NOTE=" + "n".repeat(3000))));
                    case 'B', 'P', 'A' -> writer.writeBytes(marker(word));
                    default ->
                        rows.add(writer.write(
                                Edit.insert(table, "ID=1"), kind == 'f' || kind == 'o', kind == 'l' || kind == 'o'));
                }
            }
        }
    }

    /** A letter behind it is its XID. */
    private static byte[] marker(String word) {
        char more = word.length() > 1 ? word.charAt(1) : '1';
        return ENCODER.marker(
                word.startsWith("B") ? RecordType.BEGIN : word.startsWith("P") ? RecordType.PREPARED : RecordType.ABORT,
                Character.isDigit(more) ? more - '0' : RecordHeader.MIDDLE,
                TrailTime.of(Instant.EPOCH),
                Encoder.ggsTokens(null, null, Character.isDigit(more) ? null : String.valueOf(more)));
    }

    private String states(List<Change> changes) {
        return initials(changes.stream()
                .filter(change -> rows.contains(change.position()))
                .toList());
    }

    private static String initials(List<Change> changes) {
        return changes.stream()
                .map(change -> change.state().toString().substring(0, 1))
                .collect(Collectors.joining());
    }

    /** Each on a trail of its own, so that none profits from what another has seen. */
    private List<Change> sought() {
        return rows.stream()
                .map(row -> new Seek(Trail.open(folder)).change(row))
                .toList();
    }

    private Fixtures.Read scanned(int threads) {
        Fixtures.Read read = new Fixtures.Read(new ArrayList<>(), new ArrayList<>());
        new TrailScan(Trail.open(folder), read.problems()::add)
                .threads(threads)
                .forEach(new Selection(), read.changes()::add);
        return read;
    }

    @ParameterizedTest
    @CsvSource({
        "0, o B o A o, cac",
        "0, o B f m l A o, caaac",
        "0, o B0 m m A2 o, caac",
        "0, o B3 f m A3 f l, caacc",
        "0, B0 f l P A2 o, aac",
        "0, o B / f / m / l / A o, caaac",
        "0, o B o A B o A, caa",
        "0, o B o o A o, cuuc",
        "0, o / B o / o / o / o / A o, cuuuuc",
        "0, o B f B f m l A l A o, cuuuuuc",
        "0, o B o B o A o, cuuu",
        "0, o f B m A l o, cuuuc",
        "0, o B f l, cuu",
        "0, o f l P o, cuuu",
        "0, o f m A2 o, cuuc",
        "0, o B f R A o, cuc",
        "0, o B o # A o, cuc",
        "0, o # o o A o, cuuc",
        "0, Bx o Ay o, uc",
        "7, o o A o, uuc",
        "7, o B o A o, cuc",
        "7, o B o Ax o, cac",
        "0, . o B o / . o . / o A o ., cuuuc",
        "0, B o A . B . / . o . / . o . A . o, auuc",
        "0, . o B f l A o ., caac"
    })
    void everyReaderGivesTheSameStates(long firstSeqno, String script, String expected) {
        write(firstSeqno, script);
        assertThat(states(Fixtures.read(folder).changes())).isEqualTo(expected);
        assertThat(states(sought())).isEqualTo(expected);
        assertThat(states(scanned(1).changes())).isEqualTo(expected);
        assertThat(states(scanned(3).changes())).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"o B o A o", "o B0 m m A2 o", "o B0 f l A2 o", "B3 f m A3 o", "B f m A f l"})
    void anAbortedTransactionIsNoFault(String script) {
        write(0, script);
        assertThat(Fixtures.read(folder).problems()).isEmpty();
    }

    @Test
    void aRowAmongOpenTransactionsGetsNoCsnFromAnother() {
        write(0, "B f m B f m l A A f l");
        assertThat(Fixtures.read(folder).changes())
                .extracting(Change::csn)
                .containsExactly("100", "100", "102", null, null, "105", "105");
    }

    @Test
    void aMarkerThatIsSeenAfterItsRowsWereJudgedMakesTheAnswerIncomplete() {
        write(0, ". B . / . o .");
        try (Trail trail = Trail.open(folder)) {
            new Seek(trail).change(rows.get(0));
            assertThat(Fixtures.read(trail).problems())
                    .anyMatch(problem ->
                            problem.hidesChanges() && problem.message().contains("may never have committed"));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, o B o A o, cac", "7, o B f m Ax B o o A f l, caauucc", "0, f l B f B f m l, ccuuuu"})
    void aSliceKeepsTheStates(long firstSeqno, String script, String expected, @TempDir Path elsewhere)
            throws IOException {
        write(firstSeqno, script);
        try (Trail trail = Trail.open(folder);
                OutputStream out = Files.newOutputStream(elsewhere.resolve("slice"));
                SliceWriter slice = new SliceWriter(trail, out)) {
            for (Change change : Fixtures.read(trail).changes()) {
                slice.copy(SliceWriter.Span.of(change));
            }
            slice.finish();
        }
        assertThat(initials(Fixtures.read(elsewhere.resolve("slice")).changes()))
                .isEqualTo(expected);
    }
}
