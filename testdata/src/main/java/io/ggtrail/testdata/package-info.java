/** Generates the lab. */
@NullMarked
package io.ggtrail.testdata;

import org.jspecify.annotations.NullMarked;
