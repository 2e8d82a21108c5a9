/** Where a trail's bytes come from: folders, compressed files and archives. */
@NullMarked
package io.ggtrail.format.file;

import org.jspecify.annotations.NullMarked;
