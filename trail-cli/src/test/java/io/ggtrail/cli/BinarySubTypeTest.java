package io.ggtrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinarySubTypeTest {
    @Test
    void aDefinitionsFileNamesTheCharacterSet() {
        Path input = Cli.shared("cases/text-with-a-binary-sub-type");
        assertThat(Cli.run(
                        "scan",
                        input.resolve("ya"),
                        "--defs",
                        input.resolve("yard.def"),
                        "--where LABEL=maple --format row-values"))
                .isEqualTo(new Cli(0, "ID=3|LABEL=maple\n", ""));
    }

    @Test
    void onlyAColumnWithItsOwnSetIsText(@TempDir Path folder) {
        ColumnDefinition varying = ColumnDefinition.of("LATIN", 64, 4, 20, 0);
        try (TrailWriter writer = new TrailWriter(folder.resolve("ea"), 0, ByteOrders.LITTLE)) {
            Table table = writer.table(
                    "S.T",
                    varying.inCharset(1003),
                    ColumnDefinition.of("FIXED", 0, 4, 4, 0).inCharset(0),
                    ColumnDefinition.of("RAW", 64, 4, 20, 0),
                    ColumnDefinition.of("UNSET", 64, 4, 20, 0).inCharset(Encodings.UNKNOWN));
            writer.commit(Edit.insert(table, "LATIN=sm\u00f8r|FIXED=ab  |RAW=6162|UNSET=6162"));
        }
        assertThat(Cli.run("scan", folder, "--where FIXED=ab --format json")
                        .json()
                        .get(0)
                        .get("row"))
                .isEqualTo(
                        Cli.parse("{\"LATIN\":\"sm\u00f8r\",\"FIXED\":\"ab  \",\"RAW\":\"6162\",\"UNSET\":\"6162\"}"));
        assertThat(Cli.run("scan", folder, "--charset ISO-8859-1 --format json").each("/row/RAW"))
                .containsExactly("6162");
    }
}
