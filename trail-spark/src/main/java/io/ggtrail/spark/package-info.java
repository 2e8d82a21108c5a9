/** Trails as the Spark data source {@code ggtrail}. */
@NullMarked
package io.ggtrail.spark;

import org.jspecify.annotations.NullMarked;
