package io.ggtrail.cli.exceptions;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Words with {@code {slots}}, which are found in any letter case and however a terminal or a mail program wrapped them. A
 * line may end anywhere in the words. In a slot it may end only at a {@link #FOLD}.
 */
final class Phrase {

    /** Stands for the end of a line that is as long as any, and so may have been cut in the middle of a word. */
    static final char FOLD = '\r';

    private static final String BREAK = "[\\r\\n]?";
    private static final String DIGIT = "(?:\\r?\\d)";
    private static final String NUMBER =
            "\\d" + DIGIT + "{0,2}(?:\\r?," + DIGIT + "{3})+(?!\\d)|\\d" + DIGIT + "{0,17}";
    private static final String LETTER = "[\\w$#\\P{ASCII}]";
    private static final String WORD = LETTER + "(?:\\r?" + LETTER + "){0,127}";
    private static final String PART = "(?:\"[^\"]{1,140}\"|\\[[^\\]]{1,140}\\]|`[^`]{1,140}`|" + WORD + ")";
    private static final String NAME = PART + "(?:\\r?\\.\\r?" + PART + "){1,2}";
    private static final String TEXT = "[\\s\\S]{0,600}?";

    /** What a phrase can leave open, and the field that gets it. */
    enum Slot {
        SEQNO(NUMBER, null),
        RBA(NUMBER, null),
        /** A path, up to the end of its sequence number. A date may follow it. */
        FILE(TEXT + "(?:" + DIGIT + "{9}|" + DIGIT + "{6})(?!\\r?[/\\\\]|\\d|\\r\\d(?!\\d{3}-))", null),
        ERROR("\\d" + DIGIT + "{0,8}", Field.ERROR),
        ORA("\\d" + DIGIT + "{0,4}", null),
        TABLE(NAME, Field.TABLE),
        TARGET(NAME, Field.TARGET),
        OP("[a-z\\s]{6,30}?", Field.OP),
        COLUMN(PART, Field.BAD_COLUMN),
        KEY(PART, Field.MISSING_KEY),
        LENGTH(NUMBER, Field.BAD_LENGTH),
        INDEX(NUMBER, Field.BAD_INDEX),
        ALLOWED(NUMBER, Field.ALLOWED),
        CONSTRAINT(NAME, Field.CONSTRAINT),
        NAMES("[^)]{1,2000}", null),
        VALUES("[\\s\\S]{0,4000}?", null),
        NAME_OF(WORD, null),
        STATE(WORD, null),
        STATUS(
                Stream.of("ABENDED", "RUNNING", "STARTING", "STOPPED")
                        .map(Phrase::wrappable)
                        .collect(joining("|")),
                null),
        COUNT(NUMBER, null),
        ANY(TEXT, null),
        /** Quotes, brackets, a sign or the hint of a statement, if there are any. */
        GAP("(?:/\\r?\\*" + TEXT + "\\*\\r?/)?[-\\s'(\\[:=]{0,4}?", null),
        /** The end of a message, or of its line before the next error. */
        END("(?=\\s*\\z|\\s+O" + BREAK + "R" + BREAK + "A|\\s*\\n)", null);

        private final String regex;
        final @Nullable Field field;

        Slot(String regex, @Nullable Field field) {
            this.regex = regex;
            this.field = field;
        }

        private String group() {
            return name().replace("_", "");
        }
    }

    private final Pattern pattern;
    private final List<Slot> slots = new ArrayList<>();

    /** Its longest run of words, squeezed. Text without that needs no regular expression. */
    private String clue = "";

    Phrase(String template) {
        StringBuilder regex = new StringBuilder();
        String[] pieces = template.split("[{}]", -1);
        for (int index = 0; index < pieces.length; index++) {
            if (index % 2 == 0) {
                regex.append(wrappable(pieces[index]));
                for (String words : pieces[index].split(",", -1)) {
                    clue = squeeze(words).length() > clue.length() ? squeeze(words) : clue;
                }
                continue;
            }
            Slot slot = Slot.valueOf(pieces[index].toUpperCase(Locale.ROOT));
            regex.append(slots.contains(slot) ? "(?:" : "(?<" + slot.group() + ">")
                    .append(slot.regex)
                    .append(')')
                    .append(BREAK);
            slots.add(slot);
        }
        this.pattern = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE);
    }

    /** A regular expression for these words. Releases differ in their commas. */
    static String wrappable(String words) {
        return words.chars()
                .mapToObj(next -> next == ' '
                        ? "\\s++"
                        : Pattern.quote(Character.toString(next)) + (next == ',' ? "?" : "") + BREAK)
                .collect(joining());
    }

    /** In lower case, and without blanks and line ends. */
    static String squeeze(String text) {
        StringBuilder squeezed = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) > ' ') {
                squeezed.append(Character.toLowerCase(text.charAt(at)));
            }
        }
        return squeezed.toString();
    }

    /** The text on one line. */
    static String unwrap(String text) {
        return text.replace(String.valueOf(FOLD), "").replace('\n', ' ');
    }

    /** What fills its slots where it first occurs; null if it doesn't. */
    @Nullable
    Map<Slot, String> find(String text, String squeezed) {
        Matcher found = squeezed.contains(clue) ? pattern.matcher(text) : null;
        if (found == null || !found.find()) {
            return null;
        }
        Map<Slot, String> values = new EnumMap<>(Slot.class);
        for (Slot slot : slots) {
            String value = unwrap(found.group(slot.group()));
            values.put(slot, slot.regex.equals(NUMBER) ? value.replace(",", "") : value);
        }
        return values;
    }
}
