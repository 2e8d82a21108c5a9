package io.ggtrail.format.change;

import io.ggtrail.format.record.RecordType;
import io.ggtrail.format.record.TrailRecord;
import java.util.Arrays;

/** What a change does to its table. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    UPSERT,
    TRUNCATE,
    DDL;

    private static final Operation[] BY_IO_TYPE = new Operation[256];

    static {
        Arrays.fill(BY_IO_TYPE, UPDATE);
        BY_IO_TYPE[RecordType.INSERT.code()] = INSERT;
        BY_IO_TYPE[RecordType.DELETE.code()] = DELETE;
        BY_IO_TYPE[RecordType.UPSERT.code()] = UPSERT;
        BY_IO_TYPE[RecordType.TRUNCATE.code()] = TRUNCATE;
        BY_IO_TYPE[RecordType.DDL.code()] = DDL;
    }

    /** The operation of a record for which {@link RecordType#isChange} holds. */
    public static Operation of(TrailRecord record) {
        return of(record.ioType());
    }

    static Operation of(int ioType) {
        return BY_IO_TYPE[ioType];
    }

    /** Whether it concerns one row, and so has images. */
    public boolean hasRow() {
        return this != TRUNCATE && this != DDL;
    }
}
