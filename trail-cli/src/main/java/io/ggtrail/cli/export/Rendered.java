package io.ggtrail.cli.export;

import io.ggtrail.cli.output.OutputBuffer;
import io.ggtrail.format.Position;
import io.ggtrail.format.change.ChangeCursor;
import io.ggtrail.format.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** The bytes of a batch's changes, one after the other, with what an export needs to know of each. Reusable. */
public final class Rendered extends OutputBuffer {
    // An array for each fact, so that noting a change allocates nothing.
    private int changes;
    private int[] ends = new int[16];
    private Table[] tables = new Table[16];

    private long[] seqnos = new long[16];
    private long[] rbas = new long[16];

    /** Takes the bytes since the last change as this one's, if there are any. */
    void endChange(ChangeCursor change) {
        if (count == start(changes)) {
            return;
        }
        if (changes == ends.length) {
            grow(2 * changes);
        }
        ends[changes] = count;
        tables[changes] = change.table();

        seqnos[changes] = change.seqno();
        rbas[changes++] = change.rba();
    }

    private void grow(int capacity) {
        ends = Arrays.copyOf(ends, capacity);
        tables = Arrays.copyOf(tables, capacity);

        seqnos = Arrays.copyOf(seqnos, capacity);
        rbas = Arrays.copyOf(rbas, capacity);
    }

    int changes() {
        return changes;
    }

    Table table(int index) {
        return tables[index];
    }

    Position position(int index) {
        return new Position(seqnos[index], rbas[index]);
    }

    /** Writes the changes from {@code from} up to but not including {@code to}. */
    void copy(int from, int to, OutputStream out) throws IOException {
        copyBytes(start(from), start(to), out);
    }

    private int start(int index) {
        return index == 0 ? 0 : ends[index - 1];
    }

    long weight() {
        return count + 64L * changes;
    }

    void clear() {
        reset();
        changes = 0;
    }
}
