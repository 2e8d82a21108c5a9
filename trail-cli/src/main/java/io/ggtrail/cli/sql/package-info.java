/** The one writer of Oracle SQL, for redo, undo and repair. */
@NullMarked
package io.ggtrail.cli.sql;

import org.jspecify.annotations.NullMarked;
