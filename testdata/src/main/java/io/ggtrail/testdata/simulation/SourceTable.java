package io.ggtrail.testdata.simulation;

import io.ggtrail.format.table.ColumnDefinition;
import java.util.List;

/** The simulated tables: one with a key, one with a composite key, and one without. */
@SuppressWarnings("ImmutableEnumChecker")
public enum SourceTable {
    CUSTOMERS(
            "ID NUMBER(10) PRIMARY KEY, NAME VARCHAR2(100), EMAIL VARCHAR2(100), BALANCE NUMBER(10, 2)",
            number("ID").asKey(),
            text("NAME", 100),
            text("EMAIL", 100),
            ColumnDefinition.of("BALANCE", 134, 3, 8, 2)),
    LINES(
            "ORDER_ID NUMBER(10), LINE_NO NUMBER(10), ITEM VARCHAR2(100), SEEN TIMESTAMP(0), NOTES CLOB, PRIMARY KEY (ORDER_ID, LINE_NO)",
            number("ORDER_ID").asKey(),
            number("LINE_NO").asKey(),
            text("ITEM", 100),
            ColumnDefinition.of("SEEN", 192, 0, 19, 0),
            text("NOTES", 32_000)),
    VISITS(
            "GATE VARCHAR2(100), PLATE VARCHAR2(100), NOTES CLOB",
            text("GATE", 100).asKey(),
            text("PLATE", 100).asKey(),
            text("NOTES", 32_000));

    public static final String CONTAINER = "PDB1";
    static final String OWNER = "APP";

    final String ddl;
    final List<ColumnDefinition> definitions;

    /** All its columns, and those that the trail flags. */
    final List<String> columns;

    final List<String> flagged;

    SourceTable(String ddl, ColumnDefinition... definitions) {
        this.ddl = ddl;
        this.definitions = List.of(definitions);
        this.columns = this.definitions.stream().map(ColumnDefinition::name).toList();
        this.flagged = this.definitions.stream()
                .filter(column -> (column.flags() & ColumnDefinition.KEY) != 0)
                .map(ColumnDefinition::name)
                .toList();
    }

    private static ColumnDefinition number(String name) {
        return ColumnDefinition.of(name, 64, 2, 50, 0);
    }

    private static ColumnDefinition text(String name, int length) {
        return ColumnDefinition.of(name, 64, 0, length, 0);
    }

    public boolean hasKey() {
        return this != VISITS;
    }

    public String qualifiedName() {
        return OWNER + "." + name();
    }
}
