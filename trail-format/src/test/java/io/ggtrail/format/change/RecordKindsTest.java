package io.ggtrail.format.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import io.ggtrail.format.table.Value;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordKindsTest {
    @TempDir
    Path folder;

    private Fixtures.Read write(ByteOrders orders, Consumer<TrailWriter> content) {
        try (TrailWriter writer = new TrailWriter(folder.resolve("aa"), 0, orders)) {
            content.accept(writer.begin("7", "1.2.3", Instant.EPOCH));
        }
        return Fixtures.read(folder);
    }

    @Test
    void lobFragmentsAttachAcrossFilesAndTheRowClaimsNoNull() {
        Change change = write(ByteOrders.BIG, writer -> {
                    Table table = writer.table("S.T", Fixtures.ID, Fixtures.NOTE);
                    writer.write(Edit.insert(table, "ID=1|NOTE=<null>"), true, false);
                    writer.write(Edit.raw(RecordType.LOB_FRAGMENT, table, new byte[10]), false, false);
                    writer.nextFile();
                    writer.write(Edit.raw(RecordType.LOB_FRAGMENT, table, new byte[5]), false, true);
                })
                .changes()
                .get(0);
        assertThat(change.lobs()).extracting(Lobs::count, Lobs::bytes).containsExactly(2L, 15L);
        assertThat(change.value("NOTE")).isEqualTo(Value.POSSIBLY_LOB);
    }

    @Test
    void aPairJoinsAcrossFilesButNotAcrossAGap() throws IOException {
        Fixtures.Read read = write(ByteOrders.LITTLE, writer -> {
            Table table = writer.table("S.T", Fixtures.ID, Fixtures.NOTE);
            for (int files = 1; files <= 2; files++) {
                writer.write(Edit.of(RecordType.FIELD_COMPRESSED, table, "ID=1|NOTE=old", null), true, false);
                IntStream.range(0, files).forEach(file -> writer.nextFile());
                writer.write(Edit.updateWithoutBefore(table, "ID=1"), false, true);
            }
        });
        assertThat(read.changes())
                .extracting(change -> change.value("NOTE").text())
                .containsExactly("old", "old");
        Files.delete(folder.resolve("aa000000002"));
        List<Change> broken = Fixtures.read(folder).changes();
        assertThat(broken.get(1).fault().reason()).contains("no after record");
        assertThat(broken.get(2))
                .extracting(Change::csn, change -> change.value("NOTE"))
                .containsExactly(null, Value.MISSING);
    }

    @Test
    void ddlRedefinitionsReferencesTruncatesAndUnknownTypes() {
        Fixtures.Read read = write(ByteOrders.BIG, writer -> {
            Table old = writer.table("S.T", Fixtures.ID, Fixtures.NOTE);
            Table now = writer.table("S.T", Fixtures.ID, ColumnDefinition.of("MEMO", 64, 0, 9, 0));
            writer.userTokens(Map.of("HOST", "a"))
                    .commit(
                            Edit.insert(old, "ID=1|NOTE=x"),
                            Edit.raw(
                                    RecordType.DDL,
                                    old,
                                    ",B3='S',,B4='T',,C1='alter table t default 'a',B1='b'',".getBytes(UTF_8)),
                            Edit.raw(RecordType.UNKNOWN, old, new byte[3]));
            writer.defineByReference(now.renamed("S.TWIN"), now);
            writer.commit(Edit.insert(now, "ID=1|MEMO=y"), Edit.raw(RecordType.TRUNCATE, now, new byte[0]));
        });
        assertThat(read.problems()).isEmpty();
        assertThat(read.changes())
                .extracting(Change::operation)
                .containsExactly(Operation.INSERT, Operation.DDL, Operation.INSERT, Operation.TRUNCATE);
        assertThat(read.changes().get(0).userTokens()).containsEntry("HOST", "a");
        assertThat(read.changes().get(1))
                .extracting(Change::ddl, change -> change.table().name())
                .containsExactly("alter table t default 'a',B1='b'", "S.T");
        assertThat(read.changes().get(2).value("MEMO").text()).isEqualTo("y");
    }

    @Test
    void theUsersCharsetComesBeforeAColumnsOwnButLeavesNationalTextAlone() {
        Change own = write(
                        ByteOrders.BIG,
                        writer -> writer.commit(Edit.insert(
                                writer.table(
                                        "S.T", Fixtures.NOTE.inCharset(1003), ColumnDefinition.of("WIDE", 66, 0, 9, 0)),
                                "NOTE=Æ|WIDE=Æ")))
                .changes()
                .get(0);
        Change chosen = Fixtures.read(Trail.open(
                        List.of(folder),
                        new Tables(null, Encodings.charset("cl8mswin1251"), false, Tables.Remedies.NONE)))
                .changes()
                .get(0);
        assertThat(List.of(own.value("NOTE"), chosen.value("NOTE"), chosen.value("WIDE")))
                .extracting(Value::text)
                .containsExactly("Æ", "Ж", "Æ");
    }

    @Test
    void aReferenceTakesTheNextIndex() {
        Change change = write(ByteOrders.BIG, writer -> {
                    Table model = writer.table("S.T", Fixtures.ID, Fixtures.NOTE);
                    Table twin = model.renamed("S.TWIN");
                    writer.defineByReference(twin, model);
                    writer.commit(Edit.insert(twin, "ID=1|NOTE=x"));
                })
                .changes()
                .get(0);
        assertThat(change.table().name() + change.value("NOTE").text()).isEqualTo("S.TWINx");
    }

    @Test
    void anIndexThatIsDefinedInBothOrdersIsSettledByALaterRecord() {
        Fixtures.Read read = write(ByteOrders.LITTLE, writer -> {
            List<Table> tables = IntStream.rangeClosed(1, 300)
                    .mapToObj(index -> writer.table("S.T" + index, Fixtures.ID))
                    .toList();
            tables.forEach(writer::define);
            writer.commit(Edit.insert(tables.get(0), "ID=1"), Edit.insert(tables.get(1), "ID=1"));
        });
        assertThat(read.changes()).extracting(change -> change.table().name()).containsExactly("S.T1", "S.T2");
    }

    @Test
    void aDefinitionLongerThanAFrameIsJoined() {
        Change change = write(
                        ByteOrders.BIG,
                        writer -> writer.commit(Edit.insert(
                                writer.table(
                                        "S.T",
                                        IntStream.range(0, 2000)
                                                .mapToObj(index -> ColumnDefinition.of("C" + index, 64, 0, 9, 0))
                                                .toArray(ColumnDefinition[]::new)),
                                "C1999=end")))
                .changes()
                .get(0);
        assertThat(change.value("C1999").text()).isEqualTo("end");
    }

    @Test
    void dataThatDoesNotTileKeepsItsHeaderAndSaysWhy() {
        Change change = write(
                        ByteOrders.BIG,
                        writer -> writer.write(
                                Edit.raw(
                                        RecordType.INSERT,
                                        writer.table("S.T", Fixtures.ID),
                                        "ciphertext".getBytes(UTF_8)),
                                true,
                                false))
                .changes()
                .get(0);
        assertThat(change.fault().reason()).contains("encrypted");
        assertThat(change).extracting(Change::csn, Change::state).containsExactly("7", TransactionState.OPEN);
    }

    @Test
    void offsetsPastTwoGigabytesWork() throws IOException {
        long far = 2_200_000_000L;
        Path path = Files.copy(Fixtures.sample("real/tc000000"), folder.resolve("extract"));
        byte[] last = Arrays.copyOfRange(Files.readAllBytes(path), 4338, 4666);
        try (FileChannel sparse = FileChannel.open(
                Files.write(folder.resolve("sparse"), Files.readAllBytes(path)), StandardOpenOption.WRITE)) {
            sparse.write(ByteBuffer.wrap(last), far);
        }
        assertThat(Fixtures.read(folder.resolve("sparse")).rbas()).endsWith(far, far + 177);
    }
}
