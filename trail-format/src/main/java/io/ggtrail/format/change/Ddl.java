package io.ggtrail.format.change;

import io.ggtrail.format.record.TrailRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A DDL record's text.
 *
 * @param object the owner and name of what it changes; empty if the record doesn't say
 * @param statement as it is in the trail, with any escapes left in; null if the record has none
 */
record Ddl(String object, @Nullable String statement) {
    private static final Pattern ITEM_START = Pattern.compile(",(\\w{1,8})='");

    static Ddl of(TrailRecord record) {
        byte[] data = record.data();
        Map<String, String> items = items(record.encoding().decodeName(data, 0, data.length));
        String owner = items.getOrDefault("B3", "");
        String name = items.getOrDefault("B4", "");
        return new Ddl(owner.isEmpty() || name.isEmpty() ? owner + name : owner + "." + name, items.get("C1"));
    }

    /** How a quote is escaped is unknown, so a value ends only where the next item starts or the text ends. */
    private static Map<String, String> items(String text) {
        Matcher end = Pattern.compile(
                        (text.contains("',,") ? "',(?=,\\w{1,8}=')" : "'(?=,[A-Z]\\d{1,3}=')") + "|',?[\\x00\\s]*+\\z")
                .matcher(text);
        Matcher start = ITEM_START.matcher(text);
        Map<String, String> items = new HashMap<>();
        for (int at = 0; start.find(at) && end.find(start.end()); at = end.end()) {
            items.putIfAbsent(start.group(1), text.substring(start.end(), end.start()));
        }
        return items;
    }
}
