/** Changes: records joined into rows, with their transaction. */
@NullMarked
package io.ggtrail.format.change;

import org.jspecify.annotations.NullMarked;
