package io.ggtrail.cli.input;

import org.jspecify.annotations.Nullable;

/** What spreadsheets do to long numbers. */
public final class Spreadsheets {
    private Spreadsheets() {}

    /** Why the value cannot be used, if it is a number whose digits were dropped, such as {@code 7.82E+09}. */
    public static @Nullable String whyRuined(String value) {
        return value.indexOf('+') > 0 && value.strip().matches("-?\\d([.,]\\d+)?[Ee]\\+\\d+")
                ? "'" + value
                        + "' is a number that lost its digits in a spreadsheet or a narrow column; export it again as text"
                : null;
    }
}
