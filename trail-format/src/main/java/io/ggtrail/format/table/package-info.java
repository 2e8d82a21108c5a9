/** Table definitions, images and typed values. */
@NullMarked
package io.ggtrail.format.table;

import org.jspecify.annotations.NullMarked;
