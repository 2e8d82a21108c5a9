package io.ggtrail.format.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Fixtures;
import io.ggtrail.format.Problem;
import io.ggtrail.format.Token;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.Encoder;
import io.ggtrail.format.write.SliceWriter;
import io.ggtrail.format.write.TrailWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LittleHeaderTest {
    @TempDir
    Path folder;

    private static List<String> values(byte[] bytes) {
        return FileHeader.parse(bytes, 0, bytes.length).fields().stream()
                .skip(1)
                .map(field -> field.name() + "=" + field.value())
                .toList();
    }

    private static byte[] header(boolean little) {
        return Encoder.fileHeader("ea000000300", 300, 7, Instant.EPOCH, new Encodings(1003, 2), little);
    }

    @ParameterizedTest
    @ValueSource(strings = {"47470d0a544c0a0d", "0a0d47470d0a4c54", "0d0a4c540a0d4747"})
    void itsFieldsAreThoseOfTheBigEndianOne(String signature) {
        byte[] little = header(true);
        System.arraycopy(HexFormat.of().parseHex(signature), 0, little, 12, 8);
        assertThat(values(little))
                .isEqualTo(values(header(false)))
                .contains("sequence_number=300", "character_set=windows-1252", "file_name=ea000000300");
        little[12]++;
        assertThat(FileHeader.parse(little, 0, little.length)).isNull();
    }

    @Test
    void valuesNeedNotShareTheOrderOfTheLengths() {
        List<Token> groups =
                FileHeader.parse(header(true), 0, header(true).length).groups();
        byte[] mixed = Encoder.fileHeader(groups.stream()
                .map(group -> new Token(group.id(), 0, Encoder.tokens(group.children(true), false)))
                .toList());
        assertThat(values(mixed)).isEqualTo(values(header(false)));
    }

    @Test
    void itsFileIsNumberedReadSlicedAndTornLikeAnyOther() throws IOException {
        try (TrailWriter writer = new TrailWriter(folder.resolve("ea"), 300, ByteOrders.LITTLE, true)) {
            writer.commit(Edit.insert(writer.table("S.T", Fixtures.ID), "ID=1"));
        }
        Path file = Files.move(folder.resolve("ea000000300"), folder.resolve("evidence"));
        Fixtures.Read read = Fixtures.read(file);
        assertThat(read.problems()).isEmpty();
        assertThat(read.changes()).extracting(Change::seqno).containsExactly(300L);
        try (OutputStream out = Files.newOutputStream(folder.resolve("slice"));
                SliceWriter slice = new SliceWriter(Trail.open(file), out)) {
            slice.copy(SliceWriter.Span.of(read.changes().get(0)));
            slice.finish();
        }
        assertThat(Fixtures.read(folder.resolve("slice")).lines()).isEqualTo(read.lines());
        for (int length : new int[] {3, 11, 100}) {
            Path torn = Files.write(folder.resolve("ea000000300"), Arrays.copyOf(Files.readAllBytes(file), length));
            assertThat(Fixtures.read(torn).problems())
                    .extracting(Problem::kind)
                    .containsExactly(Problem.Kind.TORN_TAIL);
        }
    }
}
