package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.exceptions.ClaimedKey;
import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.cli.exceptions.CommitTime;
import io.ggtrail.format.Csn;
import io.ggtrail.format.TrailTime;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.change.Operation;
import io.ggtrail.format.change.Outline;
import io.ggtrail.format.change.PlainChange;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Exceptions of one kind, under a hash of their identifiers and of the key values that can be compared. For any thread. */
final class ClaimIndex {
    /** A change that lacks a column is hashed by at most this many, which bounds the number of hash tables. */
    private static final int MOST_OF_PART = 6;

    /**
     * Which of a change's identifiers the exceptions give. Without any, a commit time to the second still keeps the many
     * exceptions of one key apart.
     */
    record Identifiers(boolean logPosition, boolean rowid, boolean csn, boolean xid, boolean second) {
        static Identifiers of(Claims claims) {
            if (claims.logPosition() != null) {
                return new Identifiers(true, false, false, false, false);
            }
            boolean named = claims.csn() != null || claims.xid() != null;
            return new Identifiers(
                    false,
                    claims.rowid() != null,
                    claims.csn() != null,
                    named && claims.csn() == null,
                    !named && claims.commitTime() != null && claims.commitTime().precision() == 1);
        }

        boolean any() {
            return logPosition || rowid || csn || xid;
        }

        /** One for each slot that the record's time can be in. */
        long[] hashes(Claims claims) {
            return second
                    ? requireNonNull(claims.commitTime())
                            .slots()
                            .map(slot -> hash(claims) + slot)
                            .toArray()
                    : new long[] {hash(claims)};
        }

        private long hash(Claims claims) {
            return hash(
                    logPosition ? requireNonNull(claims.logPosition()) : 0,
                    rowid ? claims.rowid() : null,
                    csn ? claims.csn() : null,
                    xid ? claims.xid() : null);
        }

        /** Whether a change's outline tells all that {@link #hash(Outline)} needs. */
        boolean areInOutline(PlainChange change) {
            return !logPosition && !rowid && !xid && (!csn || change.csnNumber() >= 0);
        }

        long hash(Outline outline) {
            if (outline instanceof PlainChange plain) {
                return (second ? slot(plain) : 0) + (csn ? plain.csnNumber() : 0);
            }
            ChangeCursor change = (ChangeCursor) outline;
            return hash(
                    logPosition ? change.auditPos() : second ? slot(change) : 0,
                    rowid ? change.rowid() : null,
                    csn ? change.csn() : null,
                    xid ? change.xid() : null);
        }

        private static long slot(Outline change) {
            return CommitTime.slot(TrailTime.toInstant(change.time()).getEpochSecond());
        }

        private static long hash(long logPosition, @Nullable String rowid, @Nullable String csn, @Nullable String xid) {
            return logPosition
                    + Objects.hashCode(rowid)
                    + (csn == null ? 0 : Csn.hash(csn))
                    + (xid == null ? 0 : xid.toUpperCase(Locale.ROOT).hashCode());
        }
    }

    private final Identifiers identifiers;
    private final List<Claims> members;

    /** For each compared value, its place in the exceptions' keys and a column of its type. */
    private final List<Integer> places;

    private final List<Column> types;
    private final Map<Long, Queue<Claims>> byWholeKey;

    /** By a bit for each value that a change has. */
    private final Map<Integer, Map<Long, Queue<Claims>>> byPartOfKey = new ConcurrentHashMap<>();

    ClaimIndex(Identifiers identifiers, List<Claims> members, List<Integer> places, List<Column> types) {
        this.identifiers = identifiers;
        this.members = members;
        this.places = places;
        this.types = types;
        this.byWholeKey = file(0, true);
    }

    List<Integer> places() {
        return places;
    }

    /** Whether nothing but the table and the operation ties these exceptions to a change. */
    boolean isVague() {
        return places.isEmpty() && !identifiers.any();
    }

    /** Whether they name one record, as a position in the source's log does. */
    boolean isExact() {
        return identifiers.logPosition;
    }

    private Map<Long, Queue<Claims>> file(int part, boolean whole) {
        Map<Long, Queue<Claims>> byHash = new HashMap<>();
        for (Claims claims : members) {
            for (long seed : identifiers.hashes(claims)) {
                long hash = seed;
                for (int index = 0; index < places.size(); index++) {
                    if (whole || (index < MOST_OF_PART && (part >> index & 1) != 0)) {
                        String typed = requireNonNull(claims.key()).values().get(places.get(index));
                        hash = Fingerprint.combine(hash, ClaimedKey.hash(types.get(index), typed));
                    }
                }
                byHash.computeIfAbsent(hash, absent -> new ConcurrentLinkedQueue<>())
                        .add(claims);
            }
        }
        return byHash;
    }

    /** Whether no exception can fit the change, as far as that shows without decoding it. */
    boolean rulesOut(PlainChange change, List<Column> columns) {
        return identifiers.areInOutline(change)
                && find(change, columns, false, true) == null
                && (change.operation() != Operation.UPDATE || find(change, columns, true, true) == null);
    }

    /**
     * The exceptions that may fit the change by its old or its new values in {@code columns}, or null. With {@code
     * wholeKey}, a change that doesn't show every value gets an empty queue, which rules nothing out.
     */
    @Nullable
    Queue<Claims> find(Outline change, List<Column> columns, boolean old, boolean wholeKey) {
        long whole = identifiers.hash(change);
        long partial = whole;
        int part = 0;
        int known = 0;
        for (int index = 0; index < columns.size(); index++) {
            long value = change.fingerprint(columns.get(index), old);
            if (value != Fingerprint.UNDECODABLE) {
                known++;
                whole = Fingerprint.combine(whole, ClaimedKey.hash(value));
                partial = index < MOST_OF_PART ? whole : partial;
                part |= index < MOST_OF_PART ? 1 << index : 0;
            }
        }
        if (known == columns.size()) {
            return byWholeKey.get(whole);
        } else if (wholeKey) {
            return new ArrayDeque<>();
        }
        // A change that shows none of the key would fit every exception, and is evidence for none.
        return known == 0 && !identifiers.any()
                ? null
                : byPartOfKey.computeIfAbsent(part, bits -> file(bits, false)).get(partial);
    }
}
