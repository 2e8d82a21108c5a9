package io.ggtrail.cli.io;

import io.ggtrail.format.Problem;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.record.RecordType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Everything that a command has to say beside its data, and the exit status that follows from it. */
public final class Report implements Consumer<Problem> {
    public static final int ANSWERED = 0;
    public static final int NOTHING_FOUND = 1;
    public static final int FAILED = 2;

    private static final int MAX_TRANSACTION_NOTES = 10;
    private static final int MAX_SHORTFALLS = 10;

    private final Streams streams;
    private final Omissions omissions = new Omissions();
    private final Set<Problem> reported = new HashSet<>();
    private final long[] recordsByType = new long[256];
    private final List<String> shortfalls = new ArrayList<>();
    private boolean incomplete;
    private int transactionNotes;

    public Report(Streams streams) {
        this.streams = streams;
    }

    /** Says each problem once, though several passes may meet it. */
    @Override
    public void accept(Problem problem) {
        if (problem.kind() == Problem.Kind.TRANSACTION && transactionNotes++ >= MAX_TRANSACTION_NOTES) {
            return;
        }
        if (reported.contains(problem)) {
            return;
        }
        if (reported.size() < 10_000) {
            reported.add(problem);
        }
        if (problem.hidesChanges()) {
            incomplete(problem.message());
        } else {
            note(problem.message());
        }
    }

    /** For an answer that a lost part of a transaction makes incomplete, though no bytes are damaged. */
    public void countAsLoss(Problem problem) {
        incomplete |= problem.breaksHistory();
    }

    public void note(String message) {
        streams.message("note: " + message);
    }

    public void incomplete(String message) {
        incomplete = true;
        if (shortfalls.size() < MAX_SHORTFALLS) {
            shortfalls.add(message);
        }
        streams.message(message);
    }

    /** The first reasons so far why the answer is incomplete, for a report that must say so itself. */
    public List<String> shortfalls() {
        List<String> all = new ArrayList<>(shortfalls);
        omissions.forEach((kind, message) -> {
            if (kind.makesIncomplete) {
                all.add(message);
            }
        });
        return all;
    }

    public Omissions omissions() {
        return omissions;
    }

    /** Counts records that belong to no change, by type, for a note on those that should have. */
    public void passedOver(int ioType, long count) {
        recordsByType[ioType] += count;
    }

    /** The same for a command that may have stopped short of a compressed file's checksum. */
    public int finish(Trail trail, boolean found) {
        trail.checksumFailures().forEach(this);
        return finish(found);
    }

    /** Says what is left to say, and returns the exit status. */
    public int finish(boolean found) {
        streams.eraseStatus();
        streams.flush();
        for (int type = 0; type < recordsByType.length; type++) {
            if (recordsByType[type] > 0 && RecordType.of(type) == RecordType.UNKNOWN) {
                note("passed over " + Printable.count(recordsByType[type], "record") + " of unknown type " + type);
            } else if (recordsByType[type] > 0 && RecordType.of(type) == RecordType.LOB_FRAGMENT) {
                note("passed over " + Printable.count(recordsByType[type], "LOB fragment")
                        + " whose row is not in what was read");
            }
        }
        omissions.forEach((kind, message) -> {
            if (kind.makesIncomplete) {
                incomplete(message);
            } else {
                note(message);
            }
        });
        if (incomplete) {
            streams.message("the answer is incomplete");
        }
        return incomplete ? FAILED : found ? ANSWERED : NOTHING_FOUND;
    }
}
