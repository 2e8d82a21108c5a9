package io.ggtrail.cli.output;

import io.ggtrail.format.Position;

/** Commands for GGSCI and the Admin Client. */
public final class Ggsci {

    private Ggsci() {}

    /** Moves a process, such as {@code REPLICAT REP1}, to a position. */
    public static String alter(String process, Position position) {
        return "ALTER " + process + ", EXTSEQNO " + position.seqno() + ", EXTRBA " + position.rba();
    }
}
