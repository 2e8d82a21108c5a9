package io.ggtrail.cli.logdump;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.output.TextTable;
import io.ggtrail.format.record.Database;
import io.ggtrail.format.record.RecordHeader;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.ColumnDefinition;
import io.ggtrail.format.table.Encodings;
import io.ggtrail.format.table.Table;

/** A metadata record in the shell: a table as a definitions file has it, or a database's settings. */
final class MetadataLayout {
    private MetadataLayout() {}

    static void print(TrailRecord record, Screen screen) {
        Database database = record.database();
        if (record.definesTable()) {
            table(record.table(), screen);
        } else if (record.origNode() == RecordHeader.OF_DATABASE
                && database != null
                && record.metadataFault() == null) {
            screen.line("Database Name: " + requireNonNullElse(database.name(), ""));
            screen.line("*");
            screen.line("Character set ID: "
                    + Encodings.describe(database.encodings().ordinary()));
            screen.line("National character set ID: "
                    + Encodings.describe(database.encodings().national()));
            screen.line("Locale: " + (database.locale().isEmpty() ? "neutral" : database.locale()));
            screen.line("TimeZone: " + database.timeZone());
            screen.line("*");
        } else {
            screen.line(requireNonNullElse(record.metadataFault(), "Metadata of kind " + record.origNode()));
        }
    }

    private static void table(Table table, Screen screen) {
        screen.line("Table Name: " + table.name());
        if (!table.isDefined()) {
            screen.line(requireNonNull(table.whyUndefined()));
            return;
        }
        screen.line("*");
        screen.line("Definition for table " + table.name());
        screen.line("Columns: " + table.columns().size());
        TextTable columns = new TextTable();
        for (Column column : table.columns()) {
            ColumnDefinition is = column.definition();
            ColumnDefinition.Lengths lengths = is.lengths();
            columns.row(
                    is.name(),
                    is.dataType(),
                    lengths.external(),
                    lengths.fetchOffset(),
                    is.scale(),
                    0,
                    is.flags() >> 1 & 1,
                    0,
                    lengths.internal(),
                    lengths.binary(),
                    lengths.table(),
                    is.mostSignificantDatePart(),
                    is.leastSignificantDatePart(),
                    0,
                    0,
                    is.flags() >> 5 & 1,
                    0,
                    column.isKey() ? 1 : 0,
                    is.subType(),
                    is.nativeType(),
                    is.charsetId(),
                    lengths.characters());
        }
        screen.block(columns + "End of definition\n");
    }
}
