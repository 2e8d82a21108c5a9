package io.ggtrail.cli.sql;

import static java.util.Objects.requireNonNullElse;

import io.ggtrail.format.Position;
import io.ggtrail.format.TrailException;
import io.ggtrail.format.analysis.SourceZone;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.TableName;
import io.ggtrail.format.table.Value;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a script needs of the SQL*Plus session that runs it: one container, the source's zone, and a stop at any error. */
public final class Session {
    /** Oracle's numbers for TIMESTAMP WITH LOCAL TIME ZONE, as it is stored and as a client binds it. */
    private static final Set<Integer> LOCAL_TIME_ZONE_TYPES = Set.of(231, 232);

    private final @Nullable ZoneId zone;
    private @Nullable String container;

    /** For changes from that position on. */
    public Session(Trail trail, Position first) {
        TrailFile file = requireNonNullElse(trail.fileAtOrAfter(first.seqno()), trail.lastFile());
        this.zone = SourceZone.of(trail, file);
    }

    /** Refuses tables of different containers, which may have the same names. */
    public void requireOneContainer(Collection<String> tables, String remedy) {
        Set<String> all = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(Stream.of(container), tables.stream().map(TableName::container))
                .filter(Objects::nonNull)
                .forEach(all::add);
        if (all.size() > 1) {
            throw new TrailException(
                    "the changes are in the containers " + String.join(" and ", all) + ", and a SQL session is in one; "
                            + remedy.replace("CONTAINER", all.iterator().next()));
        }
        container = all.stream().findFirst().orElse(null);
    }

    /** Refuses a value that would take the zone of whoever runs the script. */
    public void requireZoneFor(Table table, Function<Column, Value> values) throws Unwritable {
        for (Column column : zone == null ? table.columns() : List.<Column>of()) {
            if (takesSessionsZone(column)) {
                String text = values.apply(column).text();
                if (text != null && !Literals.hasZone(text)) {
                    throw new Unwritable(
                            column.name() + " is in the source's time zone, which this trail does not state");
                }
            }
        }
    }

    private static boolean takesSessionsZone(Column column) {
        return column.kind() == Column.Kind.DATE_TIME
                && LOCAL_TIME_ZONE_TYPES.contains(column.definition().nativeType());
    }

    /** For statements outside a script: the line that sets the zone, if the table needs it. */
    public String zoneFor(Table table) {
        return zone != null && table.columns().stream().anyMatch(Session::takesSessionsZone) ? setting(zone) : "";
    }

    /** The first lines of a script. */
    public String head() {
        return (container == null
                        ? ""
                        : Sql.comment("The tables are named with the container " + container
                                + "; connect to the one that should get the changes."))
                + """
                -- For SQL*Plus or SQLcl: it stops at the first error, and leaving the session commits nothing.
                -- Values are plain ASCII. Only a table or column name beyond ASCII needs NLS_LANG=.AL32UTF8.
                WHENEVER SQLERROR EXIT FAILURE ROLLBACK;
                WHENEVER OSERROR EXIT FAILURE ROLLBACK;
                SET EXITCOMMIT OFF;
                """
                + (zone == null
                        ? "-- The trail does not state the source's time zone. Set the session's to it if a column has LOCAL TIME ZONE.\n"
                        : setting(zone));
    }

    private static String setting(ZoneId zone) {
        ZoneId fixed = zone.normalized();
        return "ALTER SESSION SET TIME_ZONE = '" + (fixed.equals(ZoneOffset.UTC) ? "+00:00" : fixed.getId()) + "';\n";
    }
}
