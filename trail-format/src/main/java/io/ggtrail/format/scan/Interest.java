package io.ggtrail.format.scan;

import io.ggtrail.format.table.Table;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which ordinary changes a scan's batches have any use for, so that an index can pass the others unread. Whatever is
 * unusual is always read: damage, DDL, the first change under each definition, and transactions out of order or not whole.
 */
public interface Interest {
    long[] NO_KEYS = {};

    Interest NOTHING = new Interest() {};

    /** The fingerprints of the wanted rows, by their {@link Table#identifyingColumns} and in their table; null for all. */
    default long @Nullable [] keysIn(Table table) {
        return NO_KEYS;
    }

    /** Whether it wants every key change too, in the tables of which it wants any row. */
    default boolean wantsKeyChanges() {
        return false;
    }

    /** The hash codes of the XIDs outside of which it wants no row; none for any transaction. */
    default int[] xids() {
        return new int[0];
    }

    /** False if it wants none of those rows there. */
    default boolean allows(Span span) {
        return true;
    }

    /** Whether it wants everything there. */
    default boolean needs(Span span) {
        return false;
    }

    /** Whether a file that holds nothing else may stay closed. */
    default boolean sparesFiles() {
        return true;
    }

    /** This, and everything in the spans that pass the test. */
    default Interest alsoNeeding(Predicate<Span> test) {
        Interest own = this;
        return new Interest() {
            @Override
            public long @Nullable [] keysIn(Table table) {
                return own.keysIn(table);
            }

            @Override
            public boolean wantsKeyChanges() {
                return own.wantsKeyChanges();
            }

            @Override
            public int[] xids() {
                return own.xids();
            }

            @Override
            public boolean allows(Span span) {
                return own.allows(span);
            }

            @Override
            public boolean needs(Span span) {
                return own.needs(span) || test.test(span);
            }

            @Override
            public boolean sparesFiles() {
                return own.sparesFiles();
            }
        };
    }
}
