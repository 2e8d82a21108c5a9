package io.ggtrail.format.record;

import io.ggtrail.format.table.Encodings;
import org.jspecify.annotations.Nullable;

/**
 * What a metadata record says of the source database.
 *
 * @param name null where the source has none
 * @param encodings its character sets
 * @param locale often empty
 * @param timeZone such as {@code GMT}
 */
public record Database(@Nullable String name, Encodings encodings, String locale, String timeZone) {}
