package io.ggtrail.format.table;

/**
 * A column as a metadata record or a definitions file states it.
 *
 * @param name as the source spells it
 * @param dataType GoldenGate's number for the layout of its values
 * @param subType what that layout holds
 * @param scale the decimals of a binary integer
 * @param charsetId its own character set, or -1 for the database's
 * @param nativeType the source database's number for its type
 * @param flags bit 0 marks a key column
 * @param lengths its sizes
 * @param mostSignificantDatePart 0 for the year
 * @param leastSignificantDatePart 5 for seconds, 6 for their fractions
 */
public record ColumnDefinition(
        String name,
        int dataType,
        int subType,
        int scale,
        int charsetId,
        int nativeType,
        int flags,
        Lengths lengths,
        int mostSignificantDatePart,
        int leastSignificantDatePart) {
    public static final int KEY = 0x01;

    /** The flags of an ordinary column in every sample. */
    public static final int ORDINARY = 0x22;

    private static final int LONGEST_ORDINARY = 4000;

    /**
     * A column's sizes, in bytes unless named otherwise.
     *
     * @param internal as stored
     * @param external as displayed
     * @param binary in binary form
     * @param table in the table
     * @param characters in characters
     * @param fetchOffset its offset in an uncompressed row
     */
    public record Lengths(int internal, int external, int binary, int table, int characters, int fetchOffset) {}

    /** An ordinary column in the database's character set. */
    public static ColumnDefinition of(String name, int dataType, int subType, int length, int scale) {
        return new ColumnDefinition(
                name,
                dataType,
                subType,
                scale,
                Encodings.OF_DATABASE,
                0,
                ORDINARY,
                new Lengths(length, length, length, 0, 0, 0),
                0,
                0);
    }

    /** Whether it can hold more than 4,000 bytes, and so may be a LOB or an extended type. */
    public boolean isLong() {
        return Integer.compareUnsigned(lengths.internal, LONGEST_ORDINARY) > 0
                || Integer.compareUnsigned(lengths.external, LONGEST_ORDINARY) > 0;
    }

    public ColumnDefinition asKey() {
        return with(charsetId, flags | KEY);
    }

    public ColumnDefinition inCharset(int id) {
        return with(id, flags);
    }

    private ColumnDefinition with(int newCharsetId, int newFlags) {
        return new ColumnDefinition(
                name,
                dataType,
                subType,
                scale,
                newCharsetId,
                nativeType,
                newFlags,
                lengths,
                mostSignificantDatePart,
                leastSignificantDatePart);
    }
}
