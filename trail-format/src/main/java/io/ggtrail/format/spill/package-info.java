/** Sorting more than memory holds. */
@NullMarked
package io.ggtrail.format.spill;

import org.jspecify.annotations.NullMarked;
