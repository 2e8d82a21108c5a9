/** Reading the tables and lists that people save or type. */
@NullMarked
package io.ggtrail.cli.input;

import org.jspecify.annotations.NullMarked;
