package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.FileHeader;
import io.ggtrail.format.record.Database;
import io.ggtrail.format.record.Metadata;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A metadata record in the shell: a table as a definitions file has it, or a database's settings. */
final class MetadataLayout {
    private static final String ORACLE = "7";

    private static final String LEGEND = """
             1)Name          2)Data Type        3)External Length  4)Fetch Offset      5)Scale         6)Level
             7)Null          8)Bump if Odd      9)Internal Length 10)Binary Length    11)Table Length 12)Most Sig DT
            13)Least Sig DT 14)High Precision  15)Low Precision   16)Elementary Item  17)Occurs       18)Key Column
            19)Sub DataType 20)Native DataType 21)Character Set   22)Character Length 23)LOB Type     24)Partial Type
            25)Remarks
            """;

    private MetadataLayout() {}

    static void print(TrailRecord record, @Nullable FileHeader header, Screen screen) {
        Database database = record.database();
        if (record.origNode() == RecordHeader.OF_TABLE_REFERENCE && record.definesTable()) {
            screen.line("Table Name: %s (Ref TDR Index: %d)", record.table().name(), record.auditRba() & 0xffff);
        } else if (record.definesTable()) {
            table(record, screen);
        } else if (record.origNode() == RecordHeader.OF_DATABASE
                && database != null
                && record.metadataFault() == null) {
            database(database, Metadata.parse(record.data()), header, screen);
        } else {
            screen.line(requireNonNullElse(record.metadataFault(), "Metadata of kind " + record.origNode()));
        }
    }

    private static void database(Database database, Metadata body, @Nullable FileHeader header, Screen screen) {
        screen.line(("Database Name: " + requireNonNullElse(database.name(), "")).strip());
        screen.line("*");
        screen.line("DDR Version: " + body.version());
        screen.line("Database type: " + type(header));
        screen.line(
                "Character set ID: " + Encodings.describe(database.encodings().ordinary()));
        screen.line("National character set ID: "
                + Encodings.describe(database.encodings().national()));
        screen.line("Locale: " + (database.locale().isEmpty() ? "neutral" : database.locale()));
        screen.line("Case sensitivity: " + HexFormat.ofDelimiter(" ").formatHex(body.caseRules()));
        screen.line("TimeZone: " + database.timeZone());
        screen.line("*");
    }

    /** Only Oracle's number is known. */
    private static String type(@Nullable FileHeader header) {
        return Stream.ofNullable(header)
                .flatMap(own -> own.fields().stream())
                .filter(field -> field.name().equals("vendor"))
                .map(field -> ORACLE.equals(field.value()) ? "ORACLE" : "unknown (" + field.value() + ")")
                .findFirst()
                .orElse("unknown");
    }

    private static void table(TrailRecord record, Screen screen) {
        Table table = record.table();
        screen.line("Table Name: " + table.name());
        if (!table.isDefined()) {
            screen.line(requireNonNull(table.whyUndefined()));
            return;
        }
        screen.block("*\n" + LEGEND + "*\n");
        screen.line("TDR version: " + version(record));
        screen.line("Definition for table " + table.name());
        screen.line("Record Length: " + recordLength(table));
        screen.line("Columns: " + table.columns().size());
        int width = table.columns().stream()
                .mapToInt(column -> column.name().length())
                .max()
                .orElse(0);
        table.columns().forEach(column -> column(column, width, screen));
        screen.line("End of definition");
    }

    private static int version(TrailRecord record) {
        try {
            return Metadata.parse(record.data()).version();
        } catch (TrailException onlyAPiece) {
            return 0;
        }
    }

    /** Where one more column would start. Offsets step over a NULL mark, a spare byte and any length, and Oracle's are even. */
    private static long recordLength(Table table) {
        long end = 0;
        boolean even = true;
        for (Column column : table.columns()) {
            ColumnDefinition.Lengths lengths = column.definition().lengths();
            end = Math.max(
                    end, (long) lengths.fetchOffset() + lengths.internal() + (column.isLengthPrefixed() ? 5 : 3));
            even &= lengths.fetchOffset() % 2 == 0;
        }
        return even ? end + end % 2 : end;
    }

    private static void column(Column column, int width, Screen screen) {
        ColumnDefinition is = column.definition();
        ColumnDefinition.Lengths lengths = is.lengths();
        screen.line(
                "%s  %3d %6d %8d %2d  0 %d 0 %6d %6d %6d %d %d 0 0 %d    0 %d %3d %4d %8d %6d 0 0",
                StringUtils.rightPad(is.name(), width),
                is.dataType(),
                lengths.external(),
                lengths.fetchOffset(),
                is.scale(),
                is.flags() >> 1 & 1,
                lengths.internal(),
                lengths.binary(),
                lengths.table(),
                is.mostSignificantDatePart(),
                is.leastSignificantDatePart(),
                is.flags() >> 5 & 1,
                column.isKey() ? 1 : 0,
                is.subType(),
                is.nativeType(),
                is.charsetId(),
                lengths.characters());
    }
}
