package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.format.DateText;
import io.ggtrail.format.change.Change;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The time from a change's commit to the logging of its failure. */
final class Lag {

    private Lag() {}

    /** Null unless both times are known in one zone: the row's two, or its logging time with an offset or {@code zone}. */
    static @Nullable Duration of(Explanation explanation, @Nullable ZoneId zone) {
        DateText logged = withTimeOfDay(explanation.row().text(Field.LOGGED));
        LocalDateTime loggedAt = logged == null ? null : logged.local();
        if (logged == null || loggedAt == null) {
            return null;
        }
        DateText committed = withTimeOfDay(explanation.row().text(Field.COMMIT_TIME));
        LocalDateTime committedAt = committed == null || !committed.zone().isEmpty() ? null : committed.local();
        if (logged.zone().isEmpty() && committedAt != null) {
            return Duration.between(committedAt, loggedAt);
        }
        Change change = explanation.change();
        ZoneOffset offset = logged.zone().isEmpty() && zone != null ? logged.offsetIn(zone) : logged.offset();
        return change == null || offset == null
                ? null
                : Duration.between(change.commitTime(), loggedAt.toInstant(offset));
    }

    /** Null for a date without a time of day, which would make the lag up. */
    private static @Nullable DateText withTimeOfDay(@Nullable String text) {
        DateText parts = text == null ? null : DateText.parse(text);
        return parts == null || parts.precision() == ChronoUnit.DAYS ? null : parts;
    }
}
