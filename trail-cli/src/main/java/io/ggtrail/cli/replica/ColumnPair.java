package io.ggtrail.cli.replica;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of the source and the target's of that name. Values are text, and null is NULL. */
public final class ColumnPair {
    private final Column source;
    private final TargetColumn target;
    private final @Nullable ExportColumn export;
    private final ValueRule rule;

    /** {@code export} is null for a database. {@code zone} is that of times which name none, if the user gave one. */
    ColumnPair(Column source, TargetColumn target, @Nullable ExportColumn export, @Nullable ZoneId zone) {
        this.source = source;
        this.target = target;
        this.export = export;
        this.rule = source.kind().isNumeric()
                ? new NumberRule(source, target, export)
                : source.kind() == Column.Kind.DATE_TIME
                        ? new TimeRule(target, export, zone)
                        : new TextRule(source, target, export);
    }

    ExportColumn export() {
        return requireNonNull(export);
    }

    public Column source() {
        return source;
    }

    public TargetColumn target() {
        return target;
    }

    /** Null if their values can be compared. */
    public @Nullable String whyIncomparable() {
        if (target.type().fits(source.kind())) {
            return null;
        } else if (source.kind() == Column.Kind.UNKNOWN) {
            return "its type in the trail is not known";
        }
        return "it holds " + contents() + ", and there is no rule to compare that with the target's type "
                + target.typeName();
    }

    private String contents() {
        return source.kind().isNumeric()
                ? "numbers"
                : source.kind() == Column.Kind.DATE_TIME
                        ? "dates"
                        : source.kind() == Column.Kind.BINARY ? "bytes" : "text";
    }

    /** Whether what the target holds is the trail's value. */
    public boolean agree(@Nullable String trail, @Nullable String held) throws Incomparable {
        if (Objects.equals(trail, held) && (export == null || !export.hasDecimalComma())) {
            return true;
        }
        String seen = seen(held);
        if (trail == null || seen == null) {
            return rule.equalsNull(trail) && rule.equalsNull(seen);
        }
        return rule.agree(trail, seen);
    }

    public boolean certainlyDiffers(Value trail, @Nullable String held) {
        return trail.isKnown() && certainlyDiffers(trail.text(), held);
    }

    public boolean certainlyDiffers(@Nullable String trail, @Nullable String held) {
        try {
            return !agree(trail, held);
        } catch (Incomparable doubt) {
            return false;
        }
    }

    /** What the target holds, without an export's ways to spell it. */
    public @Nullable String seen(@Nullable String held) throws Incomparable {
        if (held == null || export == null) {
            return held;
        }
        String cell = source.kind().isText() ? held : held.strip();
        // In a column of text, N/A is likelier a value.
        if (Spreadsheets.isNull(cell) && !(source.kind().isText() && cell.equals("N/A"))) {
            return null;
        }
        String ruined = source.kind() == Column.Kind.FLOAT ? null : Spreadsheets.whyRuined(cell);
        if (ruined != null) {
            throw new Incomparable(ruined);
        }
        return rule.ofCell(cell);
    }

    /** Whether SQL finds the target's value by what was seen of it. */
    public boolean isSeenExactly() {
        return !target.type().isFloat()
                && !target.isLob()
                && (export == null
                        || source.kind().isNumeric()
                        || (source.kind().isText() && !export.aligned));
    }

    /** The one spelling of a value of the trail, or of one that was seen. */
    public @Nullable String normal(@Nullable String value) throws Incomparable {
        return value == null ? null : rule.normal(value);
    }

    /** A value of the trail as the target should get it. */
    public @Nullable String written(@Nullable String trail) throws Incomparable {
        String value = trail == null ? null : rule.written(trail);
        String refusal = target.whyRefused(value);
        if (refusal != null) {
            throw new Incomparable(refusal);
        }
        return value;
    }

    boolean isKeptWhole(@Nullable String trail) throws Incomparable {
        return trail == null || rule.isKeptWhole(trail);
    }

    /** To bind: each way in which the target may hold that part of a key. */
    List<@Nullable Object> parameters(@Nullable String trail) throws Incomparable {
        if (source.kind().isText() && rule.equalsNull(trail)) {
            return Arrays.asList(null, "");
        }
        return trail == null ? Collections.singletonList(null) : new ArrayList<>(rule.parameters(trail));
    }
}
