package io.ggtrail.cli.replica;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the values of one type compare. {@link ColumnPair} has the meaning of each method, and deals with NULL. */
interface ValueRule {
    boolean agree(String trail, String seen) throws Incomparable;

    /** An export's cell in the spelling that a database would give. */
    String ofCell(String cell) throws Incomparable;

    @Nullable
    String normal(String value) throws Incomparable;

    String written(String trail) throws Incomparable;

    List<Object> parameters(String trail) throws Incomparable;

    default boolean equalsNull(@Nullable String value) {
        return value == null;
    }

    default boolean isKeptWhole(String trail) throws Incomparable {
        return true;
    }
}
