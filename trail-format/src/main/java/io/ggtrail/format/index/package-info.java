/** Writing an index, by which readers pass over what they have no use for. */
@NullMarked
package io.ggtrail.format.index;

import org.jspecify.annotations.NullMarked;
