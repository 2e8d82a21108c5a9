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
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Write the exceptions table, and the Replicat macros that fill it, for a trail's tables.",
        footer = {
            "",
            "Examples:",
            "  ggtrail capture dirdat/ea --table 'SALES.*' --target-schema SALES_COPY",
            "  ggtrail capture dirdat/ea --output dirprm"
        })
final class CaptureCommand extends TrailCommand {
    private enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--table", paramLabel = "PATTERN", order = 1, description = "Only these tables; repeatable.")
    private List<String> patterns = new ArrayList<>();

    @Option(
            names = "--target-schema",
            paramLabel = "NAME",
            order = 2,
            description = "The target's schema; by default the source's.")
    private @Nullable String targetSchema;

    @Option(
            names = "--exceptions-table",
            paramLabel = "NAME",
            order = 3,
            description = "By default GGADMIN.GG_EXCEPTIONS.")
    private String exceptionsTable = "GGADMIN.GG_EXCEPTIONS";

    @Option(
            names = "--target-key-type",
            paramLabel = "TYPE",
            order = 4,
            description = "Such as PK. A trail doesn't know it, so it is empty otherwise.")
    private String targetKeyType = "";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 5,
            description = "text, or json with each file's text by its name.")
    private String typedFormat = "text";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            order = 6,
            description = "Write three files here instead of to standard output.")
    private @Nullable Path folder;

    @Option(names = "--force", order = 7, description = "Replace files that exist.")
    private boolean force;

    @Override
    int run(Streams streams) throws IOException {
        boolean json = format(typedFormat, Format.values()) == Format.JSON;
        Report report = new Report(streams);
        try (Trail trail = openTrail();
                OutputFiles files = new OutputFiles(trail, force, "--force")) {
            CaptureSetup setup = new CaptureSetup(exceptionsTable, targetSchema, targetKeyType);
            List<Table> tables = tables(trail, streams, report);
            if (tables.isEmpty()) {
                streams.message("the trail has no table with a definition");
                return report.finish(false);
            }
            Map<String, String> texts = setup.files(tables, report::incomplete);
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
