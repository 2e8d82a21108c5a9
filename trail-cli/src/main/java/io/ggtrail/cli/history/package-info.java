/** Following rows through a trail by their keys. */
@NullMarked
package io.ggtrail.cli.history;

import org.jspecify.annotations.NullMarked;
