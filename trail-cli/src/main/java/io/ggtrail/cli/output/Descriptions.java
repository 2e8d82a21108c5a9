package io.ggtrail.cli.output;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.file.HeaderField;
import io.ggtrail.format.record.Database;
import io.ggtrail.format.record.GgsTokens;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** File headers, table definitions and records that are not changes, as text and as JSON objects. */
public final class Descriptions {
    private Descriptions() {}

    public static Map<String, @Nullable Object> json(FileHeader header) {
        Map<String, Map<String, @Nullable String>> groups = new LinkedHashMap<>();
        for (HeaderField field : header.fields()) {
            groups.computeIfAbsent(field.group(), group -> new LinkedHashMap<>())
                    .put(field.name(), field.value());
        }
        return new LinkedHashMap<>(groups);
    }

    public static String text(FileHeader header) {
        TextTable table = new TextTable();
        for (HeaderField field : header.fields()) {
            String value = field.value();
            if (value != null) {
                table.row(field.group(), field.name(), value.lines().findFirst().orElse(""));
            }
        }
        return table.indented("  ");
    }

    public static List<Map<String, @Nullable Object>> columnsJson(Table table) {
        return table.columns().stream()
                .map(column -> Json.object(
                        "name",
                        column.name(),
                        "key",
                        column.isKey(),
                        "kind",
                        kind(column),
                        "data_type",
                        column.definition().dataType(),
                        "sub_type",
                        column.definition().subType(),
                        "length",
                        column.definition().lengths().external(),
                        "scale",
                        column.definition().scale(),
                        "charset",
                        charset(column)))
                .toList();
    }

    public static String columnsText(Table table) {
        if (!table.isDefined()) {
            return "  " + Printable.of(requireNonNull(table.whyUndefined())) + "\n";
        }
        TextTable text = new TextTable("#", "COLUMN", "KEY", "KIND", "TYPE", "SUB", "LENGTH", "SCALE", "CHARSET");
        for (Column column : table.columns()) {
            ColumnDefinition definition = column.definition();
            text.row(
                    column.index(),
                    column.name(),
                    column.isKey() ? "key" : "",
                    kind(column),
                    definition.dataType(),
                    definition.subType(),
                    definition.lengths().external(),
                    definition.scale(),
                    charset(column));
        }
        return text.indented("  ");
    }

    private static String kind(Column column) {
        return column.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static @Nullable String charset(Column column) {
        return column.kind().isText() ? column.encoding().name() : null;
    }

    public static Map<String, @Nullable Object> json(TrailRecord record, Times times) {
        Map<String, @Nullable Object> json = Json.object(
                "seqno",
                record.seqno(),
                "rba",
                record.rba(),
                "record",
                title(record),
                "io_type",
                record.ioType(),
                "time",
                times.iso(record.time()));
        json.putAll(details(record));
        if (record.definesTable()) {
            json.put("columns", columnsJson(record.table()));
        }
        return json;
    }

    public static String text(TrailRecord record, Times times) {
        TextTable details = new TextTable();
        details(record).forEach((name, value) -> details.row(name, value == null ? null : value.toString()));
        return title(record).toUpperCase(Locale.ROOT) + " at " + record.position() + " (type " + record.ioType()
                + "), written " + times.readable(record.time()) + "\n" + details.indented("  ")
                + (record.definesTable() ? "\n" + columnsText(record.table()) : "");
    }

    private static String title(TrailRecord record) {
        return switch (record.type()) {
            case METADATA ->
                switch (record.origNode()) {
                    case RecordHeader.OF_DATABASE -> "database metadata";
                    case RecordHeader.OF_TABLE -> "table metadata";
                    case RecordHeader.OF_TABLE_REFERENCE -> "table metadata, by reference";
                    case RecordHeader.OF_SLICE_BOUNDARY -> "transaction boundary of a saved slice";
                    default -> "metadata of unknown kind";
                };
            case RESTART_ABEND, RESTART_OK, RECOVERY_END ->
                "restart marker " + record.type().label();
            case BEGIN -> "begin of a transaction";
            case PREPARED -> "prepared transaction";
            case ABORT -> "abort of a transaction";
            case SEQUENCE -> "sequence";
            case LOB_FRAGMENT -> "LOB fragment without its row";
            case UNKNOWN -> "record of unknown type";
            default -> "part of a change that is not fully written";
        };
    }

    private static Map<String, @Nullable Object> details(TrailRecord record) {
        Map<String, @Nullable Object> details = Json.object();
        Database database = record.database();
        if (record.metadataFault() != null) {
            details.put("error", record.metadataFault());
        }
        if (record.definesTable()) {
            details.putAll(Json.object("table", record.table().name(), "table_index", record.tableIndex()));
        } else if (record.type() == RecordType.METADATA
                && record.origNode() == RecordHeader.OF_DATABASE
                && database != null
                && record.metadataFault() == null) {
            details.putAll(Json.object(
                    "database",
                    database.name(),
                    "character_set",
                    Encodings.describe(database.encodings().ordinary()),
                    "national_set",
                    Encodings.describe(database.encodings().national()),
                    "time_zone",
                    database.timeZone()));
        } else {
            Map<String, @Nullable Object> known = Json.object(
                    "table",
                    record.table().name(),
                    "csn",
                    record.ggsTokens().text(GgsTokens.CSN),
                    "data_hex",
                    HexFormat.of().withUpperCase().formatHex(record.data()));
            known.values().removeIf(value -> value == null || value.equals(""));
            details.putAll(known);
        }
        return details;
    }
}
