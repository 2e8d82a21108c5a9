package io.ggtrail.format.table;

/**
 * Takes a column's value by its type, from {@link Image#visit} or {@link Value#visit}, which call exactly one method.
 * The arrays are lent, often from the trail's own bytes: read them before the next visit, and never write to them.
 *
 * @param <X> what the visitor may throw
 */
public interface ValueVisitor<X extends Exception> {
    /** Text as valid UTF-8, whatever the column's character set. CHAR keeps its padding. */
    void text(Column column, byte[] utf8, int offset, int length) throws X;

    /** Text that is known to hold only the characters from blank to tilde, as most does. */
    default void printableAscii(Column column, byte[] ascii, int offset, int length) throws X {
        text(column, ascii, offset, length);
    }

    /** A number in printable ASCII, with every digit that the source wrote: {@code -1.50}, {@code .5}, {@code NaN}. */
    void number(Column column, byte[] ascii, int offset, int length) throws X;

    /** A date, a time of day or both in printable ASCII, as in {@code 1995-12-31 15:00:00.50 +01:00}. */
    void time(Column column, byte[] ascii, int offset, int length) throws X;

    /** A binary value, or a GUID of 16 bytes. */
    void bytes(Column column, byte[] bytes, int offset, int length) throws X;

    void nullValue(Column column) throws X;

    /** The record doesn't tell the value; if {@code possiblyLob}, its LOB fragments may hold it. */
    void missing(Column column, boolean possiblyLob) throws X;

    /** Bytes that are no value of the column's type, and why. */
    void undecoded(Column column, byte[] bytes, int offset, int length, String reason) throws X;
}
