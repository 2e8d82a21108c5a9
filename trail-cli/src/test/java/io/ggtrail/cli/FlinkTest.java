package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ggtrail.format.record.ByteOrders;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.write.Edit;
import io.ggtrail.format.write.TrailWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.ogg.OggJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Feeds {@code --format ogg-json} to Flink's own reader of that format. */
class FlinkTest {
    @TempDir
    Path folder;

    private static List<RowData> flink(String lines, DataTypes.Field... fields) throws Exception {
        OggJsonDeserializationSchema schema = new OggJsonDeserializationSchema(
                DataTypes.ROW(fields), List.of(), TypeInformation.of(RowData.class), false, TimestampFormat.SQL);
        schema.open(null);
        List<RowData> rows = new ArrayList<>();
        for (String line : lines.lines().toList()) {
            schema.deserialize(line.getBytes(UTF_8), new ListCollector<>(rows));
        }
        return rows;
    }

    private static List<String> asText(Cli export) throws Exception {
        return flink(export.out(), DataTypes.FIELD("ID", DataTypes.INT()), DataTypes.FIELD("V", DataTypes.STRING()))
                .stream()
                .map(String::valueOf)
                .toList();
    }

    private Cli export(ColumnDefinition column, RecordType type, String before, String after) {
        try (TrailWriter writer = new TrailWriter(folder.resolve("ea"), 0, ByteOrders.BIG)) {
            writer.commit(Edit.of(type, writer.table("S.T", Cli.ID, column), before, after));
        }
        return Cli.run("scan", folder, "--format ogg-json");
    }

    /** What Flink makes of one value in a column of that type. */
    private Object value(ColumnDefinition column, String stored, DataType type) throws Exception {
        RowData row = flink(
                        export(column, RecordType.INSERT, null, "ID=1|V=" + stored)
                                .out(),
                        DataTypes.FIELD("V", type))
                .get(0);
        return RowData.createFieldGetter(type.getLogicalType(), 0).getFieldOrNull(row);
    }

    @ParameterizedTest
    @CsvSource({
        "INSERT, , ID=1|V=a, 0, '+I(1,a)'",
        "UPSERT, , ID=1|V=<null>, 0, '+I(1,null)'",
        "DELETE, ID=1|V=a, , 0, '-D(1,a)'",
        "DELETE, ID=1, , 2, '-D(1,null)'",
        "UNIFIED_UPDATE, ID=1|V=a, ID=1, 0, '-U(1,a) +U(1,a)'",
        "FIELD_COMPRESSED, ID=1|V=a, ID=1|V=b, 0, '-U(1,a) +U(1,b)'",
        "FIELD_COMPRESSED, , ID=1|V=b, 0, '-U(null,null) +U(1,b)'",
        "FIELD_COMPRESSED, , ID=1, 2, '-U(null,null) +U(1,null)'",
        "UNIFIED_UPDATE, ID=1, ID=1|V=b, 2, '-U(1,null) +U(1,b)'",
        "KEY_UPDATE, ID=1, ID=2|V=b, 2, '-U(1,null) +U(2,b)'"
    })
    void eachOperationArrivesAndAPartialImageIsIncomplete(
            RecordType type, String before, String after, int status, String rows) throws Exception {
        Cli export = export(Cli.text("V"), type, before, after);
        assertThat(String.join(" ", asText(export))).isEqualTo(rows);
        assertThat(export.status()).isEqualTo(status);
    }

    @Test
    void theSharedTrailsArrive() throws Exception {
        Cli bare = Cli.run("scan", Cli.shared("cases/ogg-json-without-a-before-image/ya"), "--format ogg-json");
        assertThat(bare.out()).contains("\"before\":{}");
        assertThat(asText(bare)).contains("-U(null,null)");
        assertThat(flink(
                        Cli.run("scan", Cli.real(), "--format ogg-json").out(),
                        DataTypes.FIELD("ORDER_DATE", DataTypes.TIMESTAMP(0)),
                        DataTypes.FIELD("PRODUCT_PRICE", DataTypes.DECIMAL(8, 2))))
                .hasSize(20);
    }

    @Test
    void valuesArriveUnchanged() throws Exception {
        ColumnDefinition time = ColumnDefinition.of("V", 192, 0, 29, 0);
        ColumnDefinition number = ColumnDefinition.of("V", 64, 2, 50, 0);
        String wide = "1234567890123456789012345678.0123456789";
        assertThat(value(ColumnDefinition.of("V", 64, 4, 9, 0), "00FF10FB", DataTypes.BYTES()))
                .isEqualTo(HexFormat.of().parseHex("00FF10FB"));
        assertThat(value(number, wide, DataTypes.DECIMAL(38, 10))).hasToString(wide);
        assertThat(value(number, "-.5", DataTypes.DECIMAL(2, 1))).hasToString("-0.5");
        assertThat(value(Cli.text("V"), "\"\u00f8\\", DataTypes.STRING())).hasToString("\"\u00f8\\");
        assertThat(value(time, "1995-12-31 15:00:00.123456789", DataTypes.TIMESTAMP(9)))
                .hasToString("1995-12-31T15:00:00.123456789");
        assertThat(value(time, "1970-01-03", DataTypes.DATE())).isEqualTo(2);
        assertThat(value(time, "1995-12-31 15:00:00 +01:00", DataTypes.STRING()))
                .hasToString("1995-12-31 15:00:00 +01:00");
    }

    @Test
    void flinkRefusesATruncate() {
        Cli truncate = export(Cli.text("V"), RecordType.TRUNCATE, null, null);
        assertThatThrownBy(() -> asText(truncate)).rootCause().hasMessageContaining("Unknown \"op_type\" value \"T\"");
    }

    @Test
    void flinkRefusesATimeThatDoesNotFitTheDeclaredType() {
        assertRefused("1995-12-31 15:00:00", DataTypes.DATE());
        assertRefused("1995-12-31", DataTypes.TIMESTAMP(0));
        assertRefused("0000-00-00", DataTypes.DATE());
        assertRefused("1995-12-31 15:00:00", DataTypes.TIMESTAMP_LTZ(0));
        assertRefused("1995-12-31 15:00:00 +01:00", DataTypes.TIMESTAMP(0));
        assertRefused("1995-12-31 15:00:00 +01:00", DataTypes.TIMESTAMP_LTZ(0));
    }

    private void assertRefused(String time, DataType type) {
        assertThatThrownBy(() -> value(ColumnDefinition.of("V", 192, 0, 29, 0), time, type))
                .rootCause()
                .hasMessageMatching("(?s).*(could not be parsed|Invalid value).*");
    }

    @Test
    void flinkAltersANumberThatDoesNotFitTheDeclaredType() throws Exception {
        ColumnDefinition number = ColumnDefinition.of("V", 64, 2, 50, 0);
        assertThat(value(number, "1234", DataTypes.DECIMAL(3, 0))).isNull();
        assertThat(value(number, "1.26", DataTypes.DECIMAL(3, 1))).hasToString("1.3");
        assertThat(value(number, "1.9", DataTypes.INT())).isEqualTo(1);
        assertThatThrownBy(() -> value(number, "Infinity", DataTypes.DECIMAL(3, 0)))
                .hasRootCauseInstanceOf(NumberFormatException.class);
    }
}
