package io.ggtrail.cli.explain;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.exceptions.Claims;
import io.ggtrail.format.Csn;
import io.ggtrail.format.change.Change;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.scan.Batch;
import io.ggtrail.format.scan.Key;
import io.ggtrail.format.scan.TrailScan;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Fingerprint;
import io.ggtrail.format.table.PerTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Searches one pass over a trail for the records of many exceptions. Each is filed under a hash of its most telling
 * claims, so a change costs one look-up for each kind of row and not one for each row.
 */
final class ClaimSearch {
    /**
     * Which claims are hashed.
     *
     * @param keyColumns the key's column names, or null for no key
     */
    private record Shape(
            boolean logPosition,
            boolean rowid,
            boolean csn,
            boolean xid,
            @Nullable List<String> keyColumns) {
        static Shape of(Claims claims) {
            if (claims.logPosition() != null) {
                return new Shape(true, false, false, false, null);
            }
            Key key = claims.rowid() == null ? claims.key() : null;
            return new Shape(
                    false,
                    claims.rowid() != null,
                    claims.csn() != null,
                    claims.csn() == null && claims.xid() != null,
                    key == null ? null : key.columns());
        }
    }

    private record Hit(Candidates candidates, Change change) {}

    private final class Index {
        final Shape shape;
        final Map<Long, List<Claims>> byHash = new HashMap<>();
        /** The key's columns in each table; empty for a table that lacks one of them. */
        final PerTable<Optional<List<Column>>> columns;

        Index(Shape shape) {
            this.shape = shape;
            List<String> names = shape.keyColumns;
            this.columns = new PerTable<>(table -> {
                List<@Nullable Column> all =
                        names == null ? new ArrayList<>() : Claims.columnsOf(new Key(names, List.of(), null), table);
                return all.contains(null)
                        ? Optional.empty()
                        : Optional.of(all.stream().map(Objects::requireNonNull).toList());
            });
        }

        long hash(@Nullable Long logPosition, @Nullable String rowid, @Nullable String csn, @Nullable String xid) {
            return (logPosition == null ? 0 : logPosition)
                    + Objects.hashCode(rowid)
                    + (csn == null ? 0 : Csn.hash(csn))
                    + (xid == null ? 0 : xid.toUpperCase(Locale.ROOT).hashCode());
        }

        void add(Claims claims) {
            long hash = hash(
                    claims.logPosition(),
                    shape.rowid ? claims.rowid() : null,
                    shape.csn ? claims.csn() : null,
                    shape.xid ? claims.xid() : null);
            for (String value : shape.keyColumns == null
                    ? List.<@Nullable String>of()
                    : requireNonNull(claims.key()).values()) {
                hash = Fingerprint.combine(hash, Fingerprint.of(value));
            }
            byHash.computeIfAbsent(hash, absent -> new ArrayList<>(1)).add(claims);
        }

        void match(ChangeCursor change, List<Hit> hits) {
            List<Column> key = columns.get(change.definition()).orElse(null);
            if (key == null || (!key.isEmpty() && !change.aimAtImages())) {
                return;
            }
            long base = hash(
                    shape.logPosition ? change.auditPos() : null,
                    shape.rowid ? change.rowid() : null,
                    shape.csn ? change.csn() : null,
                    shape.xid ? change.xid() : null);
            long byNew = change.keyFingerprint(base, key, false);
            long byOld = change.keyFingerprint(base, key, true);
            offer(change, byNew, hits);
            if (byOld != byNew) {
                offer(change, byOld, hits);
            }
        }

        private void offer(ChangeCursor change, long hash, List<Hit> hits) {
            Change copy = null;
            for (Claims claims : byHash.getOrDefault(hash, List.of())) {
                Candidates candidates = requireNonNull(found.get(claims));
                if (!candidates.isFull() && claims.admit(change)) {
                    copy = copy == null ? Change.of(change) : copy;
                    hits.add(new Hit(candidates, copy));
                }
            }
        }
    }

    private final Map<Claims, Candidates> found = new HashMap<>();
    private final Map<Shape, Index> indexes = new HashMap<>();

    /** The candidates for these claims, which {@link #run} fills. */
    Candidates add(Claims claims) {
        return found.computeIfAbsent(claims, absent -> {
            indexes.computeIfAbsent(Shape.of(claims), Index::new).add(claims);
            return new Candidates();
        });
    }

    void run(TrailScan scan) {
        List<Index> all = List.copyOf(indexes.values());
        if (all.isEmpty()) {
            return;
        }
        scan.run(() -> new Batch() {
            private final List<Hit> hits = new ArrayList<>();

            @Override
            public void add(ChangeCursor change) {
                for (int index = 0; index < all.size(); index++) {
                    all.get(index).match(change, hits);
                }
            }

            @Override
            public long weight() {
                return 1000L * hits.size();
            }

            @Override
            public boolean deliver() {
                hits.forEach(hit -> hit.candidates.add(hit.change));
                return true;
            }
        });
    }
}
