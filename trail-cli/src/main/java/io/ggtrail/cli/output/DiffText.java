package io.ggtrail.cli.output;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.analysis.Diff;
import io.ggtrail.format.analysis.Difference;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The differences between two trails for people, with neighbours that differ alike told as one run. */
public final class DiffText implements Consumer<Difference> {
    private final Consumer<String> lines;
    private final Times times;
    private final String nameOfA;
    private final String nameOfB;
    private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
    private @Nullable Difference first;
    private @Nullable Difference last;

    /** The names are those by which a command finds the trails. */
    public DiffText(Consumer<String> lines, Times times, String nameOfA, String nameOfB) {
        this.lines = lines;
        this.times = times;
        this.nameOfA = nameOfA;
        this.nameOfB = nameOfB;
    }

    @Override
    public void accept(Difference difference) {
        if (last == null || !difference.continues(last)) {
            endRun();
            first = difference;
        }
        last = difference;
        counts.merge(difference.kind(), 1L, Long::sum);
    }

    private void endRun() {
        if (first == null || last == null) {
            return;
        }
        boolean one = first.number() == last.number();
        String place = switch (first.kind()) {
            case MISSING -> "at " + first.a() + " in A";
            case ALTERED -> "at " + first.a() + " in A and " + first.b() + " in B";
            case EXTRA -> "at " + first.b() + " in B";
            case REPEATED -> "at " + first.b() + " in B" + (first.a() == null ? "" : ", from " + first.a() + " in A");
        };
        lines.accept(
                Printable.count(last.number() - first.number() + 1, "transaction") + " " + name(first.kind()) + ", "
                        + (one ? times.toSeconds(first.time()) : times.span(first.time(), last.time())) + ", " + place
                        + " (CSN " + first.csn()
                        + (!one ? " to " + last.csn() : first.xid() == null ? "" : ", XID " + first.xid()) + ")");
        lines.accept("    ggtrail scan " + (first.kind().isOfA() ? nameOfA : nameOfB) + " --from " + first.start()
                + " --to " + last.last());
        if (first.kind() == Difference.Kind.ALTERED) {
            lines.accept("    ggtrail scan " + nameOfB + " --from " + first.b() + " --to-csn " + last.csn());
        }
    }

    public static String name(Difference.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    public void finish(Diff diff) {
        endRun();
        diff.original()
                .tablesLeftOut()
                .forEach(table -> lines.accept(
                        "The table " + table + " is missing: B never has it, so the pump may filter it out"));
        boolean any = !counts.isEmpty() || !diff.original().tablesLeftOut().isEmpty();
        if (any) {
            lines.accept("");
        }
        lines.accept("Compared " + Printable.count(diff.original().within(), "transaction") + " of A, from CSN "
                + diff.fromCsn() + " to " + diff.toCsn() + ": "
                + (!counts.isEmpty()
                        ? counts.entrySet().stream()
                                .map(count -> count.getValue() + " " + name(count.getKey()))
                                .collect(joining(", "))
                        : any ? "no other difference" : "no difference")
                + ".");
    }
}
