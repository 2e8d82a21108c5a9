package io.ggtrail.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.ggtrail.cli.io.Printable;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Table;
import io.ggtrail.format.table.ValueVisitor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Columns as the fields of an open object: each a string or null, and a missing one left out. For one thread. */
public abstract class JsonFields implements ValueVisitor<IOException> {
    private final JsonGenerator json;
    private @Nullable JsonNames names;

    protected JsonFields(JsonGenerator json) {
        this.json = json;
    }

    /** Call this before showing it a table's columns. */
    public final JsonNames useNamesOf(Table table) {
        names = JsonNames.of(table);
        return names;
    }

    /** Writes the column's name, and returns the generator for its value. */
    protected final JsonGenerator field(Column column) throws IOException {
        json.writeFieldName(requireNonNull(names).name(column));
        return json;
    }

    /** As a string, since Jackson escapes nothing beyond ASCII in bytes, and there are controls there too. */
    @Override
    public void text(Column column, byte[] utf8, int offset, int length) throws IOException {
        field(column).writeString(new String(utf8, offset, length, UTF_8));
    }

    @Override
    public void printableAscii(Column column, byte[] ascii, int offset, int length) throws IOException {
        field(column).writeUTF8String(ascii, offset, length);
    }

    @Override
    public void number(Column column, byte[] ascii, int offset, int length) throws IOException {
        field(column).writeRawUTF8String(ascii, offset, length);
    }

    @Override
    public void time(Column column, byte[] ascii, int offset, int length) throws IOException {
        field(column).writeUTF8String(ascii, offset, length);
    }

    @Override
    public void bytes(Column column, byte[] bytes, int offset, int length) throws IOException {
        field(column).writeString(Printable.hex(bytes, offset, length));
    }

    @Override
    public void nullValue(Column column) throws IOException {
        field(column).writeNull();
    }

    @Override
    public void missing(Column column, boolean possiblyLob) {}
}
