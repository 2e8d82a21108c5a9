package io.ggtrail.cli.replica;

import static java.util.Objects.requireNonNull;

/** Whether the two sides agree can't be told without a guess. */
public final class Incomparable extends Exception {
    private static final long serialVersionUID = 1L;

    public Incomparable(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
