package io.ggtrail.format.scan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Any number of keys, which a {@link Selection} matches at a cost that doesn't grow with their number. Immutable. */
public final class Keys {
    final List<KeyGroup> groups;

    public Keys(Iterable<Key> keys) {
        Map<List<Object>, List<Key>> byShape = new LinkedHashMap<>();
        List<Key> alike = List.of();
        for (Key key : keys) {
            if (alike.isEmpty()
                    || !alike.get(0).columns().equals(key.columns())
                    || !Objects.equals(alike.get(0).table(), key.table())) {
                alike = byShape.computeIfAbsent(Arrays.asList(key.columns(), key.table()), shape -> new ArrayList<>());
            }
            alike.add(key);
        }
        List<KeyGroup> made = new ArrayList<>();
        byShape.values().forEach(each -> made.add(new KeyGroup(each)));
        this.groups = List.copyOf(made);
    }
}
