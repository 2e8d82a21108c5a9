package io.ggtrail.cli.history;

import io.ggtrail.format.change.Change;

/**
 * The last committed change to a key.
 *
 * @param change the change
 * @param leftRow whether a row with that key exists after it
 */
public record LastChange(Change change, boolean leftRow) {}
