package io.ggtrail.cli.exceptions;

import io.ggtrail.format.analysis.Failure;
import java.util.Map;

/** The numbers that databases have for a missing and for a duplicate row. */
final class Errors {

    /** Integrated apply has numbers of its own. */
    private static final Map<Integer, Integer> OF_APPLY = Map.of(26787, Failure.NO_ROW, 26799, Failure.DUPLICATE);

    /** ODBC's, MySQL's, SQL Server's two, and the SQLSTATE. As ORA- errors these numbers mean other things. */
    private static final Map<Integer, Integer> OF_OTHERS = Map.of(
            100,
            Failure.NO_ROW,
            1062,
            Failure.DUPLICATE,
            2601,
            Failure.DUPLICATE,
            2627,
            Failure.DUPLICATE,
            23505,
            Failure.DUPLICATE);

    private Errors() {}

    static boolean isOfOtherDatabase(int number) {
        return OF_OTHERS.containsKey(number);
    }

    /** {@link Failure#NO_ROW} or {@link Failure#DUPLICATE} for their synonyms; else the number itself. */
    static int meaning(int number, boolean oracle) {
        return OF_APPLY.getOrDefault(number, oracle ? number : OF_OTHERS.getOrDefault(number, number));
    }

    /** An ORA- error as a field's text, which is bare unless that could be another database's number. */
    static String ofOracle(int number) {
        return isOfOtherDatabase(number) ? "ORA-" + number : Integer.toString(meaning(number, true));
    }

    /** Whether one failure can be logged with both. 0 is no error, and a conflict is retried as a missing row. */
    static boolean agree(int one, int other) {
        return one == other
                || one == 0
                || other == 0
                || (Math.min(one, other) == Failure.NO_ROW && Math.max(one, other) == Failure.CONFLICT);
    }

    static boolean agree(String one, String other) {
        return one.equals(other)
                || (one.matches("\\d+")
                        && other.matches("\\d+")
                        && agree(meaning(Integer.parseInt(one), false), meaning(Integer.parseInt(other), false)));
    }
}
