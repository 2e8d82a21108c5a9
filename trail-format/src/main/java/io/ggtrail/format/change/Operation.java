package io.ggtrail.format.change;

import io.ggtrail.format.record.RecordType;

/** What a change does to its table. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    UPSERT,
    TRUNCATE,
    DDL;

    /** The operation of a record for which {@link RecordType#isChange} holds. */
    public static Operation of(RecordType type) {
        return switch (type) {
            case INSERT -> INSERT;
            case DELETE -> DELETE;
            case UPSERT -> UPSERT;
            case TRUNCATE -> TRUNCATE;
            case DDL -> DDL;
            default -> UPDATE;
        };
    }

    /** Whether it concerns one row, and so has images. */
    public boolean hasRow() {
        return this != TRUNCATE && this != DDL;
    }
}
