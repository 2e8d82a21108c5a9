package io.ggtrail.cli;

import io.ggtrail.format.file.Trail;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A command whose arguments name a trail. */
abstract class TrailCommand extends Subcommand {
    private final List<Path> sources = new ArrayList<>();

    @Override
    void declare(Options options) {
        options.operands("TRAIL", "1..*", sources::add, TRAIL_HELP);
    }

    final Trail openTrail() {
        return open(sources);
    }
}
