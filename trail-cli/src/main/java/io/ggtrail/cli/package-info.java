/** The ggtrail command: one class for each subcommand, and the options that they share. */
@NullMarked
package io.ggtrail.cli;

import org.jspecify.annotations.NullMarked;
