package io.ggtrail.cli.export;

import io.ggtrail.cli.io.Omissions;
import io.ggtrail.cli.output.ChangeJson;
import io.ggtrail.cli.output.ChangeLine;
import io.ggtrail.cli.output.Json;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Times;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;

/** The formats with one line for each change and nothing around them. */
public final class LineExport implements Export {
    private interface Renderers {
        Renderer create(OutputStream buffer, Omissions omissions) throws IOException;
    }

    private final OutputStream out;
    private final boolean committedOnly;
    private final Renderers renderers;

    private LineExport(OutputStream out, boolean committedOnly, Renderers renderers) {
        this.out = out;
        this.committedOnly = committedOnly;
        this.renderers = renderers;
    }

    public static Export text(OutputStream out, ZoneId zone) {
        return new LineExport(
                out, false, (buffer, omissions) -> new ChangeLine(buffer, new Times(zone), omissions)::writeLine);
    }

    public static Export rowValues(OutputStream out) {
        return new LineExport(out, true, (buffer, omissions) -> {
            RowText text = RowText.asInExceptionsTable(buffer, omissions);
            return change -> {
                if (change.operation().hasRow() && (omissions.check(change) || change.fault() == null)) {
                    text.writeRow(change);
                    buffer.write('\n');
                }
            };
        });
    }

    public static Export json(OutputStream out, ZoneId zone) {
        return new LineExport(
                out,
                false,
                (buffer, omissions) -> new ChangeJson(Json.generator(buffer), new Times(zone), omissions)::writeLine);
    }

    public static Export oggJson(OutputStream out) {
        return new LineExport(out, true, OggJson::new);
    }

    @Override
    public Renderer renderer(OutputStream buffer, Omissions omissions) throws IOException {
        return renderers.create(buffer, omissions);
    }

    @Override
    public boolean isCommittedOnly() {
        return committedOnly;
    }

    @Override
    public void write(Rendered changes, int count) throws IOException {
        changes.copy(0, count, out);
    }
}
