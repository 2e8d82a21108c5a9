package io.ggtrail.cli;

import static java.util.Objects.requireNonNull;

import io.ggtrail.cli.exceptions.ColumnMap;
import io.ggtrail.cli.exceptions.Exceptions;
import io.ggtrail.cli.exceptions.ExceptionsDatabase;
import io.ggtrail.cli.exceptions.ExceptionsInput;
import io.ggtrail.cli.input.InputFiles;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.replica.Database;
import io.ggtrail.format.TrailException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where explain's exceptions come from. */
final class ExceptionsOptions {
    private static final String PASSWORD_VARIABLE = "GGTRAIL_PASSWORD";

    private final List<Path> files = new ArrayList<>();
    private @Nullable String replicat;
    private final List<String> columns = new ArrayList<>();
    private @Nullable String url;
    private @Nullable String user;
    private @Nullable String table;
    private @Nullable String query;
    private @Nullable String encoding;

    void declare(Options options) {
        options.operands(
                "INPUT",
                "0..*",
                files::add,
                "Exports of an exceptions table (text or .xlsx), reports, discard files, ggserr.log and the output of INFO REPLICAT; - for standard input.");
        options.text(
                "--replicat",
                "NAME",
                typed -> replicat = typed,
                "Only this Replicat's rows; also its name in commands.");
        options.texts("--column", "FIELD=NAME", columns::add, "Map an unusual column, as in seqno=MY_COL; repeatable.");
        options.text("--jdbc", "URL", typed -> url = typed, "Read the exceptions from Oracle or PostgreSQL instead.");
        options.text(
                "--user",
                "NAME",
                typed -> user = typed,
                "The database user. The password comes from " + PASSWORD_VARIABLE + ", or a prompt.");
        options.text("--table", "NAME", typed -> table = typed, "With --jdbc: the exceptions table.");
        options.text("--query", "SELECT", typed -> query = typed, "With --jdbc: a query instead.");
        options.text(
                "--encoding",
                "NAME",
                typed -> encoding = typed,
                "Of the exceptions and instantiation files, " + InputFiles.ENCODING_HELP);
    }

    InputFiles files(Streams streams) {
        return new InputFiles(streams.in(), encoding, note -> streams.message("note: " + note));
    }

    /** {@code --trail} takes several files, so it also swallows the input files that are named behind it. */
    List<Path> withoutInputFiles(List<Path> trail) {
        int end = trail.size();
        while (files.isEmpty()
                && url == null
                && end > 1
                && !trail.get(end - 1).toString().matches(".*\\d{6}(\\.(?!csv|txt|log|xlsx|json|rpt|dsc)\\w+)?")) {
            end--;
        }
        files.addAll(trail.subList(end, trail.size()));
        return trail.subList(0, end);
    }

    Exceptions read(Streams streams) {
        ExceptionsInput input = new ExceptionsInput(new ColumnMap(columns), replicat);
        if (url != null) {
            if (!files.isEmpty() || (table == null) == (query == null)) {
                throw new TrailException("--jdbc needs either --table or --query, and no file");
            }
            return input.read(
                    new ExceptionsDatabase(
                            () -> new Database(requireNonNull(url), user, Database.password(PASSWORD_VARIABLE, user))),
                    query != null ? query : ExceptionsDatabase.queryOf(requireNonNull(table)));
        }
        if (table != null || query != null || user != null) {
            throw new TrailException("--user, --table and --query go with --jdbc");
        }
        if (files.isEmpty() && streams.inputIsTerminal()) {
            throw new TrailException("explain needs a file of exceptions, - for standard input, or --jdbc");
        }
        return input.read(
                files.isEmpty()
                        ? List.of(Path.of("-"))
                        : files.stream().distinct().toList(),
                files(streams));
    }
}
