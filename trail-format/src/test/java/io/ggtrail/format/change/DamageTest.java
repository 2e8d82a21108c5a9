package io.ggtrail.format.change;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Fuzz;
import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.RandomTrail;
import io.ggtrail.format.Token;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import io.ggtrail.format.table.Value;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    @TempDir
    Path folder;

    private byte[] real() throws IOException {
        return Files.readAllBytes(Fixtures.sample("real/tr000000000"));
    }

    private Fixtures.Read read(byte[] bytes) throws IOException {
        return Fixtures.read(Files.write(folder.resolve("tr000000000"), bytes));
    }

    @Test
    void aCutAnywhereInTheNewestFileIsOnlyATornTail() throws IOException {
        byte[] whole = real();
        for (int length = 0; length < whole.length; length++) {
            assertThat(read(Arrays.copyOf(whole, length)).problems())
                    .as("cut at %d", length)
                    .allMatch(problem -> problem.kind() == Problem.Kind.TORN_TAIL);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4300, 4301, 4302, 4303, 4304, 4307, 4308, 4313, 4347, 4582, 4585})
    void aBrokenFrameCostsOneRecordAndItsTransactionsCsn(int rba) throws IOException {
        byte[] bytes = real();
        bytes[rba] ^= 0x10;
        Fixtures.Read read = read(bytes);
        assertThat(read.changes()).hasSize(15).allMatch(change -> change.table().isDefined());
        assertThat(read.problems())
                .singleElement()
                .extracting(Problem::from, Problem::to)
                .containsExactly(new Position(0, 4300), new Position(0, 4586));
        assertThat(read.changes().subList(10, 15))
                .extracting(Change::csn)
                .containsExactly(null, null, null, "7824137921", "7824137921");
    }

    @Test
    void aHeaderTokenThatClaimsAFourByteLengthIsDamage() throws IOException {
        byte[] bytes = real();
        bytes[4305] = Token.LONG_FORM;
        assertThat(read(bytes).problems()).extracting(Problem::from).containsExactly(new Position(0, 4300));
    }

    @Test
    void lookingAheadIntoDamageLosesNoDefinitionOnTheWay() throws IOException {
        byte[] bytes = real();
        bytes[3106] = 0;
        Change behindTheDefinition = read(bytes).changes().get(2);
        assertThat(behindTheDefinition)
                .extracting(change -> change.table().name(), Change::state)
                .containsExactly("QASOURCE.TCUSTORD", TransactionState.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"real/tr000000000", "real/tc000000", "made/le000000003", "real/tc.def"})
    void theSamplesSurviveCutsAndChangedBytes(String name) throws IOException {
        byte[] bytes = Files.readAllBytes(Fixtures.sample(name));
        Random random = new Random(1403);
        for (int round = 0; round < 700; round++) {
            Fuzz.assertSurvivesDamage(bytes, random);
        }
    }

    @Test
    void aTooLongLastRecordIsDamageAndNotATornTail() throws IOException {
        byte[] bytes = real();
        bytes[5482] = 0x20;
        assertThat(read(bytes).problems()).extracting(Problem::kind).containsExactly(Problem.Kind.DAMAGE);
    }

    @Test
    void aDefinitionIsNotCarriedAcrossARangeThatCouldHideANewOne() throws IOException {
        byte[] bytes = real();
        Arrays.fill(bytes, 3286, 4300, (byte) 0);
        Change behind = read(bytes).changes().get(4);
        assertThat(behind.table().whyUndefined()).contains("may hide a newer definition");
        assertThat(behind.value("#0").status()).isEqualTo(Value.Status.UNDECODED);
        try (Trail trail = Trail.open(List.of(folder), new Tables(null, null, true, Tables.Remedies.NONE))) {
            assertThat(new Seek(trail)
                            .change(new Position(0, 4300))
                            .value("CUST_CODE")
                            .text())
                    .isEqualTo("BILL");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 60})
    void aRecordInsideAValueNeverCounts(int destroyedBytes) throws IOException {
        String inner = HexFormat.of().formatHex(real(), 1956, 2264);
        List<Position> rows;
        try (TrailWriter writer = new TrailWriter(folder.resolve("tr"), 0, ByteOrders.BIG)) {
            Table table = writer.table("S.T", Fixtures.ID, ColumnDefinition.of("RAW", 64, 4, 2000, 0));
            rows = writer.commit(
                    Edit.insert(table, "ID=1|RAW=00"),
                    Edit.update(table, "ID=2|RAW=" + inner, "ID=2|RAW=" + inner),
                    Edit.insert(table, "ID=3|RAW=00"));
        }
        byte[] bytes = Files.readAllBytes(folder.resolve("tr000000000"));
        Arrays.fill(bytes, (int) rows.get(1).rba(), (int) rows.get(1).rba() + destroyedBytes, (byte) 0);
        assertThat(read(bytes).changes())
                .extracting(Change::position)
                .isEqualTo(destroyedBytes == 0 ? rows : List.of(rows.get(0), rows.get(2)));
        Position embedded = new Position(
                0, Bytes.indexOf(bytes, 0, bytes.length, HexFormat.of().parseHex(inner)));
        assertThatThrownBy(() -> new Seek(Trail.open(folder)).find(embedded))
                .hasMessageContaining("not the start of a record")
                .hasMessageContaining(rows.get(2).toString());
    }

    @Test
    void megabytesOfNearRecordsAreOneSkippedRange() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(real(), 0, 4300);
        file.write("G\1\u00ff\u00f0H\0\0$E".repeat(400_000).getBytes(ISO_8859_1));
        file.write(real(), 4300, 1360);
        Fixtures.Read read = read(file.toByteArray());
        assertThat(read.changes()).hasSize(16);
        assertThat(read.problems()).hasSize(1);
    }

    @Test
    void aFileThatShrinksOrVanishesIsNamed() throws IOException {
        try (RandomTrail generated = new RandomTrail(1, 0, 2500, 1_000_000);
                Trail trail = Trail.open(generated.folder)) {
            List<Problem> problems = new ArrayList<>();
            try (ChangeCursor cursor = new ChangeCursor(trail, problems::add);
                    FileChannel file = FileChannel.open(trail.firstFile().path(), StandardOpenOption.WRITE)) {
                while (cursor.next()) {
                    if (cursor.rba() > 600_000) {
                        file.truncate(1_000_000);
                    }
                }
            }
            assertThat(problems)
                    .singleElement()
                    .extracting(Problem::message)
                    .asString()
                    .contains("shrank");
            Files.delete(trail.firstFile().path());
            assertThat(Fixtures.read(trail).problems())
                    .singleElement()
                    .extracting(Problem::message)
                    .asString()
                    .contains("cannot be read");
        }
    }
}
