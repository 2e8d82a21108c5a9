package io.ggtrail.spark;

import io.ggtrail.format.Position;
import io.ggtrail.format.Problem;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.record.TransactionState;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes Spark's rows of changes, with only the columns that a query uses. For one task. */
final class ChangeRows {
    private static final long EPOCH = TrailTime.of(Instant.EPOCH);

    /**
     * How one definition fills a row.
     *
     * @param table its name
     * @param names its columns' names
     * @param byField for each field of the row, its column; null if it describes the change, or the definition lacks it
     * @param absent the names of the table's columns that only other definitions have
     */
    private record Layout(
            UTF8String table, List<UTF8String> names, List<@Nullable Column> byField, List<UTF8String> absent) {}

    private final Source source;
    private final StructField[] columns;
    private final @Nullable ChangeField[] fields;
    private final Map<Table, Layout> layouts = new WeakHashMap<>();
    private final TypedValues values = new TypedValues();
    private @Nullable String problem;

    /** The places in {@link #columns} of those that the query uses. */
    private final int[] used;

    /** The columns of the current row whose values were lost to a problem. */
    private final List<UTF8String> lost = new ArrayList<>();

    /** Where problems are reported, every column is read, or a query for them would miss those of the others. */
    ChangeRows(Source source, StructType all, StructType wanted) {
        boolean reportsAll = source.reportsProblems()
                && Arrays.stream(wanted.fieldNames())
                        .map(name -> ChangeField.named(name, source))
                        .anyMatch(field -> field == ChangeField.PROBLEM || field == ChangeField.MISSING);
        StructType schema = reportsAll ? all : wanted;
        this.source = source;
        this.used =
                Arrays.stream(wanted.fieldNames()).mapToInt(schema::fieldIndex).toArray();
        this.columns = schema.fields();
        this.fields = new ChangeField[columns.length];
        Arrays.setAll(fields, index -> ChangeField.named(columns[index].name(), source));
    }

    boolean haveNoColumn() {
        return used.length == 0;
    }

    private InternalRow projected(@Nullable Object[] row) {
        @Nullable Object[] cells = new Object[used.length];
        Arrays.setAll(cells, index -> row[used[index]]);
        return new GenericInternalRow(cells);
    }

    InternalRow of(Problem damage) {
        @Nullable Object[] row = new Object[columns.length];
        for (int index = 0; index < row.length; index++) {
            row[index] = fields[index] == ChangeField.SEQNO
                    ? Long.valueOf(damage.from().seqno())
                    : fields[index] == ChangeField.RBA
                            ? Long.valueOf(damage.from().rba())
                            : null;
        }
        return withProblem(row, damage.from(), damage.message());
    }

    /** {@code doubt} is a problem that is known already. */
    InternalRow of(ChangeCursor change, @Nullable String doubt) {
        problem = doubt;
        lost.clear();
        if (source.table() != null && change.state() != TransactionState.COMMITTED) {
            problem = "the trail doesn't show whether its transaction committed";
        } else if (change.operation().hasRow() && !change.definition().isDefined()) {
            problem = change.definition().whyUndefined();
        }
        @Nullable Object[] row = new Object[columns.length];
        Layout layout = layouts.computeIfAbsent(change.definition(), this::layoutOf);
        for (int index = 0; index < row.length; index++) {
            ChangeField field = fields[index];
            Column column = layout.byField.get(index);
            row[index] = field != null
                    ? field(field, change, layout)
                    : column == null
                            ? null
                            : value(readable(change).sourceOf(column), column, columns[index].dataType());
        }
        return problem == null
                ? projected(row)
                : withProblem(
                        row,
                        change.position(),
                        "the change to " + change.definition() + " in file " + change.seqno() + " at RBA "
                                + change.rba() + ": " + problem);
    }

