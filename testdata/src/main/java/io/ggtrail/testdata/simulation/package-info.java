/**
 * A seeded replication that knows the truth: a source, an Extract and a pump that write its trail, and a Replicat that
 * applies that to an H2 target. It shares only the trail writer with ggtrail, and none of its conclusions.
 */
@NullMarked
package io.ggtrail.testdata.simulation;

import org.jspecify.annotations.NullMarked;
