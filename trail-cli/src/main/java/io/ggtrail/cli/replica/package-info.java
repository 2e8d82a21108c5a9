/** The target that a Replicat writes to, read over JDBC or from an export, and how its values compare with a trail's. */
@NullMarked
package io.ggtrail.cli.replica;

import org.jspecify.annotations.NullMarked;
