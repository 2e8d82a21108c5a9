package io.ggtrail.format.spill;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers for the few objects that many stored items share.
 *
 * @param <T> the objects
 */
public final class Numbering<T> {
    private final Map<T, Integer> numbers = new HashMap<>();
    private final List<T> objects = new ArrayList<>();

    /** Starts empty. */
    public Numbering() {}

    public int numberOf(T object) {
        Integer known = numbers.putIfAbsent(object, objects.size());
        if (known == null) {
            objects.add(object);
        }
        return known == null ? objects.size() - 1 : known;
    }

    public T get(int number) {
        return objects.get(number);
    }
}
