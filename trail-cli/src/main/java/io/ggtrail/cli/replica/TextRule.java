package io.ggtrail.cli.replica;

import io.ggtrail.format.table.Column;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Text, and bytes as hex digits. Empty text is NULL, as it is in Oracle. */
record TextRule(Column source, TargetColumn target, ColumnPair.Reading reading) implements ValueRule {
    private static final Pattern HEX = Pattern.compile("(?:\\\\x|0x)?((?:\\p{XDigit}{2})*+)");

    @Override
    public boolean agree(String trail, String seen) throws Incomparable {
        if (Objects.equals(normal(trail), normal(seen))) {
            return true;
        } else if (reading != ColumnPair.Reading.DATABASE && seen.equals(withoutLeadingZeros(trail))) {
            throw new Incomparable("'" + seen + "' may be " + trail + " without the zeros that a spreadsheet drops");
        }
        return false;
    }

    /** What a spreadsheet makes of a code that is all digits. */
    static String withoutLeadingZeros(String code) {
        return code.startsWith("0") && StringUtils.isNumeric(code.strip())
                ? new BigDecimal(code.strip()).toPlainString()
                : code;
    }

    @Override
    public boolean equalsNull(@Nullable String value) {
        return value == null || (reading == ColumnPair.Reading.ALIGNED_EXPORT ? value.isBlank() : value.isEmpty());
    }

    @Override
    public String ofCell(String cell) throws Incomparable {
        if (source.kind() != Column.Kind.BINARY) {
            return cell;
        }
        Matcher hex = HEX.matcher(cell);
        if (!hex.matches()) {
            throw new Incomparable("'" + StringUtils.abbreviate(cell, 40) + "' is not bytes as hex digits");
        }
        return hex.group(1).toUpperCase(Locale.ROOT);
    }

    @Override
    public @Nullable String normal(String value) {
        if (!source.kind().isText()) {
            return StringUtils.defaultIfEmpty(value.strip().toUpperCase(Locale.ROOT), null);
        } else if (reading == ColumnPair.Reading.ALIGNED_EXPORT) {
            return StringUtils.stripToNull(value);
        }
        return isPadded() ? StringUtils.stripEnd(value, " ") : value.isEmpty() ? null : value;
    }

    private boolean isPadded() {
        return source.kind() == Column.Kind.PADDED_TEXT || target.type() == TargetColumn.Type.PADDED_TEXT;
    }

    /** A Replicat trims a CHAR that goes to a VARCHAR. */
    @Override
    public String written(String trail) {
        return isPadded() && !trail.isEmpty()
                ? StringUtils.defaultIfEmpty(StringUtils.stripEnd(trail, " "), " ")
                : trail;
    }

    @Override
    public @Nullable Object parameter(String trail, boolean trimmed) {
        if (source.kind() == Column.Kind.BINARY) {
            return ByteBuffer.wrap(HexFormat.of().parseHex(trail));
        } else if (trail.isEmpty()) {
            return trimmed ? null : trail;
        } else if (target.type() == TargetColumn.Type.PADDED_TEXT) {
            // Oracle compares a CHAR with a parameter blank for blank.
            return StringUtils.rightPad(written(trail), target.length());
        }
        return trimmed ? written(trail) : trail;
    }
}
