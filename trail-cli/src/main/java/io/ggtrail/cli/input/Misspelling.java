package io.ggtrail.cli.input;

import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Tells a slip for a column's name from a value that merely resembles one, as JANE does NAME. */
public final class Misspelling {
    private static final int LETTERS_FOR_ONE_SLIP = 3;
    private static final int LETTERS_FOR_TWO_SLIPS = 7;

    private Misspelling() {}

    public static boolean of(String column, String word) {
        String name = letters(column);
        String typed = letters(word);
        int allowed = name.length() >= LETTERS_FOR_TWO_SLIPS ? 2 : name.length() >= LETTERS_FOR_ONE_SLIP ? 1 : 0;
        return !typed.isEmpty()
                && (new LevenshteinDistance(allowed).apply(name, typed) >= 0
                        || typed.equals(name + "S")
                        || hasTwoSwapped(name, typed));
    }

    private static boolean hasTwoSwapped(String name, String typed) {
        int at = Arrays.mismatch(name.toCharArray(), typed.toCharArray());
        return at >= 0
                && at + 1 < name.length()
                && typed.equals(name.substring(0, at) + name.charAt(at + 1) + name.charAt(at) + name.substring(at + 2));
    }

    private static String letters(String text) {
        return text.replaceAll("[^\\p{L}\\d]", "").toUpperCase(Locale.ROOT);
    }
}
