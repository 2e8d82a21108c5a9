package io.ggtrail.format.table;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one trail: the user's say on how to read them, and the definitions met so far, each built once however
 * many files repeat it. Threads may share it.
 */
public final class Tables {
    /** The most columns that the distinct definitions of one file may have between them. */
    public static final int MAX_TOTAL_COLUMNS = 250_000;

    /**
     * What the reason for an unread value ends in, so that a program can name its own way to each setting.
     *
     * @param definitions where a table has no definition
     * @param charset where text does not decode
     * @param trust where damage may hide a newer definition
     */
    public record Remedies(String definitions, String charset, String trust) {
        public static final Remedies NONE = new Remedies("", "", "");
    }

    private final @Nullable DefinitionsFile definitionsFile;
    private final Remedies remedies;
    private final @Nullable Charset charset;
    private final boolean trustedAcrossDamage;
    private final Map<String, Table> built = new HashMap<>();
    private final Map<String, Set<String>> columnNames = new TreeMap<>();
    private int builtColumns;

    public Tables() {
        this(null, null, false, Remedies.NONE);
    }

    /**
     * Sets how tables are read.
     *
     * @param definitionsFile columns for records that only name their table
     * @param charset the set of all text that is not national, whatever the trail says
     * @param trustedAcrossDamage whether to keep using a definition behind damage that could hide a newer one
     * @param remedies how messages name these settings
     */
    public Tables(
            @Nullable DefinitionsFile definitionsFile,
            @Nullable Charset charset,
            boolean trustedAcrossDamage,
            Remedies remedies) {
        this.remedies = remedies;
        this.definitionsFile = definitionsFile;
        this.charset = charset;
        this.trustedAcrossDamage = trustedAcrossDamage;
    }

    /** Text that differs whenever the user's say does. */
    public String settings() {
        return charset + " " + trustedAcrossDamage
                + (definitionsFile == null
                        ? ""
                        : " " + definitionsFile.encodings() + new TreeMap<>(definitionsFile.tables()));
    }

    public Remedies remedies() {
        return remedies;
    }

    public boolean areTrustedAcrossDamage() {
        return trustedAcrossDamage;
    }

    /**
     * The table for a definition.
     *
     * @param identity text that differs whenever {@code columns} would
     * @param columns called only for a definition that is new
     */
    public synchronized Table define(
            String name,
            String identity,
            Supplier<List<ColumnDefinition>> columns,
            Encodings encodings,
            boolean little) {
        String key = name + '\0' + encodings.ordinary() + ' ' + encodings.national() + little + identity;
        Table table = built.get(key);
        if (table == null) {
            List<Column> resolved = new ArrayList<>();
            for (ColumnDefinition column : columns.get()) {
                resolved.add(new Column(resolved.size(), column, encodings, charset, remedies, little));
            }
            table = new Table(name, resolved, null);
            builtColumns += resolved.size() + 1;
            if (builtColumns > MAX_TOTAL_COLUMNS) {
                built.clear();
                builtColumns = 0;
            }
            built.put(key, table);
            remember(table);
        }
        return table;
    }

    /** The table that a record names, from the definitions file. */
    public Table named(String name, Encodings encodings, boolean little) {
        DefinitionsFile file = definitionsFile;
        List<ColumnDefinition> columns = file == null ? null : file.columnsOf(name);
        if (file != null && columns != null) {
            return define(name, "", () -> columns, encodings.or(file.encodings()), little);
        }
        return remember(Table.undefined(
                name,
                file == null
                        ? "this trail holds no definition of " + name + remedies.definitions()
                        : "the DEFGEN file has no definition of " + name));
    }

    /** What a DDL statement changes, which need not be a table with rows in the trail. */
    public Table ddlObject(String name) {
        return remember(Table.undefined(name, Table.NO_ROW));
    }

    /** The set of a database's names and DDL. */
    public Encoding encoding(Encodings encodings) {
        return charset != null ? Encoding.of(charset) : Encodings.encoding(encodings.ordinary(), false, false);
    }

    /** Notes that the trail has this table, for {@link #columnNames}. */
    public synchronized Table remember(Table table) {
        // A copy, since callers of columnNames may be reading the old set.
        Set<String> names = new LinkedHashSet<>(columnNames.getOrDefault(table.name(), Set.of()));
        for (Column column : table.columns()) {
            names.add(column.name());
        }
        columnNames.put(table.name(), Collections.unmodifiableSet(names));
        return table;
    }

    /** Each table in the definitions file or met so far, with every name that its columns have had. */
    public synchronized Map<String, Set<String>> columnNames() {
        Map<String, Set<String>> names = new TreeMap<>();
        if (definitionsFile != null) {
            definitionsFile
                    .tables()
                    .forEach((table, columns) -> names.put(
                            table, columns.stream().map(ColumnDefinition::name).collect(Collectors.toSet())));
        }
        names.putAll(columnNames);
        return names;
    }
}
