package io.ggtrail.format.record;

import static java.util.Objects.requireNonNull;

import io.ggtrail.format.Position;
import io.ggtrail.format.Token;
import io.ggtrail.format.file.TrailFile;
import io.ggtrail.format.internal.Bytes;
import io.ggtrail.format.table.Encoding;
import io.ggtrail.format.table.Image;
import io.ggtrail.format.table.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view of one sound frame. A cursor points the same view at each record in turn, so it is valid until that cursor
 * moves; {@link #copy} and {@link #copyFrom} give one that lasts. For one thread.
 */
public final class TrailRecord {
    /** The most data that continued records may join into. */
    public static final int MAX_JOINED_BYTES = 8 << 20;

    /** Where the header starts in a frame: behind the opening token and its own. */
    static final int HEADER = 8;

    static final int IO_TYPE = HEADER + 6;
    static final int ORIG_NODE = HEADER + 7;
    static final int TIME = HEADER + 8;

    static final int TAIL = HEADER + RecordHeader.LENGTH;

    FileCatalog catalog;
    byte[] bytes = new byte[0];
    long rba;
    boolean little;
    int ioType;
    int transInd;
    int start;
    int length;
    int tailLength;
    int data;
    int dataLength;
    int ggs;
    int ggsLength;
    int user;
    int userLength;

    TrailRecord(FileCatalog catalog) {
        this.catalog = catalog;
    }

    public TrailRecord copy() {
        return new TrailRecord(catalog).copyFrom(this);
    }

    /** Makes a {@link #copy} hold another record, in the same memory if that is large enough. */
    public TrailRecord copyFrom(TrailRecord other) {
        int extent = Math.max(other.length, other.data + other.dataLength - other.start);
        if (bytes.length < extent) {
            bytes = new byte[extent];
        }
        System.arraycopy(other.bytes, other.start, bytes, 0, extent);
        catalog = other.catalog;
        rba = other.rba;
        little = other.little;
        ioType = other.ioType;
        transInd = other.transInd;
        start = 0;
        length = other.length;
        tailLength = other.tailLength;
        data = other.data - other.start;
        dataLength = other.dataLength;
        ggs = other.ggs - other.start;
        ggsLength = other.ggsLength;
        user = other.user - other.start;
        userLength = other.userLength;
        return this;
    }

    /** Adds a continuation's data to a {@link #copy}. False, with nothing added, past {@link #MAX_JOINED_BYTES}. */
    public boolean join(TrailRecord next) {
        int joined = dataLength + next.dataLength;
        if (joined > MAX_JOINED_BYTES) {
            return false;
        }
        if (bytes.length < length + joined) {
            bytes = Arrays.copyOf(bytes, length + Math.min(2 * joined, MAX_JOINED_BYTES));
        }
        if (data != length) {
            System.arraycopy(bytes, data, bytes, length, dataLength);
            data = length;
        }
        System.arraycopy(next.bytes, next.data, bytes, data + dataLength, next.dataLength);
        dataLength = joined;
        return true;
    }

    public TrailFile file() {
        return catalog.file;
    }

    public long seqno() {
        return catalog.seqno;
    }

    public long rba() {
        return rba;
    }

    public Position position() {
        return new Position(seqno(), rba);
    }

    /** The size of the whole frame. */
    public int length() {
        return length;
    }

    public int ioType() {
        return ioType;
    }

    public RecordType type() {
        return RecordType.of(ioType);
    }

    public int origNode() {
        return bytes[start + ORIG_NODE] & 0xff;
    }

    public int partition() {
        return bytes[start + HEADER + 1] & 0xff;
    }

    public boolean isBeforeImage() {
        return bytes[start + HEADER + 3] == 'B';
    }

    public boolean isAfterImage() {
        return bytes[start + HEADER + 3] == 'A';
    }

    /** A {@link io.ggtrail.format.TrailTime}: the commit time, or on metadata the time of writing. */
    public long time() {
        return Bytes.i64(bytes, start + TIME, isLittleEndian());
    }

    public long auditPos() {
        return Bytes.i64(bytes, start + HEADER + 16, isLittleEndian());
    }

    public long auditRba() {
        int at = start + HEADER + 24;
        return type() == RecordType.METADATA
                ? (long) Bytes.u16(bytes, at, isLittleEndian()) << 16 | Bytes.u16(bytes, at + 2, isLittleEndian())
                : Integer.toUnsignedLong(Bytes.i32(bytes, at, isLittleEndian()));
    }

    public int transInd() {
        return transInd;
    }

    public boolean startsTransaction() {
        return transInd == RecordHeader.FIRST || transInd == RecordHeader.ONLY;
    }

    public boolean endsTransaction() {
        return (transInd() | 1) == RecordHeader.ONLY; // LAST or ONLY, without a branch to mispredict.
    }

    /**
     * Whether TransInd means something here. It doesn't on metadata and restart markers; nor does a begin, a prepared,
     * an abort or a record of unknown type get to break into an open transaction.
     */
    public boolean takesPartInTransaction(boolean oneIsOpen) {
        RecordType type = type();
        if (type == RecordType.METADATA) {
            return origNode() == RecordHeader.OF_SLICE_BOUNDARY;
        }
        return (type == RecordType.UNKNOWN || type.isInterleavingMarker())
                ? oneIsOpen != startsTransaction()
                : !type.isRestartMarker();
    }

    /** Whether reading can start here and lose nothing: the first change of a transaction. */
    public boolean isSyncPoint() {
        return startsTransaction() && type().isChange();
    }

    /** Whether the data goes on in the next record. The order of the three bytes that can say so is unknown. */
    public boolean isContinued() {
        int at = start + HEADER + 30;
        return (bytes[at] | bytes[at + 1] | bytes[at + 2]) != 0;
    }

    public RecordHeader header() {
        return RecordHeader.of(this);
    }

    /** Whether header fields and columns are little-endian. */
    public boolean isLittleEndian() {
        return little;
    }

    /** The file's byte orders, as far as they are settled; the others are taken to follow the header's. */
    public ByteOrders byteOrders() {
        return catalog.dialect.snapshot();
    }

    /** The definition in force here; for a table's metadata record, the one that it gives. */
    public Table table() {
        return catalog.lookup.tableOf(this);
    }

    /** Whether it is a metadata record that defines a table, in full or by reference. */
    public boolean definesTable() {
        return type() == RecordType.METADATA
                && (origNode() == RecordHeader.OF_TABLE || origNode() == RecordHeader.OF_TABLE_REFERENCE);
    }

    /** The index that the record's table has in this file, or -1 if the record only names it. */
    public int tableIndex() {
        return catalog.lookup.indexOf(this);
    }

    /** The database record in force here, if the file has one. */
    public @Nullable Database database() {
        return catalog.definitions.databaseAt(rba);
    }

    /** Why a metadata record could not be read, or null. */
    public @Nullable String metadataFault() {
        return catalog.definitions.faultAt(rba);
    }

    /** The character set of names and DDL. */
    public Encoding encoding() {
        return catalog.definitions.encodingAt(rba);
    }

    public int dataLength() {
        return dataLength;
    }

    public byte[] data() {
        return Arrays.copyOfRange(bytes, data, data + dataLength);
    }

    public boolean dataContains(byte[] wanted) {
        return dataContains(wanted, 0, dataLength);
    }

    /** Whether the bytes lie between these offsets of the data, which may reach past its end. */
    public boolean dataContains(byte[] wanted, int from, int to) {
        return Bytes.indexOf(bytes, data + Math.min(from, dataLength), data + Math.min(to, dataLength), wanted) >= 0;
    }

    /** The frame as it is in the file. */
    public byte[] frame() {
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    /** The tokens directly inside the frame. */
    public List<Token> parts() {
        return requireNonNull(Token.split(bytes, start + 4, start + length - 4, catalog.dialect.frames.isLittle()));
    }

    /** The size of the length that precedes a before image or an old key, or 0 for a record with one image. */
    public int lengthPrefix() {
        return type().lengthPrefix();
    }

    /** The length of the first of two images: 0 where there is one, -1 if it runs past the data. */
    public int firstImageLength() {
        int length = firstImageLength(lengthPrefix() == Short.BYTES ? little : catalog.dialect.beforeLength.or(little));
        // Inside one frame a wide length fits in one order only, so the file's order is merely tried first.
        return length >= 0 || lengthPrefix() == Short.BYTES
                ? length
                : Math.max(firstImageLength(false), firstImageLength(true));
    }

    int firstImageLength(boolean lengthIsLittle) {
        int prefix = lengthPrefix();
        int room = dataLength - prefix;
        if (prefix == 0 || room < 0) {
            return room < 0 ? -1 : 0;
        }
        int first =
                prefix == Short.BYTES ? Bytes.u16(bytes, data, lengthIsLittle) : Bytes.i32(bytes, data, lengthIsLittle);
        return first >= 0 && first <= room ? first : -1;
    }

    /** Aims at the first of two images, whose length {@link #firstImageLength} gave. */
    public Image aimAtFirstImage(Image.Pointer pointer, int firstLength) {
        int from = data + lengthPrefix();
        return pointer.aim(bytes, from, from + firstLength, isLittleEndian());
    }

    /** Aims at the only image, or at the second of two. */
    public Image aimAtLastImage(Image.Pointer pointer, int firstLength) {
        return pointer.aim(bytes, data + lengthPrefix() + firstLength, data + dataLength, isLittleEndian());
    }

    public GgsTokens ggsTokens() {
        return new GgsTokens().copyFrom(this);
    }

    /** Names and values. An area that is not such pairs is given whole, in hex, under the name {@code #hex}. */
    public Map<String, String> userTokens() {
        return userLength == 0 ? Map.of() : UserTokens.parse(bytes, user, user + userLength, encoding());
    }

    /** The name in the header's tail, without its NUL. */
    String tailName() {
        int end = start + TAIL;
        while (end < start + TAIL + tailLength && bytes[end] != 0) {
            end++;
        }
        return encoding().decodeName(bytes, start + TAIL, end);
    }
}
