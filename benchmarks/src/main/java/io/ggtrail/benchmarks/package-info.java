/** Benchmarks, and the generated trails that they read. */
@NullMarked
package io.ggtrail.benchmarks;

import org.jspecify.annotations.NullMarked;
