package io.ggtrail.cli.io;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The names nearest to one that was mistyped. */
public final class Suggestions {
    private static final int MOST = 3;

    private Suggestions() {}

    /** Such as {@code ; the nearest are A, B}, or nothing if there are no names. */
    public static String nearest(String typed, Collection<String> names) {
        String wanted = typed.toUpperCase(Locale.ROOT);
        Map<String, Integer> distances = new HashMap<>();
        names.forEach(name -> distances.put(name, distance(wanted, name.toUpperCase(Locale.ROOT))));
        List<String> best = distances.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .limit(MOST)
                .map(Map.Entry::getKey)
                .toList();
        return best.isEmpty()
                ? ""
                : (best.size() == 1 ? "; the nearest is " : "; the nearest are ") + String.join(", ", best);
    }

    public static boolean isSlipFor(String typed, String name) {
        return distance(typed.toUpperCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)) <= 2;
    }

    /** A qualified name is as near as the nearest of its endings. */
    private static int distance(String typed, String name) {
        int own =
                LevenshteinDistance.getDefaultInstance().apply(typed.substring(0, Math.min(typed.length(), 200)), name);
        int dot = name.indexOf('.');
        return dot < 0 ? own : Math.min(own, distance(typed, name.substring(dot + 1)));
    }
}
