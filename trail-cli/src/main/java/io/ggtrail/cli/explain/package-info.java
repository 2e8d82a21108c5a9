/** From exception rows to their records and findings, and the reports on those. */
@NullMarked
package io.ggtrail.cli.explain;

import org.jspecify.annotations.NullMarked;
