package io.ggtrail.format.table;

import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The one spelling of each value, so that values compare by type and not as they were typed or stored. */
final class Canonical {
    /** Far past any database's numbers; spelling out 1E999999999 would fill the heap. */
    private static final int LARGEST_EXPONENT = 400;

    private Canonical() {}

    static @Nullable String of(Column.Kind kind, String text) {
        return switch (kind) {
            case TEXT -> text;
            case PADDED_TEXT -> withoutPadding(text);
            case NUMBER_AS_TEXT, SIGNED_INTEGER, UNSIGNED_INTEGER, FLOAT -> number(text.strip());
            case DATE_TIME -> Dates.canonical(text.strip());
            case BINARY, GUID, UNKNOWN -> text.strip().toUpperCase(Locale.ROOT);
        };
    }

    private static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    static @Nullable String number(String text) {
        if (isPlainInteger(text)) {
            return text;
        }
        if (text.length() > LARGEST_EXPONENT || !hasOnlyCharactersOfNumbers(text)) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(text);
            return Math.abs((long) number.scale()) > LARGEST_EXPONENT
                    ? null
                    : number.stripTrailingZeros().toPlainString();
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    /** Every row's key may come here, and an exception for each would cost more than the rest of the scan. */
    private static boolean hasOnlyCharactersOfNumbers(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (!Character.isDigit(text.charAt(at)) && "+-.eE".indexOf(text.charAt(at)) < 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPlainInteger(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < (at == 0 ? '1' : '0') || text.charAt(at) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
