package io.ggtrail.format.analysis;

import org.jspecify.annotations.Nullable;

/** What the target was loaded with before replication began. */
@FunctionalInterface
public interface InitialLoad {
    /** The CSN at which the table was loaded, if the load held the change with this CSN; else null. */
    @Nullable
    String covering(@Nullable String table, @Nullable String csn);
}
