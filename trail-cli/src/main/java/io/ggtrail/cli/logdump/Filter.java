package io.ggtrail.cli.logdump;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.record.TrailRecord;
import io.ggtrail.format.scan.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The FILTER command and its state. A record passes if it meets the includes, and no exclude. */
final class Filter {
    private record Item(int id, boolean include, String text, FilterItems.Test test) {}

    private final List<Item> items = new ArrayList<>();
    private final LongAdder unjudged = new LongAdder();
    private final Screen screen;
    private final Clock clock;
    private boolean enabled = true;
    private boolean matchAll;
    private int lastId;

    Filter(Screen screen, Clock clock) {
        this.screen = screen;
        this.clock = clock;
    }

    void command(Words words) {
        if (words.isEmpty() || words.take("SHOW")) {
            show();
        }
        while (!words.isEmpty()) {
            if (words.take("ON", "ENABLE")) {
                enabled = true;
            } else if (words.take("OFF", "DISABLE")) {
                enabled = false;
            } else if (words.take("CLEAR")) {
                clear(words);
            } else if (words.take("MATCH")) {
                matchAll = words.take("ALL");
                if (!matchAll && !words.take("ANY")) {
                    throw new TrailException("expected MATCH ANY or MATCH ALL");
                }
            } else {
                add(words);
            }
        }
    }

    private void clear(Words words) {
        long id = words.take("ALL") || words.isEmpty() ? -1 : words.number("a filter's number, or ALL");
        if (!items.removeIf(item -> id < 0 || item.id == id) && id >= 0) {
            throw new TrailException("there is no filter " + id + "; FILTER SHOW lists them");
        }
        lastId = items.isEmpty() ? 0 : lastId;
    }

    private void add(Words words) {
        boolean include = words.take("INC[LUDE]") || !words.take("EXC[LUDE]");
        String typed = words.rest();
        FilterItems.Test test = new FilterItems(words, clock, unjudged).parse();
        items.add(new Item(
                ++lastId,
                include,
                typed.substring(0, typed.length() - words.rest().length()).strip(),
                test));
    }

    boolean isEnabled() {
        return enabled;
    }

    void show() {
        screen.line("Data filters are " + (enabled ? "ENABLED" : "DISABLED") + ", match " + (matchAll ? "ALL" : "ANY"));
        items.forEach(item -> screen.line("%3d  %s %s", item.id, item.include ? "Include" : "Exclude", item.text));
    }

    /** Null is the file header, which matches no item. */
    boolean passes(@Nullable TrailRecord record, OpenFile file) {
        int includes = 0;
        int met = 0;
        for (int index = 0; enabled && index < items.size(); index++) {
            Item item = items.get(index);
            boolean matches = record != null && item.test.matches(record, file);
            if (matches && !item.include) {
                return false;
            }
            includes += item.include ? 1 : 0;
            met += matches ? 1 : 0;
        }
        return meetsIncludes(met, includes);
    }

    /** What {@link #passes} would say of each record of the change, or UNKNOWN if only that can tell. */
    Verdict screen(PlainChange change) {
        int includes = 0;
        int met = 0;
        for (int index = 0; enabled && index < items.size(); index++) {
            Item item = items.get(index);
            Verdict verdict = item.test.screen(change);
            if (verdict == Verdict.UNKNOWN || (verdict == Verdict.YES && !item.include)) {
                return verdict == Verdict.YES ? Verdict.NO : verdict;
            }
            includes += item.include ? 1 : 0;
            met += verdict == Verdict.YES ? 1 : 0;
        }
        return meetsIncludes(met, includes) ? Verdict.YES : Verdict.NO;
    }

    private boolean meetsIncludes(int met, int includes) {
        return matchAll ? met == includes : met > 0 || includes == 0;
    }

    /** Says how many records lacked the key or the CSN asked about, since the last call. */
    void reportUnjudged() {
        long count = unjudged.sumThenReset();
        if (count > 0) {
            screen.error("The filter could not be tested on " + Printable.count(count, "record")
                    + " without a definition, key or CSN; DEFS loads definitions");
        }
    }
}
