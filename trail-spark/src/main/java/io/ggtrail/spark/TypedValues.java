package io.ggtrail.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Value;
import io.ggtrail.format.table.ValueVisitor;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A column's value as Spark holds one of some type. It never rounds: what doesn't fit is a {@link TrailException}. For one task. */
final class TypedValues implements ValueVisitor<RuntimeException> {
    private static final Set<DataType> PLAIN = Set.of(
            DataTypes.StringType,
            DataTypes.BinaryType,
            DataTypes.LongType,
            DataTypes.IntegerType,
            DataTypes.DoubleType,
            DataTypes.FloatType,
            DataTypes.DateType,
            DataTypes.TimestampType,
            DataTypes.TimestampNTZType);

    private DataType type = DataTypes.StringType;
    private @Nullable Object result;

    static DataType requireKnown(StructField field) {
        if (!PLAIN.contains(field.dataType()) && !(field.dataType() instanceof DecimalType)) {
            throw new TrailException("the column " + field.name() + " cannot be "
                    + field.dataType().simpleString()
                    + "; take string, binary, int, bigint, decimal, float, double, date, timestamp or timestamp_ntz");
        }
        return field.dataType();
    }

    @Nullable
    Object of(Image image, Column column, DataType wanted) {
        type = wanted;
        image.visit(column, this);
        return result;
    }

    @Override
    public void text(Column column, byte[] utf8, int offset, int length) {
        result = type instanceof StringType
                ? UTF8String.fromBytes(Arrays.copyOfRange(utf8, offset, offset + length))
                : parse(new String(utf8, offset, length, UTF_8));
    }

    @Override
    public void number(Column column, byte[] ascii, int offset, int length) {
        text(column, ascii, offset, length);
    }

    @Override
    public void time(Column column, byte[] ascii, int offset, int length) {
        text(column, ascii, offset, length);
    }

    @Override
    public void bytes(Column column, byte[] bytes, int offset, int length) {
        if (!(type instanceof BinaryType || type instanceof StringType)) {
            throw misfit("a binary value");
        }
        result = type instanceof BinaryType
                ? Arrays.copyOfRange(bytes, offset, offset + length)
                : UTF8String.fromString(HexFormat.of().withUpperCase().formatHex(bytes, offset, offset + length));
    }

    @Override
    public void nullValue(Column column) {
        result = null;
    }

    @Override
    public void missing(Column column, boolean possiblyLob) {
        result = null;
    }

    @Override
    public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) {
        throw new TrailException(reason);
    }

    private Object parse(String text) {
        try {
            return type instanceof NumericType ? number(text.strip()) : time(text);
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException | TrailException misfit) {
            throw misfit("'" + text + "'");
        }
    }

    private Object number(String text) {
        if (type instanceof DecimalType decimal) {
            BigDecimal number = new BigDecimal(text).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
            require(number.precision() <= decimal.precision());
            return Decimal.apply(number, decimal.precision(), decimal.scale());
        } else if (type instanceof LongType) {
            return new BigDecimal(text).longValueExact();
        } else if (type instanceof IntegerType) {
            return new BigDecimal(text).intValueExact();
        }
        Number nearest = type instanceof FloatType ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
        require(text.equals(nearest.toString())
                || new BigDecimal(text).compareTo(new BigDecimal(nearest.toString())) == 0);
        return nearest;
    }

    private Object time(String text) {
        Temporal time = new Value(Value.Status.PRESENT, Value.Type.TIME, text, null).time();
        LocalDateTime local = time instanceof LocalDate day ? day.atStartOfDay() : LocalDateTime.from(time);
        require(time instanceof OffsetDateTime == type instanceof TimestampType && !(type instanceof BinaryType));
        if (type instanceof DateType) {
            require(local.toLocalTime().equals(LocalTime.MIDNIGHT));
            return Math.toIntExact(local.toLocalDate().toEpochDay());
        }
        Instant instant = local.toInstant(time instanceof OffsetDateTime zoned ? zoned.getOffset() : ZoneOffset.UTC);
        require(instant.getNano() % 1000 == 0);
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }

    private TrailException misfit(String value) {
        return new TrailException(value + " does not fit " + type.simpleString());
    }
}
