package io.ggtrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.capture.CaptureSetup;
import io.ggtrail.cli.io.OutputFiles;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.cli.io.Progress;
import io.ggtrail.cli.io.Report;
import io.ggtrail.cli.io.Streams;
import io.ggtrail.cli.output.Json;
import io.ggtrail.format.analysis.Inventory;
import io.ggtrail.format.file.Trail;
import io.ggtrail.format.scan.Range;
import io.ggtrail.format.scan.Selection;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class CaptureCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON
    }

    private final List<String> patterns = new ArrayList<>();
    private @Nullable String targetSchema;
    private String exceptionsTable = "GGADMIN.GG_EXCEPTIONS";
    private String targetKeyType = "";
    private @Nullable String replicatUser;
    private @Nullable String includeFolder;

    private @Nullable Path folder;
    private boolean force;

    private Format format = Format.TEXT;

    @Override
    void declare(Options options) {
        options.describe(
                "Write the exceptions table, and the Replicat macros that fill it, for a trail's tables.",
                "Examples:",
                "  ggtrail capture dirdat/ea --table 'SALES.*' --target-schema SALES_COPY",
                "  ggtrail capture dirdat/ea --output dirprm");
        super.declare(options);
        options.texts("--table", "PATTERN", patterns::add, "Only these tables; repeatable.");
        options.text(
                "--target-schema",
                "NAME",
                typed -> targetSchema = typed,
                "The target's schema; by default the source's.");
        options.text(
                "--exceptions-table", "NAME", typed -> exceptionsTable = typed, "By default GGADMIN.GG_EXCEPTIONS.");
        options.text(
                "--target-key-type",
                "TYPE",
                typed -> targetKeyType = typed,
                "Such as PK. A trail doesn't know it, so it is empty otherwise.");
        options.text(
                "--replicat-user",
                "NAME",
                typed -> replicatUser = typed,
                "The Replicat's database user, who is granted INSERT on that table.");
        options.text(
                "--include-folder",
                "DIR",
                typed -> includeFolder = typed,
                "The full path at which the Replicat will find the macros; by default that of --output.");
        options.text(
                "--format",
                "FORMAT",
                typed -> format = format(typed, Format.values()),
                "text, or json with each file's text by its name.");
        options.text(
                "-o --output",
                "DIR",
                typed -> folder = Path.of(typed),
                "Write three files here instead of to standard output.");
        options.flag("--force", () -> force = true, "Replace files that exist.");
    }

    @Override
    int run(Streams streams) throws IOException {
        boolean json = format == Format.JSON;
        Report report = new Report(streams);
        try (Trail trail = openTrail();
                OutputFiles files = new OutputFiles(trail, force, "--force")) {
            CaptureSetup setup = new CaptureSetup(
                    exceptionsTable,
                    targetSchema,
                    targetKeyType,
                    replicatUser,
                    includeFolder != null || folder == null
                            ? includeFolder
                            : folder.toAbsolutePath().normalize().toString());
            List<Table> tables = tables(trail, streams, report);
            if (tables.isEmpty()) {
                streams.message("the trail has no table with a definition");
                return report.finish(false);
            }
            Map<String, String> texts = setup.files(tables, report::incomplete, report::note);
            if (folder != null) {
                OutputFiles.createFolder(folder);
                for (Map.Entry<String, String> text : texts.entrySet()) {
                    files.stream(folder.resolve(text.getKey()))
                            .write(text.getValue().getBytes(UTF_8));
                }
                files.commit();
                streams.print(Printable.of("Wrote " + String.join(", ", texts.keySet()) + " in " + folder) + "\n"
                        + CaptureSetup.WARNING + "\n");
            } else if (json) {
                Json.line(streams.out(), texts);
            } else {
                texts.forEach((name, text) -> streams.print("-- ===== " + name + " =====\n" + text + "\n"));
            }
            return report.finish(true);
        }
    }

    /** Each selected table as it was last defined. */
    private List<Table> tables(Trail trail, Streams streams, Report report) {
        Selection selection = new Selection();
        patterns.forEach(selection::table);
        Inventory inventory = new Inventory(Progress.scan(trail, Range.ALL, report, streams));
        new KnownNames(trail).requireSense(selection, true);
        List<Table> tables = new ArrayList<>();
        inventory.tables().forEach((name, versions) -> {
            Table last = versions.get(versions.size() - 1).table();
            if (selection.selects(name) && last.isDefined()) {
                tables.add(last);
            } else if (selection.selects(name)) {
                report.incomplete(name + " is left out: " + last.whyUndefined());
            }
        });
        return tables;
    }
}
