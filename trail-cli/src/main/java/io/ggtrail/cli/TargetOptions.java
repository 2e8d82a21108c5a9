package io.ggtrail.cli;

import io.ggtrail.cli.replica.Database;
import io.ggtrail.cli.replica.DatabaseTarget;
import io.ggtrail.cli.replica.TableMap;
import io.ggtrail.cli.replica.Target;
import io.ggtrail.format.TrailException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The database that a Replicat writes to. */
final class TargetOptions {
    private static final String PASSWORD_VARIABLE = "GGTRAIL_TARGET_PASSWORD";

    private @Nullable String url;
    private @Nullable String user;
    private final List<String> maps = new ArrayList<>();

    void declare(Options options, String purpose) {
        options.text(
                "--target",
                "URL",
                typed -> url = typed,
                "The JDBC URL of the target, in Oracle or PostgreSQL. " + purpose);
        options.text(
                "--target-user",
                "NAME",
                typed -> user = typed,
                "Its user. The password comes from " + PASSWORD_VARIABLE + ", or a prompt.");
        options.texts(
                "--map", "SRC=TGT", maps::add, "Where the target has other names, as in 'SALES.*=COPY.*'; repeatable.");
    }

    boolean namesDatabase() {
        return url != null;
    }

    TableMap map() {
        return new TableMap(maps);
    }

    /** Null if none is named. */
    @Nullable
    Target open(@Nullable ZoneId zone) {
        if (url == null && user != null) {
            throw new TrailException("--target-user goes with --target");
        }
        return url == null
                ? null
                : new DatabaseTarget(map(), zone, new Database(url, user, Database.password(PASSWORD_VARIABLE, user)));
    }
}
