package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.Position;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A key that cannot be read may be the one that is looked for. */
class UnjudgedKeysTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"ID=15x0|DAY=2026-01-01,ID=1590,ID: not a number", "ID=1|DAY=2026-0x-01,DAY=2026-01-01,DAY: not a date"
    })
    void aValueThatIsNotOfItsType(String row, String key, String reason) {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID, ColumnDefinition.of("DAY", 192, 0, 19, 0));
        staging.commit(Edit.insert(table, "ID=2|DAY=2025-01-01"));
        Position position = staging.commit(Edit.insert(table, row));

        for (String option : List.of("--key", "--where")) {
            Cli scan = staging.run("scan", option, key);
            assertThat(scan.status()).isEqualTo(2);
            assertThat(scan.err()).contains(position + " S.T: " + reason);
        }
    }

    @Test
    void aKeyChangeThatLostTheLengthOfItsFirstImage() throws IOException {
        Staging staging = new Staging(folder);
        Table table = staging.writer.table("S.T", Cli.ID);
        staging.commit(Edit.insert(table, "ID=1"));
        Position position = staging.commit(Edit.of(RecordType.KEY_UPDATE, table, "ID=1", "ID=6"));
        staging.writer.close();
        Path file = folder.resolve("aa000000000");
        byte[] bytes = Files.readAllBytes(file);
        int firstImageLength = HexFormat.of().formatHex(bytes).indexOf("000900000005", 2 * (int) position.rba()) / 2;
        bytes[firstImageLength + 1] = 0;
        Files.write(file, bytes);

        assertThat(staging.run("scan", "--key ID=6").err()).contains(position + " S.T: an image has column 0 twice");
    }
}
