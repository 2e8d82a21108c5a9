package io.ggtrail.cli.exceptions;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the input says of a Replicat or a pump itself. Any part may be absent.
 *
 * @param name its name
 * @param pump whether it is a pump
 * @param status what INFO showed, such as {@code ABENDED}
 * @param checkpoint what INFO showed
 * @param user its database user
 * @param operations its GROUPTRANSOPS
 * @param remarks sentences about its run that belong to no exception
 */
public record Group(
        @Nullable String name,
        boolean pump,
        @Nullable String status,
        @Nullable Position checkpoint,
        @Nullable String user,
        @Nullable Long operations,
        List<String> remarks) {

    static final Group UNKNOWN = named(null, false);

    static Group named(@Nullable String name, boolean pump) {
        return new Group(
                name == null || name.isEmpty() ? null : name.toUpperCase(Locale.ROOT),
                pump,
                null,
                null,
                null,
                null,
                List.of());
    }

    static Group remark(String name, String sentence) {
        return new Group(name.isEmpty() ? null : name, false, null, null, null, null, List.of(sentence));
    }

    /** With what a later part of the input says. */
    Group updated(Group later) {
        return new Group(
                latest(name, later.name),
                pump || later.pump,
                later.checkpoint != null ? later.status : status,
                latest(checkpoint, later.checkpoint),
                latest(user, later.user),
                latest(operations, later.operations),
                Stream.concat(remarks.stream(), later.remarks.stream())
                        .distinct()
                        .toList());
    }

    private static <T> @Nullable T latest(@Nullable T earlier, @Nullable T later) {
        return later != null ? later : earlier;
    }

    /** Whether its checkpoint was still moving. */
    public boolean isRunning() {
        return "RUNNING".equals(status) || "STARTING".equals(status);
    }

    boolean mayHaveAbended() {
        return checkpoint != null && (status == null || status.equals("ABENDED"));
    }

    /** As GGSCI's commands name it, such as {@code REPLICAT REP1}. */
    public String inCommand() {
        return (pump ? "EXTRACT " : "REPLICAT ") + requireNonNullElse(name, "<name>");
    }
}
