package io.ggtrail.cli.capture;

import static java.util.stream.Collectors.joining;

import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Names and literals as a parameter file needs them. */
final class Names {
    /** Words of Oracle's and of the parameter language's that a bare name would be taken for. */
    private static final Set<String> RESERVED = Set.of(
            ("ACCESS ADD AFTER ALL ALTER AND ANY AS ASC AUDIT BEFORE BEGIN BETWEEN BY CHAR CHECK CLUSTER COLMAP COLUMN COMMENT COMPRESS "
                            + "CONNECT CREATE CURRENT DATE DECIMAL DEFAULT DELETE DESC DISTINCT DROP ELSE END EXCLUSIVE EXISTS FILE FILTER FLOAT FOR FROM GRANT GROUP HAVING IDENTIFIED "
                            + "IMMEDIATE IN INCREMENT INDEX INITIAL INSERT INTEGER INTERSECT INTO INVALID IS KEYCOLS LEVEL LIKE LOCK LONG MACRO MAP MAXEXTENTS MINUS MISSING MODE MODIFY "
                            + "NOAUDIT NOCOMPRESS NOT NOWAIT NULL NUMBER OF OFFLINE ON ONLINE OPTION OR ORDER PCTFREE PRESENT PRIOR PUBLIC RAW RENAME RESOURCE REVOKE ROW ROWID ROWNUM ROWS "
                            + "SELECT SESSION SET SHARE SIZE SMALLINT START SUCCESSFUL SYNONYM SYSDATE TABLE TARGET THEN TO TRIGGER UID UNION UNIQUE UPDATE USEDEFAULTS USER VALIDATE VALUES "
                            + "VARCHAR VARCHAR2 VIEW WHENEVER WHERE WITH")
                    .split(" ", -1));

    private static final Pattern PLAIN = Pattern.compile("[A-Z][A-Z0-9_$]*");
    private static final int LONGEST = 128;

    private Names() {}

    static String quoted(String name) {
        if (name.isEmpty()
                || name.length() > LONGEST
                || name.contains("\"")
                || !Printable.of(name).equals(name)) {
            throw new TrailException("the name '" + name + "' cannot be written in a parameter file");
        }
        return PLAIN.matcher(name).matches() && !RESERVED.contains(name) ? name : '"' + name + '"';
    }

    static String qualified(List<String> parts) {
        return parts.stream().map(Names::quoted).collect(joining("."));
    }

    /** The parts of a typed name: in upper case, as Oracle takes them, unless the name has quotes. */
    static List<String> typed(String name) {
        return TableName.parts(name.contains("\"") ? name : name.toUpperCase(Locale.ROOT));
    }

    static String literal(String text) {
        return "'" + Printable.of(text).replace("'", "''") + "'";
    }
}
