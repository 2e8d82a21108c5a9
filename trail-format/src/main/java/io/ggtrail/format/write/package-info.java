/** Writing trail files, for tests, generated data and saved slices. */
@NullMarked
package io.ggtrail.format.write;

import org.jspecify.annotations.NullMarked;
