package io.ggtrail.cli.export;

import io.ggtrail.format.change.ChangeView;
import io.ggtrail.format.change.Transaction;
import io.ggtrail.format.table.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The bytes of a batch's changes, one after the other, with what an export needs to know of each. Reusable. */
public final class Rendered extends ByteArrayOutputStream {
    /**
     * One change.
     *
     * @param table its table
     * @param transaction its transaction
     * @param end where its bytes end
     */
    record Piece(Table table, Transaction transaction, long seqno, long rba, int end) {}

    private final List<Piece> pieces = new ArrayList<>();

    /** Takes the bytes since the last change as this one's, if there are any. */
    void endChange(ChangeView change) {
        if (count > start(pieces.size())) {
            pieces.add(new Piece(change.table(), change.transaction(), change.seqno(), change.rba(), count));
        }
    }

    int changes() {
        return pieces.size();
    }

    Piece piece(int index) {
        return pieces.get(index);
    }

    /** Writes the changes from {@code from} up to but not including {@code to}. */
    void copy(int from, int to, OutputStream out) throws IOException {
        out.write(buf, start(from), start(to) - start(from));
    }

    private int start(int index) {
        return index == 0 ? 0 : pieces.get(index - 1).end;
    }

    /** One thread at a time has it, so the lock of each write is spared. */
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    public void write(byte[] bytes, int from, int length) {
        if (length > buf.length - count) {
            buf = Arrays.copyOf(buf, Math.max(count + length, 2 * buf.length));
        }
        System.arraycopy(bytes, from, buf, count, length);
        count += length;
    }

    long weight() {
        return count + 64L * pieces.size();
    }

    void clear() {
        reset();
        pieces.clear();
    }
}
