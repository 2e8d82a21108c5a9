package io.ggtrail.spark;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Csn;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.Keys;
import io.ggtrail.format.scan.Selection;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A filter that the library can test, mostly without decoding. It may let more through than the filter does, which Spark
 * then tests itself.
 *
 * @param field what it tests; null for a column of the table
 * @param column that column's name
 * @param operator {@code =} for any of the values, or an order
 */
record Narrowing(@Nullable ChangeField field, String column, String operator, List<String> values)
        implements Serializable {
    private static final Set<String> ORDERS = Set.of("<", "<=", ">", ">=");

    /** Null if it is no such filter. */
    static @Nullable Narrowing of(Predicate filter, Source source) {
        Expression[] parts = filter.children();
        boolean equal = filter.name().equals("=") || filter.name().equals("IN");
        if (!equal && !ORDERS.contains(filter.name())) {
            return null;
        }
        // A number that is kept as text is compared as one through a cast. A cast to a float would make others equal
        // too.
        boolean asNumber = parts[0] instanceof Cast cast
                && (cast.dataType() instanceof LongType
                        || cast.dataType() instanceof IntegerType
                        || (cast.dataType() instanceof DecimalType decimal && decimal.scale() == 0));
        List<String> values =
                Arrays.stream(parts, 1, parts.length).map(Narrowing::text).toList();
        if (!((asNumber ? ((Cast) parts[0]).expression() : parts[0]) instanceof NamedReference reference)
                || reference.fieldNames().length != 1
                || values.contains(null)) {
            return null;
        }
        String name = reference.fieldNames()[0];
        ChangeField field = ChangeField.named(name, source);
        boolean fits = field == null
                ? equal
                        && parts[1] instanceof Literal<?> literal
                        && !(literal.dataType() instanceof TimestampType)
                        && !(asNumber && ((Cast) parts[0]).dataType() instanceof DecimalType)
                : switch (field) {
                    case TABLE, XID -> equal && !asNumber;
                    case OP ->
                        equal
                                && values.stream()
                                        .allMatch(value -> Arrays.stream(Operation.values())
                                                .anyMatch(each -> each.name().equals(value)));
                    case COMMIT_TS -> !asNumber && values.size() == 1;
                    case CSN -> (equal || asNumber) && values.stream().allMatch(value -> Csn.number(value) > 1);
                    default -> false;
                };
        return fits ? new Narrowing(field, name, equal ? "=" : filter.name(), values) : null;
    }

    private static @Nullable String text(Expression expression) {
        if (!(expression instanceof Literal<?> literal) || literal.value() == null) {
            return null;
        } else if (literal.value() instanceof Decimal number) {
            return number.toJavaBigDecimal().toPlainString();
        } else if (literal.dataType() instanceof TimestampType) {
            return Instant.EPOCH.plus((Long) literal.value(), ChronoUnit.MICROS).toString();
        }
        return literal.dataType() instanceof StringType
                        || literal.dataType() instanceof LongType
                        || literal.dataType() instanceof IntegerType
                ? literal.value().toString()
                : null;
    }

    /** All of them. Repeats of one criterion are alternatives in a selection, which only lets more through. */
    static Selection selection(List<Narrowing> narrowings, Source source) {
        Selection selection = new Selection();
        narrowings.stream()
                .filter(each -> each.field != null)
                .forEach(each -> each.values.forEach(value -> each.narrow(selection, value)));
        List<Key> keys = source.keys().stream().map(Key::parseTyped).toList();
        TableColumns table = source.table();
        if (table != null) {
            selection.table(table.name());
            keys = !keys.isEmpty()
                    ? keys
                    : narrowings.stream()
                            .filter(each -> each.field == null)
                            .min(comparing(each -> !table.key().contains(each.column)))
                            .map(each -> each.values.stream()
                                    .map(value -> new Key(List.of('"' + each.column + '"'), List.of(value), null))
                                    .toList())
                            .orElse(keys);
        }
        return keys.isEmpty() ? selection : selection.keys(new Keys(keys));
    }

    private void narrow(Selection selection, String value) {
        switch (requireNonNull(field)) {
            case TABLE -> selection.table(value);
            case XID -> selection.xid(value);
            case OP -> selection.operation(Operation.valueOf(value));
            case COMMIT_TS -> {
                if (!operator.startsWith("<")) {
                    selection.since(Instant.parse(value));
                }
                if (!operator.startsWith(">")) {
                    selection.until(Instant.parse(value));
                }
            }
            default -> {
                if (operator.equals("=")) {
                    selection.csn(value);
                } else if (operator.startsWith("<")) {
                    selection.toCsn(value);
                } else {
                    selection.afterCsn(Long.toString(Csn.number(value) - 1));
                }
            }
        }
    }

    @Override
    public String toString() {
        return column
                + (values.size() == 1
                        ? " " + operator + " " + values.get(0)
                        : values.size() <= 5 ? " IN " + values : " IN " + values.size() + " values");
    }
}
