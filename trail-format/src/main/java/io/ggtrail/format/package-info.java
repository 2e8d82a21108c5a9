/** What every layer shares: positions, problems, tokens, times and CSNs. */
@NullMarked
package io.ggtrail.format;

import org.jspecify.annotations.NullMarked;
