package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.cli.exceptions.ExceptionRow;
import io.ggtrail.cli.exceptions.Field;
import io.ggtrail.cli.exceptions.Group;
import io.ggtrail.format.DateText;
import io.ggtrail.format.Position;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.file.Trail;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a failure lies whose position is not given.
 *
 * @param lower the start of its transaction or its group, or a checkpoint before it
 * @param upper the last record that the Replicat read
 * @param from where to start looking
 * @param operations after that many changes, the end of a transaction is the end of the group
 * @param likelyBy the commit time by which it most likely came, as a trail's time
 * @param latest the same in any zone that the host may be in
 */
record Bounds(
        @Nullable Position lower,
        @Nullable Position upper,
        Position from,
        long operations,
        long likelyBy,
        long latest) {

    static final long NONE = Long.MAX_VALUE;

    /** GROUPTRANSOPS, unless a report says otherwise. */
    private static final long USUAL_GROUP = 1000;

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
    private static final Duration WESTMOST = Duration.ofHours(12);

    /** Null if the row has a position, or something better to search by, or nothing. {@code zone} is the user's. */
    static @Nullable Bounds of(ExceptionRow row, Group group, Trail trail, @Nullable ZoneId zone) {
        if (row.position() != null || row.bound(Field.DAMAGE_AT) != null) {
            return null;
        }
        Position transaction = row.bound(Field.TRANSACTION_START);
        Position groupStart = row.bound(Field.GROUP_START);
        Position lower = transaction != null
                ? transaction
                : Stream.of(groupStart, row.bound(Field.CHECKPOINT))
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        Position upper = row.claims().isAboutDefinition() ? null : row.bound(Field.LAST_READ);
        if (lower != null || upper != null) {
            long operations = transaction != null
                    ? 1
                    : groupStart != null && upper == null ? requireNonNullElse(group.operations(), USUAL_GROUP) : NONE;
            return new Bounds(
                    lower,
                    upper,
                    lower != null ? lower : new Position(requireNonNull(upper).seqno(), 0),
                    operations,
                    NONE,
                    NONE);
        }
        Claims claims = row.claims();
        boolean describes = claims.table() != null || (row.isFromMessages() && claims.error() != 0);
        return describes && !claims.isSearchable() && claims.commitTime() == null ? anywhere(row, trail, zone) : null;
    }

    private static Bounds anywhere(ExceptionRow row, Trail trail, @Nullable ZoneId zone) {
        Position start = new Position(trail.firstFile().seqno(), 0);
        String text = row.claims().isAboutDefinition() ? null : row.text(Field.LOGGED);
        DateText logged = text == null ? null : DateText.parse(text);
        LocalDateTime local = logged == null ? null : logged.local();
        if (logged == null || local == null) {
            return new Bounds(null, null, start, NONE, NONE, NONE);
        }
        ZoneOffset offset = logged.zone().isEmpty() && zone != null ? logged.offsetIn(zone) : logged.offset();
        Instant time = local.plus(1, logged.precision()).toInstant(requireNonNullElse(offset, ZoneOffset.UTC));
        return new Bounds(
                null,
                null,
                start,
                NONE,
                TrailTime.of(time),
                TrailTime.of(time.plus(offset == null ? WESTMOST : CLOCK_SKEW)));
    }

    /** Whether the likeliest changes are the last within the bounds, and not the first. */
    boolean favoursLast() {
        return upper != null || lower == null;
    }

    /** What is left to search once the likely time has passed. */
    Bounds afterLikelyTime() {
        return new Bounds(from, null, from, NONE, latest, latest);
    }

    boolean endBefore(Position position) {
        return upper != null && position.isAfter(upper);
    }

    @Override
    public String toString() {
        if (lower == null && upper == null) {
            return "the input gives no position, so the trail was searched by table, operation and time";
        }
        String start = lower == null
                ? ""
                : operations == 1
                        ? "in the transaction at " + lower
                        : operations == NONE
                                ? "at or after " + lower
                                : "in the group of about " + operations + " changes that starts at " + lower;
        return "the messages place the failure " + start + (lower == null || upper == null ? "" : " and ")
                + (upper == null ? "" : "at or before " + upper);
    }
}
