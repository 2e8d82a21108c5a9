package io.ggtrail.format.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for text in the decoded values of one table's changes, after ruling most of them out by their bytes. */
final class TextSearch {
    private final List<String> texts;

    /** Bytes of which a match must hold one; null where a value's text may not be in its bytes. */
    private final @Nullable List<byte[]> needles;

    TextSearch(List<String> texts, Table table) {
        this.texts = texts;
        this.needles = needles(texts, table);
    }

    private static @Nullable List<byte[]> needles(List<String> texts, Table table) {
        List<byte[]> needles = new ArrayList<>();
        for (String text : texts) {
            // Digits may come from a binary number, a date's blank from a colon, and A to F from hex.
            if (!text.matches("[ -~]+") || text.matches("[-+.:0-9A-F ]+|.*\\d \\d.*")) {
                return null;
            }
            needles.add(text.getBytes(US_ASCII));
        }
        return table.columns().stream().allMatch(column -> column.encoding().extendsAscii()) ? needles : null;
    }

    Verdict test(ChangeCursor change) {
        if (change.fault() != null) {
            return Verdict.UNKNOWN;
        }
        if (!change.operation().hasRow()) {
            return Verdict.of(holds(change.ddl()));
        }
        boolean inBytes = needles == null;
        for (int index = 0; needles != null && index < needles.size() && !inBytes; index++) {
            inBytes = change.dataContains(needles.get(index));
        }
        if (!change.definition().isDefined()) {
            return needles == null ? Verdict.UNKNOWN : Verdict.of(inBytes);
        }
        Verdict verdict = inBytes
                ? search(change.after(), change.table()).or(search(change.before(), change.table()))
                : Verdict.NO;
        return change.lobs() == null ? verdict : verdict.or(Verdict.UNKNOWN);
    }

    private Verdict search(@Nullable Image image, Table table) {
        Verdict verdict = Verdict.NO;
        for (Column column : table.columns()) {
            if (image != null && image.has(column) && !image.isNull(column)) {
                Value value = image.value(column);
                verdict = verdict.or(value.isKnown() ? Verdict.of(holds(value.text())) : Verdict.UNKNOWN);
            }
        }
        return verdict;
    }

    private boolean holds(@Nullable String value) {
        for (int index = 0; value != null && index < texts.size(); index++) {
            if (value.contains(texts.get(index))) {
                return true;
            }
        }
        return false;
    }
}
