package io.ggtrail.cli.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.analysis.Tally;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Fault;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** How many changes an answer left out, whole or in part, for each reason, with the first of each as the example. For one thread. */
public final class Omissions {
    private static final class Count {
        final Position first;
        final String example;
        long count;

        @Nullable
        Position last;

        Count(Position first, String example) {
            this.first = first;
            this.example = example;
        }
    }

    private final Map<Omission, Count> tallies = new EnumMap<>(Omission.class);

    /** Counts a change once, however often it is added. */
    public void add(Omission kind, ChangeView change, @Nullable String reason) {
        add(kind, change.position(), change.table().name(), reason);
    }

    public void add(Omission kind, Position position, String table, @Nullable String reason) {
        Count tally = tallies.get(kind);
        if (tally == null) {
            tally = new Count(position, position + " " + table + (reason == null ? "" : ": " + reason));
            tallies.put(kind, tally);
        }
        if (!position.equals(tally.last)) {
            tally.count++;
            tally.last = position;
        }
    }

    /** Adds the changes that the library could not judge against a selection. */
    public void addUnjudged(Tally unjudged) {
        Change first = unjudged.first();
        if (first != null) {
            addUnjudged(first);
            requireNonNull(tallies.get(Omission.UNJUDGED)).count += unjudged.count() - 1;
        }
    }

    /** Adds the changes whose rows the library could not read. */
    public void addUnreadable(Tally unreadable) {
        Change first = unreadable.first();
        if (first != null) {
            add(Omission.UNREADABLE, first, whyUnreadable(first));
            requireNonNull(tallies.get(Omission.UNREADABLE)).count += unreadable.count() - 1;
        }
    }

    /** Adds whatever keeps a change's row from being read, and returns whether it can be. */
    public boolean check(ChangeView change) {
        Fault tokens = change.tokenFault();
        if (tokens != null) {
            add(Omission.UNDECODED, change, tokens.reason());
        }
        String reason = whyUnreadable(change);
        if (reason != null) {
            add(change.fault() != null ? Omission.UNDECODED : Omission.UNDEFINED, change, reason);
        }
        return reason == null;
    }

    /** Decodes every value of both images, and adds any that fails. */
    public void checkValues(ChangeView change) {
        checkValues(change, change.before());
        checkValues(change, change.after());
    }

    private void checkValues(ChangeView change, @Nullable Image image) {
        if (image != null) {
            for (Column column : change.table().columns()) {
                addValue(change, column, image.value(column).reason());
            }
        }
    }

    /** Adds the reason, if there is one, why a value didn't decode. */
    public void addValue(ChangeView change, Column column, @Nullable String reason) {
        if (reason != null && change.table().isDefined()) {
            add(Omission.UNDECODED, change, column.name() + ": " + reason);
        }
    }

    public void addUnjudged(ChangeView change) {
        add(Omission.UNJUDGED, change, tallies.containsKey(Omission.UNJUDGED) ? null : whyUnjudged(change));
    }

    private static String whyUnjudged(ChangeView change) {
        String unreadable = whyUnreadable(change);
        if (unreadable != null) {
            return unreadable;
        }
        for (Column column : change.table().columns()) {
            String reason = requireNonNullElse(
                    change.value(column).reason(),
                    requireNonNullElse(change.oldValue(column).reason(), ""));
            if (!reason.isEmpty()) {
                return column.name() + ": " + reason;
            }
        }
        return change.lobs() != null
                ? "what was asked about may be in its LOB fragments"
                : "it " + (change.csn() == null ? "has no CSN or " : "") + "lacks a column that was asked about";
    }

    public static @Nullable String whyUnreadable(ChangeView change) {
        Fault fault = change.fault();
        return fault != null
                ? fault.reason()
                : change.operation().hasRow() ? change.table().whyUndefined() : null;
    }

    /** Takes in the tallies of a later stretch, but for those that start behind {@code last}. */
    public void addAll(Omissions later, Position last) {
        later.tallies.forEach((kind, tally) -> {
            if (!tally.first.isAfter(last)) {
                tallies.computeIfAbsent(kind, absent -> new Count(tally.first, tally.example)).count += tally.count;
            }
        });
    }

    void forEach(BiConsumer<Omission, String> messages) {
        for (Map.Entry<Omission, Count> entry : tallies.entrySet()) {
            Count tally = entry.getValue();
            messages.accept(
                    entry.getKey(),
                    Printable.count(tally.count, "change") + " " + entry.getKey().description
                            + (tally.count > 1 ? "; the first is " : ": ") + tally.example);
        }
    }
}
