package io.ggtrail.format.analysis;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;

/** Takes steps in the order in which they can be applied, and hands the selected ones to a script in its own order. */
interface Plan extends Consumer<Step>, Closeable {
    void finish() throws IOException;
}
