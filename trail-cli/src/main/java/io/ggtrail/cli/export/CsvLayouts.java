package io.ggtrail.cli.export;

import io.ggtrail.cli.io.Omission;
import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.output.Csv;
import io.ggtrail.cli.output.CsvRows;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.table.Column;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two shapes of CSV that scan writes. */
public enum CsvLayouts implements CsvExport.Layout {
    /** A line for each change: where and when, then the rebuilt row. */
    ROWS {
        @Override
        public List<String> leadingColumns() {
            return List.of("seqno", "rba", "table", "op", "commit_ts", "csn", "xid");
        }

        @Override
        public String nullCell() {
            return RowText.NULL;
        }

        @Override
        public void render(ChangeView change, Csv csv, CsvRows rows, Times times, Omissions omissions) {
            csv.cell(change.seqno())
                    .cell(change.rba())
                    .text(change.table().name())
                    .cell(change.operation())
                    .cell(times.iso(change.time()));
            csv.text(change.csn()).text(change.xid());
            rows.endLineWithRow(change);
        }
    },

    /** A change table of Oracle's Change Data Capture. */
    CHANGE_TABLE {
        @Override
        public List<String> leadingColumns() {
            return List.of("OPERATION$", "CSCN$", "COMMIT_TIMESTAMP$", "RSID$", "SOURCE_COLMAP$");
        }

        @Override
        public @Nullable String nullCell() {
            return null;
        }

        @Override
        public void render(ChangeView change, Csv csv, CsvRows rows, Times times, Omissions omissions) {
            List<String> operations = switch (change.operation()) {
                case INSERT, UPSERT -> List.of("I");
                case DELETE -> List.of("D");
                case UPDATE -> List.of("UU", "UN");
                case TRUNCATE, DDL -> List.of();
            };
            if (operations.isEmpty()) {
                omissions.add(Omission.NOT_EXPORTED, change, "a change table cannot hold a truncate");
            }
            String columnMap = columnMap(change, rows.columnsOf(change.table()));
            String rowSequence = rowSequence(change);
            for (String operation : operations) {
                csv.cell(operation)
                        .text(change.csn())
                        .cell(times.iso(change.time()))
                        .cell(rowSequence)
                        .cell(columnMap);
                if (operation.equals("UU")) {
                    rows.endLineWithOldRow(change);
                } else {
                    rows.endLineWithRow(change);
                }
            }
        }
    };

    /** The position as one number, so that it ascends, and is the same in every window. */
    private static String rowSequence(ChangeView change) {
        return change.seqno() == 0
                ? Long.toString(change.rba())
                : Printable.appendPadded(new StringBuilder().append(change.seqno()), change.rba(), 10)
                        .toString();
    }

    private static String columnMap(ChangeView change, List<@Nullable Column> columns) {
        byte[] bits = new byte[columns.size() / 8 + 1];
        for (int bit = 1; bit <= columns.size(); bit++) {
            Column column = columns.get(bit - 1);
            if (column != null
                    && (change.operation() == Operation.UPDATE
                            ? change.changes(column)
                            : change.sourceOf(column) != null)) {
                bits[bit / 8] |= (byte) (1 << (bit % 8));
            }
        }
        return HexFormat.of().withUpperCase().formatHex(bits);
    }
}
