package io.ggtrail.cli.exceptions;

import io.ggtrail.format.table.TableName;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One failure, as the messages that follow one another and agree describe it. */
final class LoggedFailure {

    /** A Replicat retries at once, so messages further apart are about two things. */
    static final long NEAR_SECONDS = 300;

    private static final List<Field> MUST_BE_EQUAL = List.of(Field.SEQNO, Field.RBA, Field.LAST_READ, Field.DAMAGE_AT);

    final Map<Field, String> facts = new EnumMap<>(Field.class);
    final Map<String, String> undecodableColumns = new LinkedHashMap<>();
    final long line;

    /** The {@link Message#step} that it has reached. */
    int step;

    /** False while messages have only said where the process was. */
    boolean failed;

    private @Nullable LocalDateTime lastLogged;

    LoggedFailure(long line) {
        this.line = line;
    }

    /** Whether an entry with these facts can be about it. */
    boolean goesOnWith(Map<Field, String> more, int nextStep, boolean fails) {
        LocalDateTime logged = ExceptionRow.localTime(more.get(Field.LOGGED));
        boolean late = logged != null
                && lastLogged != null
                && Math.abs(Duration.between(lastLogged, logged).toSeconds()) > NEAR_SECONDS;
        // A report says how far it has read at its end, and also now and then while all is well.
        boolean closed = facts.containsKey(Field.LAST_READ) && fails && (!failed || nextStep > 0);
        return !late
                && !closed
                && (nextStep == 0 || nextStep > step)
                && MUST_BE_EQUAL.stream().allMatch(field -> agree(field, more, String::equals))
                && agree(Field.ERROR, more, Errors::agree)
                && agree(Field.TABLE, more, TableName::agree)
                && agree(Field.TARGET, more, TableName::agree);
    }

    private boolean agree(Field field, Map<Field, String> more, BiPredicate<String, String> test) {
        String known = facts.get(field);
        String other = more.get(field);
        return known == null || other == null || test.test(known, other);
    }

    void add(Map<Field, String> more, int nextStep, boolean fails) {
        String start = more.get(Field.GROUP_START);
        if (start != null
                && facts.containsKey(Field.GROUP_START)
                && step == Message.SQL_ERROR_MAPPING.step
                && nextStep == 0) {
            facts.put(Field.TRANSACTION_START, start);
        } else if (start != null && nextStep == 0) {
            facts.put(Field.GROUP_START, start);
        }
        ExceptionRow.prefer(facts, more);
        more.forEach(facts::putIfAbsent);
        LocalDateTime logged = ExceptionRow.localTime(more.get(Field.LOGGED));
        lastLogged = logged != null ? logged : lastLogged;
        step = Math.max(step, nextStep);
        failed |= fails;
    }

    /** BATCHSQL tries such a group again in normal mode, where it most often succeeds. */
    boolean isOnlyABatch() {
        return step == Message.BATCH_ABORTED.step && !isAbend();
    }

    boolean isAbend() {
        return facts.containsKey(Field.OUTCOME);
    }

    /** An abend can also come from a lost connection or a mistyped parameter, which leaves nothing to look for in a trail. */
    boolean isAboutTheTrail() {
        return Stream.of(Field.RBA, Field.TABLE, Field.TARGET, Field.GROUP_START, Field.LAST_READ, Field.DAMAGE_AT)
                        .anyMatch(facts::containsKey)
                || (step > 0 && facts.containsKey(Field.ERROR));
    }
}
