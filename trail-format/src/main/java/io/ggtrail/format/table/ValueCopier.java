package io.ggtrail.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ggtrail.format.internal.Bytes;

/** Keeps what it is shown as a {@link Value}. */
final class ValueCopier implements ValueVisitor<RuntimeException> {
    Value value = Value.MISSING;

    @Override
    public void text(Column column, byte[] utf8, int offset, int length) {
        keep(Value.Type.TEXT, new String(utf8, offset, length, UTF_8));
    }

    @Override
    public void printableAscii(Column column, byte[] ascii, int offset, int length) {
        keep(Value.Type.TEXT, Bytes.ascii(ascii, offset, length));
    }

    @Override
    public void number(Column column, byte[] ascii, int offset, int length) {
        keep(Value.Type.NUMBER, Bytes.ascii(ascii, offset, length));
    }

    @Override
    public void time(Column column, byte[] ascii, int offset, int length) {
        keep(Value.Type.TIME, Bytes.ascii(ascii, offset, length));
    }

    @Override
    public void bytes(Column column, byte[] bytes, int offset, int length) {
        keep(Value.Type.BYTES, Bytes.hex(bytes, offset, offset + length));
    }

    @Override
    public void nullValue(Column column) {
        value = Value.NULL;
    }

    @Override
    public void missing(Column column, boolean possiblyLob) {
        value = possiblyLob ? Value.POSSIBLY_LOB : Value.MISSING;
    }

    @Override
    public void undecoded(Column column, byte[] bytes, int offset, int length, String reason) {
        value = new Value(Value.Status.UNDECODED, null, Bytes.hex(bytes, offset, offset + length), reason);
    }

    private void keep(Value.Type type, String text) {
        value = new Value(Value.Status.PRESENT, type, text, null);
    }
}
