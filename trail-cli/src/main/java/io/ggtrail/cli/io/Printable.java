package io.ggtrail.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Text that a terminal shows and doesn't obey. */
public final class Printable {
    private Printable() {}

    /** Spells control characters, and those that reorder a line, as {@code \n}, {@code \x1B} and the like. */
    public static String of(String text) {
        int first = 0;
        while (first < text.length() && !isControl(text.charAt(first))) {
            first++;
        }
        if (first == text.length()) {
            return text;
        }
        StringBuilder safe = new StringBuilder().append(text, 0, first);
        for (int at = first; at < text.length(); at++) {
            char next = text.charAt(at);
            int common = "\n\r\t".indexOf(next);
            if (!isControl(next)) {
                safe.append(next);
            } else if (common >= 0) {
                safe.append('\\').append("nrt".charAt(common));
            } else {
                HexFormat hex = HexFormat.of().withUpperCase();
                safe.append(next <= 0xff ? "\\x" + hex.toHexDigits((byte) next) : "\\u" + hex.toHexDigits(next));
            }
        }
        return safe.toString();
    }

    /** The same in UTF-8. */
    public static byte[] bytes(String text) {
        return of(text).getBytes(UTF_8);
    }

    public static boolean isControl(int character) {
        return (character < ' ' || character > '~')
                && (Character.isISOControl(character)
                        || (character >= 0x2028 && character <= 0x202e)
                        || (character >= 0x2066 && character <= 0x2069));
    }

    /** The constructor that takes a charset costs twice as much, which shows in an export. */
    @SuppressWarnings("deprecation")
    public static String ascii(byte[] bytes, int offset, int length) {
        return new String(bytes, 0, offset, length);
    }

    public static String hex(byte[] bytes, int offset, int length) {
        return HexFormat.of().withUpperCase().formatHex(bytes, offset, offset + length);
    }

    /** Appends a number with leading zeros up to {@code width} digits, at a fraction of what a Formatter costs. */
    public static StringBuilder appendPadded(StringBuilder text, long number, int width) {
        long size = Math.abs(number);
        if (number < 0) {
            text.append('-');
        }
        for (long bound = 10, digits = 1; digits < width; digits++, bound *= 10) {
            if (size < bound) {
                text.append('0');
            }
        }
        return text.append(size);
    }

    /** A trail as a command that is printed should name it. */
    public static String inShell(List<Path> trail) {
        String name = trail.get(0).toString();
        return trail.size() > 1
                ? "TRAIL"
                : name.matches("[\\w./:\\\\-]+") ? name : "'" + name.replace("'", "'\\''") + "'";
    }

    /** Such as {@code 1 change} and {@code 2 changes}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
