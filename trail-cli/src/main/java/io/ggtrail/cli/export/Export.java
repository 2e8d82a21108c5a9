package io.ggtrail.cli.export;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.format.change.ChangeCursor;
import java.io.IOException;
import java.io.OutputStream;

/** A format of scan. Workers render changes into bytes; one thread then writes those in trail order. */
public interface Export {
    /** Renders changes for one batch. */
    interface Renderer {
        /** Writes all of a change's bytes, or none to leave it out. */
        void render(ChangeCursor change) throws IOException;
    }

    Renderer renderer(OutputStream buffer, Omissions omissions) throws IOException;

    /** Whether changes of transactions that did not commit are left out. */
    boolean isCommittedOnly();

    /** Writes the first {@code count} changes of a batch. */
    void write(Rendered changes, int count) throws IOException;
}
