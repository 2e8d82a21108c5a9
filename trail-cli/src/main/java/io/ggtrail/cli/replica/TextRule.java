package io.ggtrail.cli.replica;

import io.ggtrail.format.table.Column;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Text, and bytes as hex digits. Empty text is NULL, as it is in Oracle. */
record TextRule(
        Column source, TargetColumn target, @Nullable ExportColumn export) implements ValueRule {
    private static final Pattern HEX = Pattern.compile("(?:\\\\x|0x)?((?:\\p{XDigit}{2})*+)");

    private static final Pattern ESCAPES_AND_LAYOUT =
            Pattern.compile("\\\\[bfnrtv]|\\\\x\\p{XDigit}{2}|[\\\\\"\\s\\p{Cntrl}]");
    private static final Pattern ESCAPED = Pattern.compile("[\\\\\"\\p{Cntrl}]");

    @Override
    public boolean agree(String trail, String seen) throws Incomparable {
        if (Objects.equals(normal(trail), normal(seen))) {
            return export == null
                    || export.aligned
                    || export.mayBePadded()
                    || isPadded()
                    || !source.kind().isText()
                    || trail.equals(seen);
        } else if (export == null) {
            return false;
        } else if (seen.equals(withoutLeadingZeros(trail))) {
            throw new Incomparable("'" + seen + "' may be " + trail + " without the zeros that a spreadsheet drops");
        } else if (ESCAPED.matcher(trail).find() && bare(trail).equals(bare(seen))) {
            throw new Incomparable(
                    "'" + StringUtils.abbreviate(seen, 40)
                            + "' differs from the trail's text only in line ends, tabs, quotes or backslashes, which the export may have changed; export CSV");
        }
        return false;
    }

    private static String bare(String text) {
        return ESCAPES_AND_LAYOUT.matcher(text.replace("\\\\", "\\")).replaceAll("");
    }

    /** What a spreadsheet makes of a code that is all digits. */
    static String withoutLeadingZeros(String code) {
        return code.startsWith("0") && StringUtils.isNumeric(code.strip())
                ? new BigDecimal(code.strip()).toPlainString()
                : code;
    }

    @Override
    public boolean equalsNull(@Nullable String value) {
        return value == null || (isAligned() ? value.isBlank() : value.isEmpty());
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
        } else if (equalsNull(value)) {
            return null;
        }
        // An export doesn't tell whether its key is a CHAR.
        return isAligned() ? value.strip() : (export != null || isPadded()) ? StringUtils.stripEnd(value, " ") : value;
    }

    private boolean isAligned() {
        return export != null && export.aligned;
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
    public List<Object> parameters(String trail) {
        if (source.kind() == Column.Kind.BINARY) {
            return List.of(ByteBuffer.wrap(HexFormat.of().parseHex(trail)));
        } else if (target.type() == TargetColumn.Type.PADDED_TEXT) {
            // Oracle compares a CHAR with a parameter blank for blank.
            return List.of(StringUtils.rightPad(written(trail), target.length()));
        }
        return written(trail).equals(trail) ? List.of(trail) : List.of(trail, written(trail));
    }
}
