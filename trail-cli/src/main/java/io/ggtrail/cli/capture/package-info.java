/** The set-up that makes a Replicat log its failures with their trail positions. */
@NullMarked
package io.ggtrail.cli.capture;

import org.jspecify.annotations.NullMarked;