    private InternalRow withProblem(@Nullable Object[] row, Position position, String message) {
        if (!source.reportsProblems()) {
            throw new TrailException(
                    TrailException.Kind.DAMAGE,
                    position,
                    message.replaceFirst("\\.$", "")
                            + ". The option mode=permissive reads on, and gives each problem a row");
        }
        int index = Arrays.asList(fields).indexOf(ChangeField.PROBLEM);
        if (index >= 0) {
            row[index] = UTF8String.fromString(message);
        }
        return projected(row);
    }

    private Layout layoutOf(Table table) {
        TableColumns all = source.table();
        return new Layout(
                UTF8String.fromString(table.name()),
                table.columns().stream()
                        .map(column -> UTF8String.fromString(column.name()))
                        .toList(),
                IntStream.range(0, columns.length)
                        .<@Nullable Column>mapToObj(
                                index -> fields[index] != null ? null : table.column('"' + columns[index].name() + '"'))
                        .toList(),
                all == null
                        ? List.of()
                        : all.types().keySet().stream()
                                .filter(name -> table.column('"' + name + '"') == null)
                                .map(UTF8String::fromString)
                                .toList());
    }

    private @Nullable Object field(ChangeField field, ChangeCursor change, Layout layout) {
        List<Column> all = change.definition().columns();
        return switch (field) {
            case SEQNO -> change.seqno();
            case RBA -> change.rba();
            case TABLE -> layout.table;
            case OP -> UTF8String.fromString(change.operation().name());
            case COMMIT_TS -> change.time() - EPOCH;
            case CSN -> UTF8String.fromString(change.csn());
            case XID -> UTF8String.fromString(change.xid());
            case STATE -> UTF8String.fromString(change.state().toString());
            case KEY -> hasImage(change) ? map(change.definition().keyColumns(), change::sourceOf, layout) : null;
            case BEFORE -> image(change, readable(change).before(), layout);
            case AFTER -> image(change, readable(change).after(), layout);
            case ROW -> hasImage(change) ? map(all, change::sourceOf, layout) : null;
            case MISSING ->
                change.operation().hasRow() && !change.definition().isDefined() ? null : missing(change, layout);
            case PROBLEM -> null;
        };
    }

    private ChangeCursor readable(ChangeCursor change) {
        Fault fault = change.fault();
        problem = fault != null ? fault.reason() : problem;
        return change;
    }

    private boolean hasImage(ChangeCursor change) {
        return change.definition().isDefined() && (readable(change).before() != null || change.after() != null);
    }

    private Object missing(ChangeCursor change, Layout layout) {
        List<Column> missing = readable(change).operation() == Operation.TRUNCATE && source.table() != null
                ? change.definition().columns()
                : change.missing();
        List<UTF8String> names = new ArrayList<>(layout.absent);
        missing.forEach(column -> names.add(layout.names.get(column.index())));
        lost.stream().distinct().forEach(names::add);
        return new GenericArrayData(names.toArray());
    }

    private @Nullable Object image(ChangeCursor change, @Nullable Image image, Layout layout) {
        return image == null || !change.definition().isDefined()
                ? null
                : map(
                        change.definition().columns(),
                        column ->
                                image.has(column) && !(image.isNull(column) && change.mayBeLob(column)) ? image : null,
                        layout);
    }

    private Object map(List<Column> listed, Function<Column, @Nullable Image> sources, Layout layout) {
        List<Object> keys = new ArrayList<>(listed.size());
        List<@Nullable Object> texts = new ArrayList<>(listed.size());
        for (Column column : listed) {
            Image image = sources.apply(column);
            if (image != null) {
                keys.add(layout.names.get(column.index()));
                texts.add(value(image, column, DataTypes.StringType));
            }
        }
        return new ArrayBasedMapData(new GenericArrayData(keys.toArray()), new GenericArrayData(texts.toArray()));
    }

    private @Nullable Object value(@Nullable Image image, Column column, DataType type) {
        try {
            return image == null ? null : values.of(image, column, type);
        } catch (TrailException misfit) {
            problem = column + ": " + misfit.getMessage();
            lost.add(UTF8String.fromString(column.name()));
            return null;
        }
    }
}
