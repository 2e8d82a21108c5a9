/** Standard streams, messages, exit statuses and output files. */
@NullMarked
package io.ggtrail.cli.io;

import org.jspecify.annotations.NullMarked;
