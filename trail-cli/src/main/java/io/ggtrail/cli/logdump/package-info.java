/** The Logdump shell. */
@NullMarked
package io.ggtrail.cli.logdump;

import org.jspecify.annotations.NullMarked;
