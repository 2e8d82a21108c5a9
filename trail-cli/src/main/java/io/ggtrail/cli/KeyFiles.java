package io.ggtrail.cli;

import io.ggtrail.cli.input.KeysFile;
import io.ggtrail.cli.input.TextFile;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The files of keys for one command. Whether a line is a header depends on every column of the trail, which only a
 * whole pass tells. So they are read on the guess that the trail's start has all that matters, and the scan itself is
 * that pass: its output is held back until the guess is confirmed.
 */
final class KeyFiles {
    /** Thrown into a scan that ran on a wrong guess. */
    static final class WrongGuess extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final List<List<TextFile>> files;
    private final Trail trail;
    private final Streams streams;
    private @Nullable KnownNames guess;
    private List<Key> guessed = List.of();

    KeyFiles(List<List<TextFile>> files, Trail trail, Streams streams) {
        this.files = files;
        this.trail = trail;
        this.streams = streams;
    }

    /** The keys, on a guess if they read without a doubt. */
    List<Key> guess() {
        KnownNames atStart = KnownNames.atStartOf(trail);
        List<String> notes = new ArrayList<>();
        try {
            guessed = read(atStart, notes::add);
        } catch (TrailException doubt) {
            return settle();
        }
        if (!notes.isEmpty()) {
            return settle();
        }
        if (atStart.hasDenied()) {
            guess = atStart;
            streams.hold(() -> confirm(false));
        }
        return guessed;
    }

    /** The keys for certain, which drops what was written on a guess. */
    List<Key> settle() {
        guess = null;
        streams.dropHeld();
        return read(new KnownNames(trail), note -> streams.message("note: " + note));
    }

    boolean isGuessing() {
        return guess != null;
    }

    /** Ends a scan as soon as it has met a column whose name was taken for a value. */
    void checkGuess() {
        if (guess != null && guess.wasWrongToDeny()) {
            throw new WrongGuess();
        }
    }

    /** {@code wholeTrail} says whether the scan has met every definition. */
    void confirm(boolean wholeTrail) {
        if (guess != null) {
            KnownNames names = wholeTrail ? KnownNames.afterReading(trail) : new KnownNames(trail);
            List<String> notes = new ArrayList<>();
            if (!read(names, notes::add).equals(guessed) || !notes.isEmpty()) {
                throw new WrongGuess();
            }
            guess = null;
            streams.releaseHeld();
        }
    }

    private List<Key> read(KnownNames names, Consumer<String> notes) {
        List<Key> keys = new ArrayList<>();
        for (List<TextFile> sheets : files) {
            keys.addAll(KeysFile.read(sheets, names, notes));
        }
        return keys;
    }
}
