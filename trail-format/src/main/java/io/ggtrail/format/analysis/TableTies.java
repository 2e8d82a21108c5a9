package io.ggtrail.format.analysis;

import io.ggtrail.format.internal.LongMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Which tables change in the same transactions. Splitting a Replicat between two such tables splits those transactions. */
public final class TableTies {
    /**
     * Two tables.
     *
     * @param transactions how many change both
     */
    public record Pair(String table, String other, long transactions) {}

    /** Pairs grow as the square of the tables, so those beyond these limits are not counted. Groups have no limit. */
    private static final int MOST_PAIRS = 200_000;

    private static final int MOST_TABLES_FOR_PAIRS = 64;
    private static final int TOP = 10;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final LongMap pairs = new LongMap();

    /** By the tables' numbers: a table nearer to the head of its group, and the last transaction that changed it. */
    private int[] links = new int[16];

    private long[] lastChangedIn = new long[links.length];

    /** The tables of the open transaction. */
    private int[] open = new int[links.length];

    private int openCount;
    private long transaction;

    TableTies() {}

    int numberOf(String table) {
        Integer known = numbers.putIfAbsent(table, names.size());
        if (known != null) {
            return known;
        }
        int number = names.size();
        names.add(table);
        if (number + 1 == links.length) {
            links = Arrays.copyOf(links, 2 * links.length);
            lastChangedIn = Arrays.copyOf(lastChangedIn, links.length);
            open = Arrays.copyOf(open, links.length);
        }
        links[number] = number;
        lastChangedIn[number] = -1;
        return number;
    }

    /** Takes changes in trail order. */
    void add(int table, boolean startsTransaction) {
        if (startsTransaction) {
            closeTransaction();
            transaction++;
        }
        open[openCount] = table;
        openCount += lastChangedIn[table] == transaction ? 0 : 1;
        lastChangedIn[table] = transaction;
    }

    private void closeTransaction() {
        for (int later = 1; later < openCount; later++) {
            links[head(open[later])] = head(open[0]);
            for (int earlier = 0; earlier < later && openCount <= MOST_TABLES_FOR_PAIRS; earlier++) {
                long pair = (long) Math.min(open[earlier], open[later]) << Integer.SIZE
                        | Math.max(open[earlier], open[later]);
                long count = pairs.get(pair);
                if (count != LongMap.ABSENT || pairs.size() < MOST_PAIRS) {
                    pairs.put(pair, Math.max(0, count) + 1);
                }
            }
        }
        openCount = 0;
    }

    private int head(int table) {
        int at = table;
        while (links[at] != at) {
            links[at] = links[links[at]];
            at = links[at];
        }
        return at;
    }

    /** The sets of tables of which no transaction changes two. */
    public Collection<List<String>> groups() {
        closeTransaction();
        Map<Integer, List<String>> groups = new LinkedHashMap<>();
        new TreeMap<>(numbers)
                .forEach((name, number) -> groups.computeIfAbsent(head(number), absent -> new ArrayList<>())
                        .add(name));
        return groups.values();
    }

    /** The ten that share the most transactions. */
    public List<Pair> closest() {
        closeTransaction();
        List<Pair> all = new ArrayList<>();
        for (long pair : pairs.keys()) {
            all.add(new Pair(names.get((int) (pair >>> Integer.SIZE)), names.get((int) pair), pairs.get(pair)));
        }
        all.sort(Comparator.comparingLong((Pair pair) -> -pair.transactions)
                .thenComparing(Pair::table)
                .thenComparing(Pair::other));
        return all.subList(0, Math.min(TOP, all.size()));
    }
}
