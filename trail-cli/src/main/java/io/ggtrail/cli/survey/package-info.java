/** What whole trails hold: statistics, inventories, checks and places to reposition to. */
@NullMarked
package io.ggtrail.cli.survey;

import org.jspecify.annotations.NullMarked;
