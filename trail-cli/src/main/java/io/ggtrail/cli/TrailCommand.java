package io.ggtrail.cli;

import io.ggtrail.format.file.Trail;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command whose arguments name a trail. */
abstract class TrailCommand extends Subcommand {
    @Parameters(paramLabel = "TRAIL", arity = "1..*", description = TRAIL_HELP)
    private List<Path> sources = new ArrayList<>();

    final Trail openTrail() {
        return open(sources);
    }
}
