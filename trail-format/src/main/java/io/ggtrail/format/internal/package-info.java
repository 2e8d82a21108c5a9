/** Helpers that are not part of the API. */
@NullMarked
package io.ggtrail.format.internal;

import org.jspecify.annotations.NullMarked;
