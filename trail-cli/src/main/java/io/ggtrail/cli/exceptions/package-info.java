/** Exception rows, from every form that they come in. */
@NullMarked
package io.ggtrail.cli.exceptions;

import org.jspecify.annotations.NullMarked;
