package io.ggtrail.cli.replica;

import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a Replicat's rows are looked for. For one thread at a time, but for {@link #check}. */
public interface Target extends AutoCloseable {
    /** {@code stated} is the table that an exception names as the target, if one does. */
    TargetTable tableFor(Table source, List<Column> key, @Nullable String stated) throws Incomparable;

    boolean isPostgres();

    /** Fails if the target is known to be out of reach, so that a long scan need not end first. */
    default void check() {}

    @Override
    void close();
}
