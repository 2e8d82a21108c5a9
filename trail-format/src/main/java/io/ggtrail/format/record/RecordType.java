package io.ggtrail.format.record;

import java.util.Arrays;

/** What a record's IOType says that it is. */
public enum RecordType {
    DELETE(3, "Delete"),
    INSERT(5, "Insert"),
    UPDATE(10, "Update"),
    UPDATE_COMPRESSED(11, "UpdateComp"),
    FIELD_COMPRESSED(15, "FieldComp"),
    TRUNCATE(100, "GGSPurgedata"),
    KEY_UPDATE(115, "GGSPKUpdate"),
    KEY_UPDATE_32(117, "GGSPKUpdate32"),
    UNIFIED_UPDATE(134, "GGSUnifiedUpdate"),
    UNIFIED_KEY_UPDATE(135, "GGSUnifiedPKUpdate"),
    UPSERT(140, "GGSUpsert"),
    DDL(160, "DDLOP"),
    LOB_FRAGMENT(116, "LargeObject"),
    SEQUENCE(161, "Sequence"),
    RESTART_ABEND(150, "RestartAbend"),
    RESTART_OK(151, "RestartOK"),
    RECOVERY_END(152, "RecoveryEnd"),
    BEGIN(8, "Begin"),
    PREPARED(6, "Prepared"),
    ABORT(1, "Abort"),
    METADATA(170, "Metadata"),
    UNKNOWN(-1, "Unknown");

    private static final RecordType[] BY_CODE = new RecordType[256];

    static {
        Arrays.fill(BY_CODE, UNKNOWN);
        for (RecordType type : values()) {
            if (type != UNKNOWN) {
                BY_CODE[type.code] = type;
            }
        }
    }

    private final int code;
    private final String label;
    private final boolean change;
    private final int lengthPrefix;

    RecordType(int code, String label) {
        this.code = code;
        this.label = label;
        this.change = switch (code) {
            case 3, 5, 10, 11, 15, 100, 115, 117, 134, 135, 140, 160 -> true;
            default -> false;
        };
        this.lengthPrefix = code == 115 ? Short.BYTES : code == 117 || code == 134 || code == 135 ? Integer.BYTES : 0;
    }

    public static RecordType of(int code) {
        return BY_CODE[code & 0xff];
    }

    public int code() {
        return code;
    }

    /** The name that Logdump prints. */
    public String label() {
        return label;
    }

    /** The size of the length that precedes a before image or an old key, or 0 for a record with one image. */
    int lengthPrefix() {
        return lengthPrefix;
    }

    /** Whether it holds a change to a table, or one half of it. */
    public boolean isChange() {
        return change;
    }

    /** Whether it is an update with one image, so that a before record may precede an after record. */
    public boolean isSingleImageUpdate() {
        return this == FIELD_COMPRESSED || this == UPDATE || this == UPDATE_COMPRESSED;
    }

    /** Whether it is written only where transactions interleave, so that TransInd doesn't prove a commit. */
    public boolean isInterleavingMarker() {
        return this == BEGIN || this == PREPARED || this == ABORT;
    }

    public boolean isRestartMarker() {
        return this == RESTART_ABEND || this == RESTART_OK || this == RECOVERY_END;
    }
}
