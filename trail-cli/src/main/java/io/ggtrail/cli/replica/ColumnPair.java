package io.ggtrail.cli.replica;

import io.ggtrail.cli.input.Spreadsheets;
import io.ggtrail.cli.input.Undecodable;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Value;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of the source and the target's of that name. Values are text, and null is NULL. */
public final class ColumnPair {
    /** How the target's values came to be text. */
    enum Reading {
        DATABASE,
        EXPORT,
        /** An export in which blanks around a cell are layout. */
        ALIGNED_EXPORT
    }

    private final Column source;
    private final TargetColumn target;
    private final Reading reading;
    private final ValueRule rule;

    /** {@code zone} is that of times which name none, if the user gave one. */
    ColumnPair(Column source, TargetColumn target, Reading reading, @Nullable ZoneId zone) {
        this.source = source;
        this.target = target;
        this.reading = reading;
        this.rule = source.kind().isNumeric()
                ? new NumberRule(source, target, reading)
                : source.kind() == Column.Kind.DATE_TIME
                        ? new TimeRule(target, reading, zone)
                        : new TextRule(source, target, reading);
    }

    public Column source() {
        return source;
    }

    public TargetColumn target() {
        return target;
    }

    /** Null if their values can be compared. */
    public @Nullable String whyIncomparable() {
        return target.type().fits(source.kind())
                ? null
                : source.kind() == Column.Kind.UNKNOWN
                        ? "its type in the trail is not known"
                        : "there is no rule to compare its values with the target's type " + target.typeName();
    }

    /** Whether what the target holds is the trail's value. */
    public boolean agree(@Nullable String trail, @Nullable String held) throws Incomparable {
        if (Objects.equals(trail, held)) {
            return true;
        }
        String seen = seen(held);
        return trail == null || seen == null
                ? rule.equalsNull(trail) && rule.equalsNull(seen)
                : rule.agree(trail, seen);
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
        if (held == null || reading == Reading.DATABASE) {
            return held;
        }
        String cell = source.kind().isText() ? held : held.strip();
        // In a column of text, N/A is likelier a value.
        if (Spreadsheets.isNull(cell) && !(source.kind().isText() && cell.equals("N/A"))) {
            return null;
        }
        String ruined = Undecodable.isIn(cell)
                ? "the export has bytes that are not text in its encoding; give --encoding"
                : source.kind() == Column.Kind.FLOAT ? null : Spreadsheets.whyRuined(cell);
        if (ruined != null) {
            throw new Incomparable(ruined);
        }
        return rule.ofCell(cell);
    }

    /** Whether SQL finds the target's value by what was seen of it. */
    public boolean isSeenExactly() {
        return !target.type().isFloat()
                && !target.isLob()
                && (reading == Reading.DATABASE
                        || source.kind().isNumeric()
                        || (reading == Reading.EXPORT && source.kind().isText()));
    }

    /** The one spelling of a value of the trail, or of one that was seen. */
    public @Nullable String normal(@Nullable String value) throws Incomparable {
        return value == null ? null : rule.normal(value);
    }

    /** A value of the trail as the target should get it. */
    public @Nullable String written(@Nullable String trail) throws Incomparable {
        return trail == null ? null : rule.written(trail);
    }

    boolean isKeptWhole(@Nullable String trail) throws Incomparable {
        return trail == null || rule.isKeptWhole(trail);
    }

    /** To bind, where the target may hold a key of the trail in two ways: as it is, or {@code trimmed}. */
    @Nullable
    Object parameter(@Nullable String trail, boolean trimmed) throws Incomparable {
        return trail == null ? null : rule.parameter(trail, trimmed);
    }
}
