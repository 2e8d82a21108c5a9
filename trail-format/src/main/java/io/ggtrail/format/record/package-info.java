/** Frames and record headers, and the definitions in force at each. */
@NullMarked
package io.ggtrail.format.record;

import org.jspecify.annotations.NullMarked;
