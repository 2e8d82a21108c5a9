/** The formats of scan, and the batches that fill them. */
@NullMarked
package io.ggtrail.cli.export;

import org.jspecify.annotations.NullMarked;
