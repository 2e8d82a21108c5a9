package io.ggtrail.format.record;

import java.util.Arrays;

/** What a record's IOType says that it is. */
public enum RecordType {
    DELETE(3, "Delete", Layout.ONE_PART),
    INSERT(5, "Insert", Layout.ONE_PART),
    UPDATE(10, "Update", Layout.ONE_PART),
    UPDATE_COMPRESSED(11, "UpdateComp", Layout.ONE_PART),
    FIELD_COMPRESSED(15, "FieldComp", Layout.ONE_PART),
    TRUNCATE(100, "GGSPurgedata", Layout.ONE_PART),
    KEY_UPDATE(115, "GGSPKUpdate", Layout.TWO_IMAGES_U16),
    KEY_UPDATE_32(117, "GGSPKUpdate32", Layout.TWO_IMAGES_U32),
    UNIFIED_UPDATE(134, "GGSUnifiedUpdate", Layout.TWO_IMAGES_U32),
    UNIFIED_KEY_UPDATE(135, "GGSUnifiedPKUpdate", Layout.TWO_IMAGES_U32),
    UPSERT(140, "GGSUpsert", Layout.ONE_PART),
    DDL(160, "DDLOP", Layout.ONE_PART),
    LOB_FRAGMENT(116, "LargeObject", Layout.NO_CHANGE),
    SEQUENCE(161, "Sequence", Layout.NO_CHANGE),
    RESTART_ABEND(150, "RestartAbend", Layout.NO_CHANGE),
    RESTART_OK(151, "RestartOK", Layout.NO_CHANGE),
    RECOVERY_END(152, "RecoveryEnd", Layout.NO_CHANGE),
    BEGIN(8, "Begin", Layout.NO_CHANGE),
    PREPARED(6, "Prepared", Layout.NO_CHANGE),
    ABORT(1, "Abort", Layout.NO_CHANGE),
    METADATA(170, "Metadata", Layout.NO_CHANGE),
    UNKNOWN(-1, "Unknown", Layout.NO_CHANGE);

    /** What the data of a record holds. Two images stand behind the length of the first. */
    private enum Layout {
        NO_CHANGE(0),
        ONE_PART(0),
        TWO_IMAGES_U16(Short.BYTES),
        TWO_IMAGES_U32(Integer.BYTES);

        final int lengthPrefix;

        Layout(int lengthPrefix) {
            this.lengthPrefix = lengthPrefix;
        }
    }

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

    RecordType(int code, String label, Layout layout) {
        this.code = code;
        this.label = label;
        this.change = layout != Layout.NO_CHANGE;
        this.lengthPrefix = layout.lengthPrefix;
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
    public int lengthPrefix() {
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
