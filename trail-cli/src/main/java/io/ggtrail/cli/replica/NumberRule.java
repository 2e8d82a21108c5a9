package io.ggtrail.cli.replica;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.table.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Numbers, by their values. */
record NumberRule(
        Column source, TargetColumn target, @Nullable ExportColumn export) implements ValueRule {
    private static final Pattern GROUPED_BY_COMMAS = Pattern.compile("-?[1-9]\\d{0,2}([,'\\h]\\d{3})+(\\.\\d*)?");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("-?(\\d*|[1-9]\\d{0,2}([.'\\h]\\d{3})+)(,\\d+)?");

    /** Its one separator could group thousands or start the decimals. */
    private static final Pattern TWO_WAYS = Pattern.compile("-?[1-9]\\d{0,2}[.,]\\d{3}");

    /** SQL*Plus rounds a number to ten characters. */
    private static final int FEWEST_DIGITS_SHOWN = 9;

    private static final int DIGITS_OF_A_LONG = 18;

    @Override
    public boolean agree(String trail, String seen) throws Incomparable {
        if (export != null && export.hasDecimalComma() && readsInTwoWays(seen)) {
            throw twoWays(seen);
        } else if (normal(trail).equals(normal(seen))) {
            return true;
        } else if (isSpecial(trail) || isSpecial(seen)) {
            return false;
        }
        BigDecimal wanted = new BigDecimal(normal(trail));
        BigDecimal held = new BigDecimal(seen.strip());
        Integer decimals = target.decimals();
        if (decimals != null && roundsTo(wanted, decimals, held)) {
            throw new Incomparable("the target keeps " + decimals + " decimals, and the trail has " + trail);
        } else if (export == null) {
            return false;
        } else if (((held.scale() > 0 || held.precision() >= FEWEST_DIGITS_SHOWN)
                        && roundsTo(wanted, held.scale(), held))
                || (seen.indexOf('e') > 0 && wanted.floatValue() == held.floatValue())) {
            throw new Incomparable("'" + seen + "' may be " + trail + " as the export rounded it");
        } else if (readsInTwoWays(seen) && held.movePointRight(3).compareTo(wanted) == 0) {
            throw twoWays(seen);
        }
        return false;
    }

    private static boolean roundsTo(BigDecimal number, int decimals, BigDecimal rounded) {
        return number.setScale(decimals, RoundingMode.HALF_UP).compareTo(rounded) == 0
                || number.setScale(decimals, RoundingMode.DOWN).compareTo(rounded) == 0;
    }

    private static boolean isSpecial(String number) {
        return number.endsWith("NaN") || number.endsWith("Infinity");
    }

    static boolean readsInTwoWays(String cell) {
        return TWO_WAYS.matcher(cell).matches();
    }

    static Incomparable twoWays(String cell) {
        return new Incomparable("'" + cell + "' reads in two ways; export numbers as 1234.5");
    }

    @Override
    public String ofCell(String cell) throws Incomparable {
        boolean whole = source.kind().isBinaryInteger() && source.definition().scale() == 0;
        if ((whole || cell.indexOf(',') >= 0) && readsInTwoWays(cell)) {
            if (!whole || cell.endsWith("000")) {
                throw twoWays(cell);
            }
            return cell.replaceAll("[.,]", "");
        } else if (source.canonical(cell) != null || isSpecial(cell)) {
            return cell;
        } else if (GROUPED_BY_COMMAS.matcher(cell).matches()) {
            return cell.replaceAll("[,'\\h]", "");
        } else if (DECIMAL_COMMA.matcher(cell).matches()) {
            return normal(cell.replaceAll("[.'\\h]", "").replace(',', '.'));
        }
        throw notANumber(cell);
    }

    @Override
    public String normal(String value) throws Incomparable {
        String number = isSpecial(value) ? value : source.canonical(value);
        if (number == null) {
            throw notANumber(value);
        } else if (isSpecial(number) || !(target.type().isFloat() || source.kind() == Column.Kind.FLOAT)) {
            return number;
        }
        // The shortest spelling of the narrower side's float.
        boolean single = target.type() == TargetColumn.Type.FLOAT
                || (source.kind() == Column.Kind.FLOAT && source.width() == Float.BYTES);
        String rounded = single
                ? Float.valueOf(number).toString()
                : Double.valueOf(number).toString();
        return requireNonNullElse(source.canonical(rounded), rounded);
    }

    private static Incomparable notANumber(String text) {
        return new Incomparable("'" + StringUtils.abbreviate(text, 40) + "' is not a number such as 1234.5");
    }

    /** PostgreSQL reads no point in an integer. */
    @Override
    public String written(String trail) throws Incomparable {
        return Objects.equals(target.decimals(), 0) ? normal(trail) : trail.strip();
    }

    @Override
    public boolean isKeptWhole(String trail) throws Incomparable {
        String number = normal(trail);
        Integer decimals = target.decimals();
        return !isSpecial(number)
                && !target.type().isFloat()
                && (decimals == null
                        || (decimals >= 0 && number.indexOf('.') < 0)
                        || new BigDecimal(number).stripTrailingZeros().scale() <= decimals);
    }

    /** PostgreSQL uses no index on an integer for a decimal parameter. */
    @Override
    public List<Object> parameters(String trail) throws Incomparable {
        String number = normal(trail);
        return number.indexOf('.') < 0 && number.length() <= DIGITS_OF_A_LONG
                ? List.of(Long.valueOf(number))
                : List.of(new BigDecimal(number));
    }
}
