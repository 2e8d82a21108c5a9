/** A row's versions, and rows at a moment, in each format. */
@NullMarked
package io.ggtrail.cli.history;

import org.jspecify.annotations.NullMarked;
