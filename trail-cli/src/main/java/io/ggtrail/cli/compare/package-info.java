/** The rows in which a target differs from a trail, and the script that repairs them. */
@NullMarked
package io.ggtrail.cli.compare;

import org.jspecify.annotations.NullMarked;
