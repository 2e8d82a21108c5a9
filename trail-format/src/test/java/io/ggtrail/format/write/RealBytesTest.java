package io.ggtrail.format.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Token;
import io.ggtrail.format.change.TrailListener;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordCursor;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.DefinitionsFile;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Tables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The writer rebuilds what GoldenGate wrote, from decoded fields alone. */
class RealBytesTest {
    @ParameterizedTest
    @CsvSource({"real/tr000000000,19", "real/tc000000,20"})
    void everyRecordIsReproduced(String name, int records) throws IOException {
        Path file = Fixtures.sample(name);
        Tables tables =
                new Tables(DefinitionsFile.read(Fixtures.sample("real/tc.def")), null, false, Tables.Remedies.NONE);
        ByteArrayOutputStream rebuilt = new ByteArrayOutputStream();
        int count = 0;
        try (Trail trail = Trail.open(List.of(file), tables);
                RecordCursor cursor = new RecordCursor(trail, TrailListener.STRICT::problem)) {
            rebuilt.write(Encoder.fileHeader(cursor.fileHeader().groups().stream()
                    .map(group -> new Token(group.id(), group.info(), Encoder.tokens(group.children(false), false)))
                    .toList()));
            for (; cursor.next(); count++) {
                rebuilt.write(encode(cursor.record()));
            }
        }
        assertThat(count).isEqualTo(records);
        assertThat(rebuilt.toByteArray()).isEqualTo(Files.readAllBytes(file));
    }

    private static byte[] encode(TrailRecord record) {
        Encoder encoder = new Encoder(ByteOrders.BIG);
        Table table = record.table();
        boolean indexed = (record.partition() & RecordHeader.TAIL_IS_TABLE_INDEX) != 0;
        byte[] data;
        if (record.type() == RecordType.METADATA) {
            data = record.definesTable() ? encoder.definition(table) : encoder.database(record.database());
        } else {
            Image.Pointer pointer = new Image.Pointer();
            int first = record.firstImageLength();
            byte[] last = encoder.image(table, values(record.aimAtLastImage(pointer, first), pointer, table));
            data = first == 0
                    ? last
                    : encoder.twoImages(
                            record.type(),
                            encoder.image(table, values(record.aimAtFirstImage(pointer, first), pointer, table)),
                            last);
        }
        return encoder.record(
                record.header(),
                indexed ? encoder.indexTail(record.tableIndex()) : Encoder.nameTail(table.name()),
                data,
                record.ggsTokens().list(),
                record.userTokens());
    }

    private static Map<String, String> values(Image image, Image.Pointer pointer, Table table) {
        assertThat(pointer.index(table.columns().size())).isNull();
        Map<String, String> values = new HashMap<>();
        table.columns().stream()
                .filter(image::has)
                .forEach(column -> values.put(column.name(), image.value(column).text()));
        return values;
    }
}
