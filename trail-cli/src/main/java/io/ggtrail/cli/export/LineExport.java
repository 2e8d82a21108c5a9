package io.ggtrail.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.cli.io.Shortfalls;
import io.ggtrail.cli.output.ChangeJson;
import io.ggtrail.cli.output.RowText;
import io.ggtrail.cli.output.Times;
import io.ggtrail.format.table.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;

/** The formats with one line for each change and nothing around them. */
public final class LineExport implements Export {
    private interface Renderers {
        Renderer create(OutputStream buffer, Shortfalls shortfalls) throws IOException;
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
        return new LineExport(out, false, (buffer, shortfalls) -> {
            RowText text = new RowText(new Times(zone), shortfalls);
            return change -> {
                TextBuffer line = text.line(change).append('\n');
                buffer.write(line.array(), 0, line.length());
            };
        });
    }

    public static Export rowValues(OutputStream out) {
        return new LineExport(out, true, (buffer, shortfalls) -> change -> {
            if (change.operation().hasRow() && (shortfalls.check(change) || change.fault() == null)) {
                buffer.write((RowText.rowValues(
                                        change.table(),
                                        column -> shortfalls.checked(change, column, change.value(column)))
                                + "\n")
                        .getBytes(UTF_8));
            }
        });
    }

    public static Export json(OutputStream out, ZoneId zone) {
        return new LineExport(out, false, (buffer, shortfalls) -> {
            ChangeJson json = new ChangeJson(new Times(zone), shortfalls);
            return change -> json.writeLine(change, buffer);
        });
    }

    public static Export oggJson(OutputStream out) {
        return new LineExport(out, true, OggJson::new);
    }

    @Override
    public Renderer renderer(OutputStream buffer, Shortfalls shortfalls) throws IOException {
        return renderers.create(buffer, shortfalls);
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
