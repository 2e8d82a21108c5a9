package io.ggtrail.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.table.Column;
import io.ggtrail.format.table.Image;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** An image's columns as JSON fields, encoded once and then copied into each object that repeats them. For one thread. */
final class ImageJson implements Closeable {
    private final OutputBuffer buffer = new OutputBuffer();
    private final JsonGenerator json = Json.generator(buffer);
    private final JsonFields fields;

    // By column, where its field starts and ends in the buffer.
    private int[] starts = new int[0];
    private int[] ends = new int[0];

    /** What did not decode is written as hex, and its reason put in {@code undecoded}. */
    ImageJson(Map<Column, String> undecoded) throws IOException {
        this.fields = new JsonFields(json) {
            @Override
            public void undecoded(Column column, byte[] bytes, int offset, int length, String reason)
                    throws IOException {
                bytes(column, bytes, offset, length);
                undecoded.put(column, reason);
            }
        };
    }

    void encode(ChangeView change, Image image) throws IOException {
        List<Column> columns = change.table().columns();
        if (starts.length < columns.size()) {
            starts = new int[columns.size()];
            ends = new int[columns.size()];
        }
        fields.useNamesOf(change.table());
        boolean hasLobs = change.lobs() != null;
        buffer.reset();
        json.writeStartObject();
        for (int index = 0, end = 1; index < image.columnCount(); index++) {
            Column column = columns.get(index);
            if (!(hasLobs && image.isNull(column) && change.mayBeLob(column))) {
                image.visit(column, fields);
            }
            starts[index] = end == 1 ? end : end + ",".length();
            end = buffer.size() + json.getOutputBuffered();
            ends[index] = end;
        }
        json.writeEndObject();
        json.flush();
    }

    void copyObject(OutputStream out) throws IOException {
        buffer.copyBytes(0, buffer.size(), out);
    }

    /** Adds the fields of two columns that were encoded, and of all between them, to an open object. */
    void copyFields(int first, int last, OutputBuffer object) throws IOException {
        if (object.size() > "{".length()) {
            object.write(',');
        }
        buffer.copyBytes(starts[first], ends[last], object);
    }

    @Override
    public void close() throws IOException {
        json.close();
    }
}
