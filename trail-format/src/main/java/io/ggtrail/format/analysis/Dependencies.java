package io.ggtrail.format.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Things in an order in which each follows those that it needs, and otherwise as they came.
 *
 * @param ordered those that can be ordered
 * @param stuck those that need one another in a circle, or need one that does
 * @param <T> the things, which are told apart by identity
 */
public record Dependencies<T>(List<T> ordered, List<T> stuck) {
    public static <T> Dependencies<T> order(List<T> things, Function<T, List<T>> needs) {
        IdentityHashMap<T, Integer> indexes = new IdentityHashMap<>();
        List<List<Integer>> neededBy = new ArrayList<>();
        for (T thing : things) {
            indexes.put(thing, neededBy.size());
            neededBy.add(new ArrayList<>(1));
        }
        int[] unmet = new int[things.size()];
        Queue<Integer> ready = new PriorityQueue<>();
        for (int index = 0; index < things.size(); index++) {
            for (T needed : needs.apply(things.get(index))) {
                neededBy.get(requireNonNull(indexes.get(needed))).add(index);
                unmet[index]++;
            }
            if (unmet[index] == 0) {
                ready.add(index);
            }
        }
        List<T> ordered = new ArrayList<>();
        while (!ready.isEmpty()) {
            int next = ready.remove();
            ordered.add(things.get(next));
            for (int waiting : neededBy.get(next)) {
                if (--unmet[waiting] == 0) {
                    ready.add(waiting);
                }
            }
        }
        return new Dependencies<>(
                ordered,
                IntStream.range(0, things.size())
                        .filter(index -> unmet[index] > 0)
                        .mapToObj(things::get)
                        .toList());
    }

    public List<T> everything() {
        return Stream.concat(ordered.stream(), stuck.stream()).toList();
    }
}
