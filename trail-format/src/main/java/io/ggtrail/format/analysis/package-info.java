/**
 * What can be concluded from a trail: which changes took effect ({@link io.ggtrail.format.analysis.Overlaps}), what they
 * did to each row ({@link io.ggtrail.format.analysis.History}), and the answers that rest on those. Conclusions are
 * records of evidence, for the caller to word.
 */
@NullMarked
package io.ggtrail.format.analysis;

import org.jspecify.annotations.NullMarked;
