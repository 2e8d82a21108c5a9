package io.ggtrail.cli.sql;

import static java.util.Objects.requireNonNull;

/** A statement would need a guess, or a name or value that cannot be quoted safely. */
public final class Unwritable extends Exception {
    private static final long serialVersionUID = 1L;

    public Unwritable(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
