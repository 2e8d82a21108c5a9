/** Selecting changes, and scanning a trail on every core. */
@NullMarked
package io.ggtrail.format.scan;

import org.jspecify.annotations.NullMarked;
