/** Changes and records as text, JSON and SQL. */
@NullMarked
package io.ggtrail.cli.output;

import org.jspecify.annotations.NullMarked;
