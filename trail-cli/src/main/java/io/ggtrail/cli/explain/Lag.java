package io.ggtrail.cli.explain;

import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.input.OracleTime;
import io.ggtrail.cli.input.TypedTime;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The time from a change's commit to the logging of its failure. */
final class Lag {

    private Lag() {}

    /** Null unless both times are known in one zone: the row's two, or its logging time with an offset or {@code zone}. */
    static @Nullable Duration of(Explanation explanation, @Nullable ZoneId zone) {
        String logged = iso(explanation.row().text(Field.LOGGED));
        String committed = iso(explanation.row().text(Field.COMMIT_TIME));
        Change change = explanation.change();
        try {
            if (logged == null) {
                return null;
            }
            Instant zoned = TypedTime.ifZoned(logged);
            LocalDateTime loggedAt = TypedTime.ifLocal(logged);
            LocalDateTime committedAt = committed == null ? null : TypedTime.ifLocal(committed);
            if (zoned == null && loggedAt != null && committedAt != null) {
                return Duration.between(committedAt, loggedAt);
            }
            return change == null || (zoned == null && zone == null)
                    ? null
                    : Duration.between(change.commitTime(), TypedTime.parse(logged, zone));
        } catch (TrailException unreadable) {
            return null;
        }
    }

    /** Null for a date without a time of day, which would make the lag up. */
    private static @Nullable String iso(@Nullable String text) {
        return text != null && OracleTime.respelled(text).contains(":") ? OracleTime.respelled(text) : null;
    }
}
